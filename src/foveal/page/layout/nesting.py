"""Puts each node into the smallest box that holds it, and joins lines into paragraphs."""

from collections.abc import Sequence

from foveal.geometry import covered, enclosing, intersection
from foveal.imaging.colour import colour_distance, colour_of
from foveal.page.layout.node import Node

_HELD, _SAME_COLOUR = 0.85, 14
_PITCHES = 0.95, 1.75
"""In font sizes: from one line of a paragraph to the next."""
_FEWEST_WORDS, _FEWEST_CHARACTERS = 3, 14


def nest(root: Node, nodes: Sequence[Node]) -> None:
    holders = [root]
    for node in sorted(nodes, key=lambda one: (one.kind == "text", -one.box.area)):
        shown = intersection(node.box, root.box)
        around = (one for one in reversed(holders) if covered(shown, one.box) >= _HELD)
        next(around, root).children.append(node)
        if node.kind in ("box", "group", "picture"):
            holders.append(node)
    for holder in holders:
        holder.children = _with_paragraphs(_with_whole_lines(holder.children))


def _with_whole_lines(nodes: Sequence[Node]) -> list[Node]:
    """Join the runs of one style that only a space parts."""
    kept = [one for one in nodes if one.kind != "text"]
    texts: list[Node] = []
    for run in sorted((one for one in nodes if one.kind == "text"), key=lambda one: one.box.x1):
        if before := next((one for one in texts if _goes_on(one, run)), None):
            before.text, before.box = (
                f"{before.text} {run.text}",
                before.box._replace(x2=run.box.x2),
            )
        else:
            texts.append(run)
    return kept + texts


def _goes_on(before: Node, run: Node) -> bool:
    size = run.box.height
    return (
        abs(before.box.y1 - run.box.y1) <= 0.15 * size
        and run.box.x1 - before.box.x2 <= 0.5 * size
        and _are_alike(before, run)
    )


def _are_alike(one: Node, other: Node) -> bool:
    """Whether two texts differ by no more than the error in measuring their colours."""
    first, second = (colour_of(node.style.color or "") for node in (one, other))
    is_same_font = one.style.model_copy(update={"color": other.style.color}) == other.style
    is_same_kind = (one.role, one.doubtful) == (other.role, other.doubtful)
    return is_same_font and is_same_kind and colour_distance(first, second) <= _SAME_COLOUR


def _with_paragraphs(nodes: Sequence[Node]) -> list[Node]:
    paragraphs: list[list[Node]] = []
    for line in sorted((one for one in nodes if one.kind == "text"), key=lambda one: one.box.y1):
        if begun := next((lines for lines in paragraphs[-20:] if _continues(lines, line)), None):
            begun.append(line)
        else:
            paragraphs.append([line])
    return [*(one for one in nodes if one.kind != "text"), *map(_paragraph, paragraphs)]


def _continues(lines: Sequence[Node], line: Node) -> bool:
    """Whether a line is what the last of `lines` wraps onto."""
    last, size = lines[-1], line.box.height
    text, pitch = last.text or "", line.box.y1 - last.box.y1
    is_prose = len(text.split()) >= _FEWEST_WORDS or (
        len(text) >= _FEWEST_CHARACTERS and not text.isascii()
    )
    if not (is_prose and _PITCHES[0] * size <= pitch <= _PITCHES[1] * size):
        return False
    if not _are_alike(last, line):
        return False
    if lines[1:] and abs(pitch - (last.box.y1 - lines[-2].box.y1)) > 0.15 * size:
        return False
    return (
        min(abs(last.box.x1 - line.box.x1), abs(last.box.centre[0] - line.box.centre[0]))
        <= 0.2 * size
    )


def _paragraph(lines: Sequence[Node]) -> Node:
    first, last = lines[0], lines[-1]
    if lines[1:]:
        is_flush = all(abs(one.box.x1 - first.box.x1) <= 0.2 * first.box.height for one in lines)
        first.restyle(line_height=(last.box.y1 - first.box.y1) / (len(lines) - 1))
        first.align = "start" if is_flush else "center"
        first.text = "\n".join(one.text or "" for one in lines)
        first.box = enclosing(one.box for one in lines)
    return first
