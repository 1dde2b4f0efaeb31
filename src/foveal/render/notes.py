"""Words the `*` lines of a context: marks, the state of controls, and lists of the others."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from string import digits

from foveal.page.icon_names.vocabulary import STATUS_GLYPHS
from foveal.render.colour_words import hue_word
from foveal.render.quoting import cite, quote_field
from foveal.schema.evidence import Observation

NOTE_MARK = "*"
_POINTED = "boxed or pointed at by the sender"
_ROLES = {"input": "field", "select": "dropdown", "toggle": "switch", "radio": "radio button"}
_TICKS = {
    "checkbox": ("unchecked", "checked"),
    "radio": ("unchecked", "checked"),
    "toggle": ("off", "on"),
}
_FIELDS = ("input", "select")
# In grey, these are buttons or bullets.
_STATUS_IF_COLOURED = {"close", "dot", "circle", "clock", "info"}
_LONGEST_WORDS, _LONGEST_NEIGHBOUR = 64, 28
_SHORT_LINE = 24
_MOST_LISTED = 12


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


def is_status(icon: Observation) -> bool:
    """Whether an icon tells how the things in its row are doing."""
    is_plain = icon.text in _STATUS_IF_COLOURED and hue_word(icon.fill) is None
    return icon.role == "icon" and icon.text in STATUS_GLYPHS and not is_plain


def row_notes(
    pieces: Sequence[Observation], controls: Sequence[tuple[Observation, Observation | None]]
) -> NoteLine:
    """Return the notes on one row: its marks, then its controls, each with the piece by it."""
    told = {(state, one.text) for one, _ in controls for state in states_of(one)}
    ordered = sorted(controls, key=lambda pair: pair[0].pixel_box or ())
    line = pieces[0].text if len(pieces) == 1 else ""
    return NoteLine([*_marks(pieces, told), *(_control(*pair, line) for pair in ordered)])


def control_list(controls: Sequence[tuple[Observation, Observation | None]]) -> NoteLine:
    """Return one line for controls of one role, each with any piece by it. Repeats are counted."""
    counts = Counter(_entry(control) for control, _ in controls)
    notes = []
    for control, neighbour in controls:
        if times := counts.pop(entry := _entry(control), 0):
            where = f" x{times}, first" if times > 1 else _beside(neighbour)
            notes.append(Note(entry + where + _click(control), None if times > 1 else control.id))
    role = controls[0][0].role or ""
    return NoteLine(notes, f"{_ROLES.get(role, role)}s")


def _marks(pieces: Sequence[Observation], told: Set[tuple[str, str]]) -> Iterator[Note]:
    covered: dict[str, list[str]] = {}
    for mark in (mark for piece in pieces for mark in piece.marks or ()):
        if mark.mark != "struck" and (mark_words(mark.mark), mark.text) not in told:
            covered.setdefault(mark.mark, []).append(mark.text)
    whole = _letters([piece.text for piece in pieces])
    for name, words in covered.items():
        is_whole = len(whole) > _SHORT_LINE and _letters(words) == whole
        cited = ", ".join(cite(_shortened(one, _LONGEST_WORDS)) for one in dict.fromkeys(words))
        which = "the whole line above" if is_whole else cited
        yield Note(f"{mark_words(name)}: {which}", is_pointed=name == "pointed")


def _letters(texts: Sequence[str]) -> str:
    """Return the letters and digits, less a gutter's number, which a mark need not cover."""
    return "".join(filter(str.isalnum, "".join(texts))).lstrip(digits)


def _control(control: Observation, neighbour: Observation | None, line: str) -> Note:
    role, states = control.role or "", states_of(control)
    colour = hue_word(control.fill) if role in ("icon", "button") else None
    if role == "icon":
        words = [colour, quote_field(control.text) or "unnamed", "icon" + _beside(neighbour)]
    elif control.text == line and len(line) > _SHORT_LINE:
        words = ["the", colour, _ROLES.get(role, role), "of the line above"]
    elif control.text:
        words = [colour, _ROLES.get(role, role), cite(_shortened(control.text, _LONGEST_WORDS))]
    else:
        words = [colour, _ROLES.get(role, role) + _beside(None if control.value else neighbour)]
    if control.value:
        words += ["showing", cite(_shortened(control.value, _LONGEST_WORDS))]
    subject = " ".join(filter(None, words)) + _click(control)
    text = f"{', '.join(states)}: {subject}" if states else subject
    return Note(text + " (unsure)" * (control.confidence == "low"), control.id, _POINTED in states)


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
    return _POINTED if mark == "pointed" else mark


def _entry(control: Observation) -> str:
    label = _shortened(control.text, _LONGEST_NEIGHBOUR)
    name = quote_field(label) if control.role == "icon" else cite(label) if label else "unlabelled"
    traits = [hue_word(control.fill), "disabled" if control.disabled else None]
    return f"{name} ({', '.join(filter(None, traits))})" if any(traits) else name


def _beside(neighbour: Observation | None) -> str:
    return f" by {cite(_shortened(neighbour.text, _LONGEST_NEIGHBOUR))}" if neighbour else ""


def _click(control: Observation) -> str:
    return " @{},{}".format(*control.click) if control.click else ""


def _shortened(text: str, length: int) -> str:
    """Return text of at most this length. Both ends stay, since they show how far a mark goes."""
    tail = length // 3
    return text if len(text) <= length else f"{text[: length - tail - 1]}…{text[-tail:]}"
