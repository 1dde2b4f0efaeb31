"""Parses a model's reply into a `VlmResponse`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from foveal.geometry import clamp, project
from foveal.schema.base import NORM, Box
from foveal.schema.vlm_response import (
    Quote,
    ReportedArrow,
    ReportedChart,
    ReportedObject,
    ReportedValue,
    VlmResponse,
)
from foveal.vlm.boxes import has_box, read_box
from foveal.vlm.faults import ModelFault
from foveal.vlm.fields import Fields, decimal, items_in, line_number, one_line, text_of
from foveal.vlm.json_recovery import is_json, recover_json, without_thinking
from foveal.vlm.profiles import Profile
from foveal.vlm.uploads import Tile
from foveal.vlm.wire import Completion

_MOST_OBJECTS = 100
_MOST_VALUES = 500
_LONGEST_LABEL = 200
_TEXT_LISTS = ("quotes", "readings", "missed_text", "names", "states")
_REFUSAL = re.compile(
    r"\W*(?:(?:I(?:['’]m| am) )?sorry\W+(?:but )?)?"
    r"I(?: can['’]?t| cannot| won['’]t|(?:['’]m| am) (?:unable|not able) to)"
    r" (?:help|assist|comply|provide|describe|analy[sz]e|process)",
    re.IGNORECASE,
)
_NO_IMAGE_SEEN = re.compile(
    r"\[unsupported image\]|no image (?:was|is|has been) (?:provided|attached|included)"
    r"|\bI(?: can['’]?t| cannot| do(?: not|n['’]t)|(?:['’]m| am) (?:unable|not able) to)"
    r" (?:see|view|access) (?:any |an |the )?(?:attached )?images?(?=\s*(?:[.,;!]|attached|$))",
    re.IGNORECASE,
)
_CLAMPED = "A box from the model reached past the edge and was clamped."
_DROPPED = "An object from the model was dropped, as its box was empty or malformed."
_CUT_OFF = "The model's reply was cut off, so its list of objects or text may be incomplete."


def read_reply(
    reply: Completion, profile: Profile, tiles: Sequence[Tile], measured: str = ""
) -> VlmResponse:
    """Parse a reply, or raise a `ModelFault` if it says nothing usable.

    `measured` is the images' own text.
    """
    if reply.ending == "refusal":
        raise ModelFault("refused")
    cut_off = reply.ending == "length"
    text = without_thinking(reply.text)
    if not text.strip() and not cut_off and is_json(reply.reasoning):
        text = reply.reasoning  # Some servers apply the schema to the wrong channel.

    builder = _ResponseBuilder(profile, tiles)
    values = recover_json(text, cut_off)
    for item in items_in(values):
        builder.take(item)
    response = builder.build([_CUT_OFF] if cut_off else [])

    if not response.things:
        words = (response.summary or response.answer) if values else text
        # A screenshot of a chat may show these very words.
        if (no_image := _NO_IMAGE_SEEN.search(words)) and no_image[
            0
        ].casefold() not in measured.casefold():
            raise ModelFault("cannot_see")
        if _REFUSAL.match(words):
            raise ModelFault("refused", again=True)
    if (
        response.summary
        or response.answer
        or response.things
        or (builder.has_text_lists and not cut_off)
    ):
        return response
    if response.readings or response.missed or response.names or response.charts or response.arrows:
        return response
    raise ModelFault("cut_off" if cut_off else "malformed" if text.strip() else "empty", again=True)


@dataclass
class _ResponseBuilder:
    """Collects the JSON objects of a reply into one response."""

    profile: Profile
    tiles: Sequence[Tile]
    words: dict[str, str] = field(default_factory=dict)
    texts: dict[str, list[Quote]] = field(default_factory=dict)
    objects: list[ReportedObject] = field(default_factory=list)
    charts: list[ReportedChart] = field(default_factory=list)
    arrows: list[ReportedArrow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def has_text_lists(self) -> bool:
        """Whether the reply holds lists of text and no prose.

        Where only text was asked for, "none is legible" is an answer.
        """
        return bool(self.texts.keys() & {"readings", "missed_text"}) and not self.words

    def take(self, item: Fields) -> None:
        if has_box(item):
            self._take_object(item)
            return
        for name, value in item.items():
            if name in ("summary", "description", "caption", "answer"):
                self.words.setdefault("answer" if name == "answer" else "summary", text_of(value))
            elif name in _TEXT_LISTS and isinstance(value, list):
                self.texts[name] = [quote for one in value if (quote := self._quote(one))]
            elif name == "charts":
                self.charts += filter(None, map(self._chart, items_in(value)))
            elif name == "edges":
                self.arrows += filter(None, map(self._arrow, items_in(value)))
            elif isinstance(value, list):
                for one in items_in(value):
                    if has_box(one) or name == "objects":
                        self._take_object(one)

    def build(self, notes: list[str]) -> VlmResponse:
        return VlmResponse(
            summary=self.words.get("summary", ""),
            answer=self.words.get("answer", ""),
            things=list(dict.fromkeys(self.objects))[:_MOST_OBJECTS],
            quotes=self.texts.get("quotes", []),
            readings=self.texts.get("readings", []),
            missed=self.texts.get("missed_text", []),
            names=self.texts.get("names", []),
            states=self.texts.get("states", [])[:_MOST_OBJECTS],
            charts=self.charts[:_MOST_OBJECTS],
            arrows=list(dict.fromkeys(self.arrows))[:_MOST_VALUES],
            notes=list(dict.fromkeys([*notes, *self.notes])),
        )

    def _take_object(self, item: Fields) -> None:
        label = one_line(
            item.get("label") or item.get("name") or item.get("ref") or item.get("text")
        )
        tile, line = self._tile(item), line_number(item.get("line"))
        given = read_box(item, self.profile, tile.upload.size) if tile else None
        box = None
        if tile and given and (inside := clamp(given, NORM, NORM)).area:
            box = project(inside, (NORM, NORM), tile.area)
            self.notes += [_CLAMPED] if inside != given else []
        if label and (box or line):
            page, text = tile.page if tile else 0, one_line(item.get("text"))
            self.objects.append(
                ReportedObject(
                    label=label[:_LONGEST_LABEL],
                    sheet=page,
                    box=_rounded(box),
                    line=line,
                    text=text,
                )
            )
        else:
            self.notes.append(_DROPPED)

    def _quote(self, given: object) -> Quote | None:
        item = given if isinstance(given, Mapping) else {"text": given}
        text, line = one_line(item.get("text") or item.get("state")), line_number(item.get("line"))
        return Quote(text=text, line=line, sheet=self._page(item)) if text else None

    def _chart(self, item: Fields) -> ReportedChart | None:
        values = [
            ReportedValue(category=category, series=_label(one.get("series")), number=number)
            for one in items_in(item.get("values"))
            if (category := _label(one.get("category"))) and (number := decimal(one.get("value")))
        ]
        chart = ReportedChart(
            sheet=self._page(item),
            line=line_number(item.get("line")),
            title=_label(item.get("title")),
            type=_label(item.get("type")).lower(),
            values=values[:_MOST_VALUES],
        )
        return chart if values else None

    def _arrow(self, item: Fields) -> ReportedArrow | None:
        start, end, label = (_label(item.get(name)) for name in ("from", "to", "label"))
        arrow = ReportedArrow(start=start, end=end, label=label, sheet=self._page(item))
        return arrow if start and end else None

    def _page(self, item: Fields) -> int:
        tile = self._tile(item) or next(iter(self.tiles), None)
        return tile.page if tile else 0

    def _tile(self, item: Fields) -> Tile | None:
        """Return the tile that an item names; None if there are several and it names none."""
        number = line_number(item.get("image")) if self.tiles[1:] else 1
        return self.tiles[number - 1] if number and number <= len(self.tiles) else None


def _label(value: object) -> str:
    return one_line(value)[:_LONGEST_LABEL]


def _rounded(box: Box | None) -> Box | None:
    """Round a box to three decimals, so that float error cannot grow it by a pixel."""
    return Box(*(round(edge, 3) for edge in box)) if box else None
