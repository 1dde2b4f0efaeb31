"""From a model's reply to a `VlmResponse`, or to the reason why it is none."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from foveal.geometry import clamp, project
from foveal.schema.base import NORM, Box
from foveal.schema.vlm_response import Arrow, Quote, SeenChart, Thing, Value, VlmResponse
from foveal.vlm.boxes import has_box, read_box
from foveal.vlm.faults import Fault
from foveal.vlm.fields import Fields, decimal, items_in, line_number, one_line, words_in
from foveal.vlm.json_recovery import is_json, salvage, without_thinking
from foveal.vlm.profiles import Profile
from foveal.vlm.uploads import Part
from foveal.vlm.wire import Completion

_MOST_THINGS = 100
_MOST_VALUES = 500
_LONGEST_LABEL = 200
_REFUSAL = re.compile(
    r"\W*(?:(?:I(?:['’]m| am) )?sorry\W+(?:but )?)?"
    r"I(?: can['’]?t| cannot| won['’]t|(?:['’]m| am) (?:unable|not able) to)"
    r" (?:help|assist|comply|provide|describe|analy[sz]e|process)",
    re.IGNORECASE,
)
_BLIND = re.compile(
    r"\[unsupported image\]|no image (?:was|is|has been) (?:provided|attached|included)"
    r"|\bI(?: can['’]?t| cannot| do(?: not|n['’]t)|(?:['’]m| am) (?:unable|not able) to)"
    r" (?:see|view|access) (?:any |an |the )?(?:attached )?images?(?=\s*(?:[.,;!]|attached|$))",
    re.IGNORECASE,
)
_CLAMPED = "A box from the model reached past the edge and was clamped."
_DROPPED = "An object from the model was dropped, as its box was empty or malformed."
_CUT_OFF = "The model's reply was cut off, so its list of objects or text may be incomplete."


def read_reply(
    reply: Completion, profile: Profile, parts: Sequence[Part], measured: str = ""
) -> VlmResponse:
    """Raises a `Fault` unless the reply says something. `measured` is the images' own text."""
    if reply.ending == "refusal":
        raise Fault("refused")
    cut_off = reply.ending == "length"
    text = without_thinking(reply.text)
    if not text.strip() and not cut_off and is_json(reply.reasoning):
        text = reply.reasoning  # Some servers apply the schema to the wrong channel.

    found = _Findings(profile, parts)
    values = salvage(text, cut_off)
    for item in items_in(values):
        found.take(item)
    sight = found.sight([_CUT_OFF] if cut_off else [])

    if not sight.things:
        words = (sight.summary or sight.answer) if values else text
        # A screenshot of a chat may show these very words.
        if (blind := _BLIND.search(words)) and blind[0].casefold() not in measured.casefold():
            raise Fault("cannot_see")
        if _REFUSAL.match(words):
            raise Fault("refused", again=True)
    if sight.summary or sight.answer or sight.things or (found.has_text_lists and not cut_off):
        return sight
    if sight.readings or sight.missed or sight.names or sight.charts or sight.arrows:
        return sight
    raise Fault("cut_off" if cut_off else "malformed" if text.strip() else "empty", again=True)


@dataclass
class _Findings:
    profile: Profile
    parts: Sequence[Part]
    words: dict[str, str] = field(default_factory=dict)
    texts: dict[str, list[Quote]] = field(default_factory=dict)
    things: list[Thing] = field(default_factory=list)
    charts: list[SeenChart] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def has_text_lists(self) -> bool:
        """Where only text was asked for, "none is legible" is an answer."""
        return bool(self.texts.keys() & {"readings", "missed_text"}) and not self.words

    def take(self, item: Fields) -> None:
        if has_box(item):
            self._take_thing(item)
            return
        for name, value in item.items():
            if name in ("summary", "description", "caption", "answer"):
                self.words.setdefault("answer" if name == "answer" else "summary", words_in(value))
            elif name in ("quotes", "readings", "missed_text", "names") and isinstance(value, list):
                self.texts[name] = [quote for one in value if (quote := self._quote(one))]
            elif name == "charts":
                self.charts += filter(None, map(self._chart, items_in(value)))
            elif name == "edges":
                self.arrows += filter(None, map(self._arrow, items_in(value)))
            elif isinstance(value, list):
                for one in items_in(value):
                    if has_box(one) or name == "objects":
                        self._take_thing(one)

    def sight(self, notes: list[str]) -> VlmResponse:
        return VlmResponse(
            summary=self.words.get("summary", ""),
            answer=self.words.get("answer", ""),
            things=list(dict.fromkeys(self.things))[:_MOST_THINGS],
            quotes=self.texts.get("quotes", []),
            readings=self.texts.get("readings", []),
            missed=self.texts.get("missed_text", []),
            names=self.texts.get("names", []),
            charts=self.charts[:_MOST_THINGS],
            arrows=list(dict.fromkeys(self.arrows))[:_MOST_VALUES],
            notes=list(dict.fromkeys([*notes, *self.notes])),
        )

    def _take_thing(self, item: Fields) -> None:
        label = one_line(
            item.get("label") or item.get("name") or item.get("ref") or item.get("text")
        )
        part, line = self._part(item), line_number(item.get("line"))
        given = read_box(item, self.profile, part.upload.size) if part else None
        box = None
        if part and given and (inside := clamp(given, NORM, NORM)).area:
            box = project(inside, (NORM, NORM), part.area)
            self.notes += [_CLAMPED] if inside != given else []
        if label and (box or line):
            sheet, text = part.sheet if part else 0, one_line(item.get("text"))
            self.things.append(
                Thing(
                    label=label[:_LONGEST_LABEL],
                    sheet=sheet,
                    box=_rounded(box),
                    line=line,
                    text=text,
                )
            )
        else:
            self.notes.append(_DROPPED)

    def _quote(self, given: object) -> Quote | None:
        item = given if isinstance(given, Mapping) else {"text": given}
        text, line = one_line(item.get("text")), line_number(item.get("line"))
        return Quote(text=text, line=line, sheet=self._sheet(item)) if text else None

    def _chart(self, item: Fields) -> SeenChart | None:
        values = [
            Value(category=category, series=_label(one.get("series")), number=number)
            for one in items_in(item.get("values"))
            if (category := _label(one.get("category"))) and (number := decimal(one.get("value")))
        ]
        chart = SeenChart(
            sheet=self._sheet(item),
            line=line_number(item.get("line")),
            title=_label(item.get("title")),
            type=_label(item.get("type")).lower(),
            values=values[:_MOST_VALUES],
        )
        return chart if values else None

    def _arrow(self, item: Fields) -> Arrow | None:
        start, end, label = (_label(item.get(name)) for name in ("from", "to", "label"))
        arrow = Arrow(start=start, end=end, label=label, sheet=self._sheet(item))
        return arrow if start and end else None

    def _sheet(self, item: Fields) -> int:
        part = self._part(item) or next(iter(self.parts), None)
        return part.sheet if part else 0

    def _part(self, item: Fields) -> Part | None:
        """Among several images, a box that names none belongs nowhere."""
        number = line_number(item.get("image")) if self.parts[1:] else 1
        return self.parts[number - 1] if number and number <= len(self.parts) else None


def _label(value: object) -> str:
    return one_line(value)[:_LONGEST_LABEL]


def _rounded(box: Box | None) -> Box | None:
    """Or a float's last digit would grow the box by a pixel."""
    return Box(*(round(edge, 3) for edge in box)) if box else None
