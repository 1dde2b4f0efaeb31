"""Measures of text: exact lines, and whether "safe to copy" can be trusted."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchmarks.accuracy.cases import Case
from benchmarks.accuracy.matching import Box, box_of, place, plain
from corpus.labels import Labels
from foveal import Observation

MEASURES = ("lines_found", "lines_real", "safe_share", "safe_right")


class Run(NamedTuple):
    """Text on one baseline: a labelled line, or a piece that was read."""

    text: str
    box: Box


def judge(labels: Labels, observations: Sequence[Observation]) -> Iterator[Case]:
    lines = [Run(plain(line.text), line.box) for line in labels.lines]
    clipped = [run for run, line in zip(lines, labels.lines, strict=True) if line.clipped]
    read = [seen for seen in observations if seen.kind == "text" and plain(seen.text)]
    pieces = [Run(plain(seen.text), box_of(seen)) for seen in read]

    for line in lines:
        if line.text and line not in clipped:
            yield _compare("lines_found", line, pieces, "read")
    for piece, seen in zip(pieces, read, strict=True):
        # A label cannot say how much of a line that is cut off can still be read.
        if any(_share_a_line(piece.box, line.box) for line in clipped):
            continue
        real = _compare("lines_real", piece, lines, "labelled")
        yield real
        yield Case("safe_share", seen.safe_to_copy, real.subject)
        if seen.safe_to_copy:
            yield Case("safe_right", real.credit, real.subject, real.instead)


def _compare(measure: str, run: Run, others: Sequence[Run], verb: str) -> Case:
    """Right if the other side has these whole words in this place, however it cut the line up."""
    there = [other for other in others if other.text and _share_a_line(run.box, other.box)]
    joined = " ".join(other.text for other in sorted(there, key=lambda other: other.box[0]))
    instead = f"{verb} {joined!r}" if joined else f"nothing {verb}"
    return Case(
        measure, f" {run.text} " in f" {joined} ", f"{run.text!r} {place(run.box)}", instead
    )


def _share_a_line(a: Box, b: Box) -> bool:
    across, down = min(a[2], b[2]) - max(a[0], b[0]), min(a[3], b[3]) - max(a[1], b[1])
    return across > 0 and down > min(a[3] - a[1], b[3] - b[1]) / 2
