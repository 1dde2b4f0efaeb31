"""Chooses what a context holds when its budget is too small for everything."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence, Set
from itertools import accumulate

from foveal.render.context import Context
from foveal.render.figures import FIGURE_KINDS
from foveal.render.items import Item, items
from foveal.render.relevance import pointed_to, rank_lines

MIN_BUDGET = 500
_TEXT_SHARE = 1 / 2
_ANSWER_SHARE = 1 / 8
_EVENT_WORDS = 30
_ROOM_WORTH_FILLING = 120
_ITEMS_PASSED_OVER = 20  # Each costs a search, and a page of overlong lines must not take long.


def render_context(
    context: Context, budget: int, max_objects: int, max_bytes: int | None = None
) -> str:
    """Return the context, in at most `budget` characters, `max_bytes` and `max_objects` boxes."""

    def room_left(text: str) -> int:
        room = budget - len(text)
        return room if max_bytes is None else min(room, max_bytes - len(text.encode()))

    evidence, outline = context.evidence, context.outline
    boxes = items("box", range(min(len(context.primitives), max_objects)))
    tags = [Item("tags")] * context.all_boxes
    findings = items("finding", range(len(context.findings)))
    remarks = items("remark", range(len(context.remarks)))
    answer = items("answer", range(len(context.answer)))
    doubts = items("uncertainty", range(len(evidence.uncertainties)))
    images = items("image", range(len(evidence.images)))
    claims = items("claim", range(len(context.claims)))
    notes = items("note", range(len(outline.notes)))
    design = items("design", context.design.ranked())

    everything = {Item("partial"), Item("summary"), *items("row", range(len(outline.rows)))}
    everything.update(entry.item for entry in outline.entries)
    events = _ranked_events(context)
    everything.update(events, images, answer, claims, tags, boxes, doubts, remarks)
    everything.update(design, findings)
    whole = context.render({*everything, *context.relations_among(everything)})
    if room_left(whole) >= 0:
        return whole

    selection = _Selection(context, room_left)
    selection.add_leading([Item("partial")])
    selection.add_leading(_first_share(findings, map(len, context.findings), budget * _TEXT_SHARE))
    selection.add_leading(doubts if findings else [])
    pointed = [item for item, own in outline.notes_on.items() if own.is_pointed]
    pointed += [note for note in notes if outline.notes[note.number].is_pointed]
    texts, vital, lines = _ranked_text(context, set(pointed))
    # A line that could not fit even alone must not use up the text's share.
    lines = [line for line in lines if len(texts[line]) < selection.room]
    line_lengths = (room_left("") - room_left(texts[line]) for line in lines)
    facts, incidental = _facts(context, boxes)

    selection.add(pointed)
    selection.add(_first_share([*events], events.values(), budget * _TEXT_SHARE))
    for line in vital:
        selection.add_leading([line])
    if evidence.task.mode in FIGURE_KINDS:  # Then the figures are the text that was asked for.
        selection.add_leading(doubts[:1])
        selection.add(_figure_items(context, FIGURE_KINDS))
    selection.add(_first_share(lines, line_lengths, room_left("") * _TEXT_SHARE))
    selection.add_leading(tags)
    selection.add_leading(_first_share(answer, map(len, context.answer), budget * _ANSWER_SHARE))
    selection.add(doubts)
    selection.add_leading(findings)
    selection.add(facts)
    selection.add(design)
    selection.add(remarks)
    selection.add(items("figure", range(len(outline.figures))))
    selection.add(_figure_items(context, ["diagram"]))
    selection.add_leading(answer)
    selection.add_leading(claims)
    selection.add([*events])
    selection.add(lines)
    selection.add([note for note in notes if not outline.notes[note.number].heading])
    selection.add(_figure_items(context, ["chart"]))
    selection.add(incidental)
    selection.add(notes)
    selection.add(images)
    selection.add_leading([Item("summary")])
    if selection.kept.issuperset(lines):  # These boxes only repeat what the transcript says.
        selection.add(boxes)
    selection.add_leading(context.relations_among(selection.kept))
    return context.render(selection.kept)


def _ranked_text(
    context: Context, pointed: Set[Item]
) -> tuple[dict[Item, str], list[Item], list[Item]]:
    """Return the text of the lines and of the rows of tables, the vital ones, and all by rank."""
    outline = context.outline
    texts: dict[Item, str] = {}
    image_ids: list[str] = []
    for item, image_id, _ in outline.entries:
        if item.part == "line":
            texts[item] = outline.lines[item.number].text
        elif item.part == "figure" and outline.figures[item.number].source.kind == "table":
            rows = outline.figures[item.number].rows
            texts.update(zip(outline.rows_of(item.number), rows, strict=True))
        image_ids += [image_id] * (len(texts) - len(image_ids))
    order = list(texts)
    anchors = [index for index, item in enumerate(order) if item in pointed]
    question = context.evidence.task.instruction
    vital, others = rank_lines(list(texts.values()), image_ids, question, anchors)
    return texts, [order[n] for n in vital], [order[n] for n in (*vital, *others)]


def _ranked_events(context: Context) -> dict[Item, int]:
    """Return the rough length of each event of a timeline, the best first. Long output is last."""
    events, question = context.evidence.timeline or [], context.evidence.task.instruction
    vital, others = rank_lines([one.text for one in events], [""] * len(events), question, [])
    blocks = Counter(one.time for one in events)
    others.sort(key=lambda n: (events[n].event in ("output", "redrawn"), blocks[events[n].time]))
    return {Item("event", n): len(events[n].text) + _EVENT_WORDS for n in (*vital, *others)}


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


def _figure_items(context: Context, kinds: Sequence[str]) -> list[Item]:
    """Return each figure of these kinds and its rows, those that the question points to first."""
    found = []
    for number, figure in enumerate(context.outline.figures):
        if figure.source.kind in kinds:
            rows = context.outline.rows_of(number)
            asked = pointed_to(context.evidence.task.instruction, figure.rows)
            found += [Item("figure", number), *dict.fromkeys([*(rows[n] for n in asked), *rows])]
    return found


class _Selection:
    """The items kept so far. Each is admitted by rendering it, so no estimate can overrun."""

    def __init__(self, context: Context, room_left: Callable[[str], int]) -> None:
        self._context = context
        self._room_left = room_left
        self.kept: set[Item] = set()
        self.room = self._room_with([])

    def add_leading(self, wanted: Sequence[Item]) -> int:
        """Add items until one does not fit, and return how many did."""

        def overflows(size: int) -> bool:
            return self._room_with(wanted[:size]) < 0

        # Doubling first keeps each trial near the size of the budget, however many items wait.
        least, most = 0, 1
        while most < len(wanted) and not overflows(most):
            least, most = most, 2 * most
        fitting = least + bisect_left(
            range(least + 1, min(most, len(wanted)) + 1), True, key=overflows
        )
        self.kept.update(wanted[:fitting])
        self.room = self._room_with([])
        return fitting

    def add(self, wanted: Sequence[Item]) -> None:
        """Add the items that fit, passing over those that are too long."""
        for _ in range(_ITEMS_PASSED_OVER):
            wanted = wanted[self.add_leading(wanted) + 1 :]
            if not wanted or self.room < _ROOM_WORTH_FILLING:
                return

    def _room_with(self, wanted: Sequence[Item]) -> int:
        return self._room_left(self._context.render(self.kept.union(wanted)))


def _first_share(wanted: list[Item], lengths: Iterable[int], share: float) -> list[Item]:
    """Return the fewest leading items that together are `share` characters long."""
    return wanted[: bisect_left(list(accumulate(lengths)), share) + 1]
