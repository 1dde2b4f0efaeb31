"""Chooses what a context holds when its budget is too small for everything."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate

from foveal.geometry import within
from foveal.render.context import Context, Item, Part
from foveal.render.figures import FIGURE_KINDS
from foveal.render.relevance import pointed_to, rank_lines
from foveal.schema.evidence import Evidence

MIN_BUDGET = 500
_TEXT_SHARE = 1 / 2
_ANSWER_SHARE = 1 / 8
_ROOM_WORTH_FILLING = 120
_ITEMS_PASSED_OVER = 20  # Each costs a search, and a page of overlong lines must not take long.


def render_context(
    evidence: Evidence,
    budget: int,
    max_objects: int,
    tool: str | None = None,
    max_bytes: int | None = None,
) -> str:
    """Return the context, in at most `budget` characters, `max_bytes` and `max_objects` boxes."""

    def room_left(text: str) -> int:
        room = budget - len(text)
        return room if max_bytes is None else min(room, max_bytes - len(text.encode()))

    context = Context(evidence, tool)
    boxes = _items("box", range(min(len(context.primitives), max_objects)))
    facts, incidental = _facts(context, boxes)
    remarks = _items("remark", range(len(context.remarks)))
    figures = _figure_items(context)
    answer = _items("answer", range(len(context.answer)))
    doubts = _items("uncertainty", range(len(evidence.uncertainties)))
    images = _items("image", range(len(evidence.images)))
    vital, others = rank_lines(context.lines, evidence.task.instruction)
    repeated = _lines_in_figures(context)
    lines = _items("line", [*vital, *sorted(others, key=repeated.__contains__)])
    claims = _items("claim", range(len(context.claims)))

    everything = {Item("partial"), Item("summary"), Item("tags")}
    everything.update(images, answer, claims, boxes, lines, doubts, remarks, figures)
    whole = context.render({*everything, *context.relations_among(everything)})
    if room_left(whole) >= 0:
        return whole

    # A line that could not fit even alone must not use up the text's share.
    selection = _Selection(context, room_left)
    selection.add_leading([Item("partial")])
    lines = [line for line in lines if len(context.lines[line.number].text) < selection.room]
    line_lengths = (room_left("") - room_left(context.lines[line.number].text) for line in lines)

    for line in _items("line", vital):
        selection.add_leading([line])
    if evidence.task.mode in FIGURE_KINDS:  # Then the figures are the text that was asked for.
        selection.add_leading(doubts[:1])
        selection.add(figures)
    selection.add(_first_share(lines, line_lengths, room_left("") * _TEXT_SHARE))
    selection.add_leading([Item("tags")])
    selection.add_leading(_first_share(answer, map(len, context.answer), budget * _ANSWER_SHARE))
    selection.add(doubts)
    selection.add(facts)
    selection.add(remarks)
    selection.add(figures)
    selection.add_leading(answer)
    selection.add_leading(claims)
    selection.add(lines)
    selection.add(incidental)
    selection.add(images)
    selection.add_leading([Item("summary")])
    if selection.kept.issuperset(lines):  # These boxes only repeat what the transcript says.
        selection.add(boxes)
    selection.add_leading(context.relations_among(selection.kept))
    return context.render(selection.kept)


def _facts(context: Context, boxes: Sequence[Item]) -> tuple[list[Item], list[Item]]:
    """Return the boxes that say something new, and apart from them the controls not asked about."""
    task = context.evidence.task
    facts = {box: one for box in boxes if (one := context.primitives[box.number]).is_fact}
    named = pointed_to(task.instruction, [one.ref for one in facts.values()])
    incidental = [
        box
        for index, (box, one) in enumerate(facts.items())
        if one.is_control and task.mode != "ui" and not one.match and index not in named
    ]
    return [box for box in facts if box not in incidental], incidental


def _figure_items(context: Context) -> list[Item]:
    """Return each figure and its rows, with the rows that the question points to first."""
    items, first = [], 0
    for number, figure in enumerate(context.figures):
        asked = pointed_to(context.evidence.task.instruction, figure.rows)
        rows = dict.fromkeys([*asked, *range(len(figure.rows))])
        items += [Item("figure", number), *_items("row", (first + row for row in rows))]
        first += len(figure.rows)
    return items


def _lines_in_figures(context: Context) -> set[int]:
    pieces = [piece for line in context.lines for piece in line.pieces]
    inside = within(pieces, [figure.source for figure in context.figures if figure.rows])
    return {n for n, line in enumerate(context.lines) if all(p.id in inside for p in line.pieces)}


class _Selection:
    """The items kept so far. Each is admitted by rendering it, so no estimate can overrun."""

    def __init__(self, context: Context, room_left: Callable[[str], int]) -> None:
        self._context = context
        self._room_left = room_left
        self.kept: set[Item] = set()
        self.room = self._room_with([])

    def add_leading(self, items: Sequence[Item]) -> int:
        """Add items until one does not fit, and return how many did."""

        def overflows(size: int) -> bool:
            return self._room_with(items[:size]) < 0

        # Doubling first keeps each trial near the size of the budget, however many items wait.
        least, most = 0, 1
        while most < len(items) and not overflows(most):
            least, most = most, 2 * most
        fitting = least + bisect_left(
            range(least + 1, min(most, len(items)) + 1), True, key=overflows
        )
        self.kept.update(items[:fitting])
        self.room = self._room_with([])
        return fitting

    def add(self, items: Sequence[Item]) -> None:
        """Add the items that fit, passing over those that are too long."""
        for _ in range(_ITEMS_PASSED_OVER):
            items = items[self.add_leading(items) + 1 :]
            if not items or self.room < _ROOM_WORTH_FILLING:
                return

    def _room_with(self, items: Sequence[Item]) -> int:
        return self._room_left(self._context.render(self.kept.union(items)))


def _items(part: Part, numbers: Iterable[int]) -> list[Item]:
    return [Item(part, number) for number in numbers]


def _first_share(items: list[Item], lengths: Iterable[int], share: float) -> list[Item]:
    """Return the fewest leading items that together are `share` characters long."""
    return items[: bisect_left(list(accumulate(lengths)), share) + 1]
