"""Recovers the indentation of code and tracebacks that are set in a proportional font."""

import re
import statistics
from dataclasses import replace

from foveal.ocr.line import GridSpacing, OcrLine, slope

_FEWEST_LINES = 4
_CODE = re.compile(r'\w\(|[{};"]| = |^[~^]+$')
# In line heights.
_SPACE, _SAME_EDGE, _DEEPEST_FIRST_LEVEL = 0.235, 0.15, 1.4
_SHORTEST_STEP, _LONGEST_STEP = 0.6, 1.4


def with_indentation(lines: list[OcrLine]) -> list[OcrLine]:
    """Return the lines, with each block of indented code on a grid whose pitch is a space."""
    spacings: dict[OcrLine, GridSpacing] = {}
    for block in _blocks([one for one in lines if not one.grid and abs(slope(one.quad)) < 0.01]):
        if len(block) >= _FEWEST_LINES and (spacing := _spacing_of(block)):
            spacings |= dict.fromkeys(block, spacing)
    return [replace(line, grid=spacings[line]) if line in spacings else line for line in lines]


def _blocks(lines: list[OcrLine]) -> list[list[OcrLine]]:
    """Group lines that follow each other closely, none starting left of the first."""
    closed: list[list[OcrLine]] = []
    growing: list[list[OcrLine]] = []
    for line in sorted(lines, key=lambda line: line.box.y1):
        box = line.box
        closed += [block for block in growing if _step(block, line) > _LONGEST_STEP]
        growing = [block for block in growing if _step(block, line) <= _LONGEST_STEP]
        for block in growing:
            starts_within = block[0].box.x1 - _SAME_EDGE * box.height <= box.x1 < block[-1].box.x2
            if starts_within and _step(block, line) > _SHORTEST_STEP:
                block.append(line)
                break
        else:
            growing.append([line])
    return closed + growing


def _step(block: list[OcrLine], line: OcrLine) -> float:
    return (line.box.centre[1] - block[-1].box.centre[1]) / max(block[0].box.height, 1)


def _spacing_of(block: list[OcrLine]) -> GridSpacing | None:
    """Return the width of a space and the step, if the block is code with a shared indent."""
    if sum(bool(_CODE.search(line.text)) for line in block) < 0.6 * len(block):
        return None
    height = statistics.median(line.box.height for line in block)
    left = min(line.box.x1 for line in block)
    depths = sorted(
        depth for line in block if (depth := line.box.x1 - left) > 1.5 * _SPACE * height
    )
    level = [depth for depth in depths if depth - depths[0] <= _SAME_EDGE * height]
    if len(level) < 2 or level[0] > _DEEPEST_FIRST_LEVEL * height:
        return None
    indent = statistics.fmean(level)
    spaces = 2 if indent < 2.9 * _SPACE * height else 4
    pitch = indent / spaces
    # Side bearings blur a shallow indent, so the next level measures a space better.
    if deeper := [depth for depth in depths if abs(depth / indent - 2) < 0.4]:
        pitch = statistics.fmean(deeper) / (2 * spaces)
    step = (block[-1].box.centre[1] - block[0].box.centre[1]) / (len(block) - 1)
    return GridSpacing(pitch, step)
