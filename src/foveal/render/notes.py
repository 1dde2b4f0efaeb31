"""Words the `*` lines of a context: marks, the state of controls, and lists of the others."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from string import digits
from typing import NamedTuple

from foveal.geometry import covered
from foveal.render.colour_words import HUES, hue_word
from foveal.render.neighbours import box_of, side_of
from foveal.render.quoting import cite, quote_field
from foveal.schema.evidence import Observation

NOTE_MARK = "*"
_POINTED = "boxed or pointed at by the sender"
_MARK_WORDS = {"pointed": _POINTED, "squiggle": "wavy underline"}
_ROLES = {"input": "field", "select": "dropdown", "toggle": "switch", "radio": "radio button"}
_TICKS = {
    "checkbox": ("unchecked", "checked"),
    "radio": ("unchecked", "checked"),
    "toggle": ("off", "on"),
}
_FIELDS = ("input", "select")
_LONGEST_WORDS, _LONGEST_NEIGHBOUR = 64, 28
_SHORT_LINE = 24
_MOST_LISTED, _MOST_ALIKE, _LONGEST_MENU = 12, 2, 4
_MOSTLY = 0.7


class Placed(NamedTuple):
    """A control, with any piece of text that it stands by."""

    control: Observation
    piece: Observation | None
    is_status: bool = False


@dataclass(frozen=True)
class Note:
    """One fact, in our words. Any words of the image in it are cited."""

    text: str
    control_id: str | None = None
    """The control that it tells of. Where that has a primitive, the note is left out."""
    is_pointed: bool = False


@dataclass(frozen=True)
class NoteLine:
    """The notes that share a line, after a heading such as "icons"."""

    notes: Sequence[Note] = ()
    heading: str = ""

    @property
    def is_pointed(self) -> bool:
        return any(note.is_pointed for note in self.notes)

    def render(self, boxed: Set[str | None]) -> list[str]:
        """Return the line, without the controls that are `boxed`; or none if nothing is left."""
        texts = [n.text for n in self.notes if n.control_id is None or n.control_id not in boxed]
        if self.heading and (rest := len(texts[_MOST_LISTED:])):
            texts[_MOST_LISTED:] = [f"and {rest} more"]
        opening = f"{self.heading}: " if self.heading else ""
        return [f"{NOTE_MARK} {opening}{'; '.join(texts)}"] if texts else []


def has_state(control: Observation) -> bool:
    """Whether a control is told beside its words, and not in its pane's lists."""
    is_disabled = bool(control.disabled) and control.role != "icon"
    holds_input = control.role in (*_TICKS, *_FIELDS)
    return holds_input or is_disabled or bool(control.checked or control.marks)


def is_worth_listing(placed: Placed) -> bool:
    """Whether a control has a name, or is an icon whose colour may say something of a text."""
    control, piece, _ = placed
    return bool(control.text or (control.role == "icon" and piece and hue_word(control.fill)))


def row_notes(
    pieces: Sequence[Observation], controls: Sequence[Placed], is_under_them: bool = True
) -> NoteLine:
    """Return the notes on one row: its marks, then its controls from left to right.

    Only where they will stand right under the `pieces` can they point to "the line above".
    """
    told = {(state, one.control.text) for one in controls for state in states_of(one.control)}
    # A placeholder is pale, yet its field works.
    told |= {("disabled", words) for one in controls if (words := _placeholder(one))}
    ordered = sorted(controls, key=lambda one: one.control.pixel_box or ())
    line = pieces[0].text if len(pieces) == 1 and is_under_them else ""
    marks = _marks(pieces, told, is_under_them)
    return NoteLine([*marks, *(_control(one, line) for one in ordered)])


def control_list(controls: Sequence[Placed]) -> NoteLine:
    """Return one line for controls of one role. Repeats are counted, as are the links of a menu."""
    role = controls[0].control.role or ""
    heading = f"{_ROLES.get(role, role)}s"
    counts = Counter(_entry(one.control) for one in controls)
    if role == "link" and len(counts) > _LONGEST_MENU and all(map(_is_whole_piece, controls)):
        first, last = (_entry(controls[end].control) for end in (0, -1))
        return NoteLine([Note(f"{len(controls)} of the texts above, {first} to {last}")], heading)
    notes, counted = [], set()
    for one in controls:
        entry, click = _entry(one.control), _click(one.control)
        if counts[entry] <= _MOST_ALIKE:
            place = _place(one) if role == "icon" else ""
            notes.append(Note(_entry(one.control, place) + click, one.control.id))
        elif entry not in counted:
            counted.add(entry)
            notes.append(Note(f"{entry} x{counts[entry]}, first{click}"))
    return NoteLine(notes, heading)


def states_of(control: Observation) -> list[str]:
    """Return the words for a control's marks and state."""
    states = [mark_words(mark.mark) for mark in control.marks or ()]
    if control.checked is not None and control.role in _TICKS:
        states.append(_TICKS[control.role][control.checked])
    elif control.checked:
        states.append("selected")
    states += ["empty"] * (control.value == "") + ["disabled"] * bool(control.disabled)
    return list(dict.fromkeys(states))


def mark_words(mark: str) -> str:
    return _MARK_WORDS.get(mark, mark)


def _marks(
    pieces: Sequence[Observation], told: Set[tuple[str, str]], is_under_them: bool
) -> Iterator[Note]:
    marked: dict[str, list[str]] = {}
    for mark in (mark for piece in pieces for mark in piece.marks or ()):
        if mark.mark != "struck" and (mark_words(mark.mark), mark.text) not in told:
            where = " background" if mark.background else " text" * (mark.mark in HUES)
            marked.setdefault(mark.mark + where, []).append(mark.text)
    whole = _letters([piece.text for piece in pieces])
    for name, words in marked.items():
        is_whole = is_under_them and len(whole) > _SHORT_LINE and _letters(words) == whole
        cited = ", ".join(map(_cited, dict.fromkeys(words)))
        which = "the whole line above" if is_whole else cited
        if name == "squiggle" and is_under_them and _is_at_the_end(pieces[-1], words):
            which = "the end of the line above"
        yield Note(f"{mark_words(name)}: {which}", is_pointed=name == "pointed")


def _is_at_the_end(piece: Observation, words: Sequence[str]) -> bool:
    """Whether the marked words are just the piece's last character."""
    last = len(piece.text) - 1
    starts = (mark.start or piece.text.find(mark.text) for mark in piece.marks or ())
    return list(words) == [piece.text[last:]] and last in starts


def _letters(texts: Sequence[str]) -> str:
    """Return the letters and digits, less a gutter's number, which a mark need not cover."""
    return "".join(filter(str.isalnum, "".join(texts))).lstrip(digits)


def _control(placed: Placed, line: str) -> Note:
    control = placed.control
    states = states_of(control)
    subject = _subject(placed, line)
    if control.value:
        subject += f" showing {_cited(control.value)}"
    elif placeholder := _placeholder(placed):
        subject += f" with the placeholder {_cited(placeholder)}"
    subject += "" if placed.is_status else _click(control)
    text = f"{', '.join(states)}: {subject}" if states else subject
    return Note(text + " (unsure)" * (control.confidence == "low"), control.id, _POINTED in states)


def _subject(placed: Placed, line: str) -> str:
    """Return what a control is, with its label or else its place."""
    control, role = placed.control, placed.control.role or ""
    colour = hue_word(control.fill) if role in ("icon", "button") else None
    if role == "icon":
        name = f"{quote_field(control.text) or 'unnamed'} icon"
    else:
        name = _ROLES.get(role, role)
    name = f"{colour} {name}" if colour else name
    content = control.value or _placeholder(placed)
    if role == "icon" or control.text in ("", content):
        return name if content else f"{name} {_place(placed)}".rstrip()
    if control.text == line and len(line) > _SHORT_LINE:
        return f"{name} of the line above"
    return f"{name} {_cited(control.text)}"


def _placeholder(placed: Placed) -> str:
    """Return the text that lies in an empty field."""
    control, piece, _ = placed
    if control.value == "" and piece and covered(box_of(piece), box_of(control)) >= _MOSTLY:
        return piece.text
    return ""


def _is_whole_piece(placed: Placed) -> bool:
    return placed.piece is not None and placed.piece.text == placed.control.text


def _entry(control: Observation, place: str = "") -> str:
    label = _shortened(control.text, _LONGEST_NEIGHBOUR)
    name = quote_field(label or "unnamed") if control.role == "icon" else cite(label)
    traits = [hue_word(control.fill), "disabled" if control.disabled else None, place]
    return f"{name} ({', '.join(filter(None, traits))})" if any(traits) else name


def _place(placed: Placed) -> str:
    control, piece, _ = placed
    return f"{side_of(control, piece)} {_cited(piece.text, _LONGEST_NEIGHBOUR)}" if piece else ""


def _click(control: Observation) -> str:
    return " @{},{}".format(*control.click) if control.click else ""


def _cited(text: str, length: int = _LONGEST_WORDS) -> str:
    return cite(_shortened(text, length))


def _shortened(text: str, length: int) -> str:
    """Return text of at most this length. Both ends stay, since they show how far a mark goes."""
    tail = length // 3
    return text if len(text) <= length else f"{text[: length - tail - 1]}…{text[-tail:]}"
