"""Reads labelled pages and applies every measure to them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PIL import Image

import foveal
from benchmarks.accuracy import (
    clicks,
    controls,
    defects,
    figures,
    icons,
    marks,
    panes,
    styles,
    text,
)
from benchmarks.accuracy.cases import Case
from corpus.labels import Labels

MEASURES = (
    *text.MEASURES,
    *panes.MEASURES,
    *marks.MEASURES,
    *controls.MEASURES,
    *clicks.MEASURES,
    *icons.MEASURES,
    *figures.MEASURES,
    *styles.MEASURES,
    *defects.MEASURES,
)


def judge(labels: Labels, image: Path, reader: foveal.Foveal) -> list[Case]:
    return [replace(case, page=str(image)) for case in _cases(labels, image, reader)]


def _cases(labels: Labels, image: Path, reader: foveal.Foveal) -> Iterator[Case]:
    # Text and figures come from the default call, which is what an agent gets for a pasted image.
    evidence = reader.analyze(image)
    default = evidence.observations
    yield from panes.judge(labels, default, evidence.panes or [])
    yield from text.judge(labels, default)
    yield from marks.judge(labels, default)
    yield from figures.judge(labels, default)
    operable = reader.analyze(image, mode="ui").observations
    yield from controls.judge(labels, operable)
    yield from icons.judge(labels, operable)
    yield from clicks.judge(
        labels, lambda query: reader.analyze(image, mode="locate", instruction=query)
    )
    designed = reader.analyze(image, mode="design")
    with Image.open(image) as picture:
        for design in designed.designs or ():
            yield from styles.judge(labels, picture.convert("RGB"), designed.observations, design)
