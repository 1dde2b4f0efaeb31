"""Turns labelled screens into samples: the boxes that Foveal proposes, each with what it is."""

import random
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foveal.extract.controls.blobs import find_blobs
from foveal.extract.controls.model_input import KINDS, measures_of, views_of
from foveal.extract.controls.proposals import find_proposals
from foveal.extract.controls.screen import prepare_screen
from foveal.geometry import clamp, covered, grown, iou
from foveal.images.picture import Picture
from foveal.page.scene import Scene
from foveal.schema.base import Box
from foveal.schema.elements import TextLine
from training.element_model.pages import Page, corpus_page, degraded, draw_page
from training.element_model.sheet import Truth
from training.line_model.corpus_crops import load_pages

UNKNOWN = -1
Samples = dict[str, NDArray]
"""`views` and `measures` as the model takes them, and `labels`: kind, checked and disabled."""

_SAME, _OTHER = 0.62, 0.42  # IoU. Between the two, a proposal is not trained on.
_READ_SHARE = 0.85  # OCR misses some lines, whose letters are then proposed.
_MOST_A_KIND = 45  # On one page, or graph paper would outweigh the rest.
_COSTS = {"text": 1.6, "icon": 0.7}  # How much of that one sample takes.


def drawn_samples(seed: str, pages: int) -> Samples:
    rng = random.Random(seed)
    return joined([_samples(rng, degraded(rng, draw_page(rng))) for _ in range(pages)])


def corpus_samples(seed: str, folder: Path) -> Samples:
    rng = random.Random(seed)
    pages = (corpus_page(*page) for page in load_pages(folder, "train"))
    return joined([_samples(rng, degraded(rng, page)) for page in pages])


def joined(parts: list[Samples]) -> Samples:
    parts = [part for part in parts if part]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _samples(rng: random.Random, page: Page) -> Samples:
    lines = [
        TextLine(text=text, box=clamp(box, *page.image.size), confidence="high")
        for text, box in page.lines
        if rng.random() < _READ_SHARE
    ]
    screen = prepare_screen(Scene(Picture(page.image), lines))
    rectangles = screen.find_rectangles()
    proposals = find_proposals(screen, rectangles, find_blobs(screen, rectangles))
    rng.shuffle(proposals)
    proposals.sort(key=lambda one: one.rectangle is None)  # Outlines are the harder negatives.
    boxes = np.array([one.box for one in page.truths] + [box for _, box in page.lines])
    counts, kept, labels = dict.fromkeys(KINDS, 0.0), [], []
    for proposal in proposals:
        box = screen.to_scene(proposal.box)
        corners = boxes.reshape(-1, 4)
        touching = ((corners[:, :2] < box[2:]) & (corners[:, 2:] > box[:2])).all(1)
        truth = _truth_of(box, page, np.flatnonzero(touching).tolist())
        if truth.kind and counts[truth.kind] < _MOST_A_KIND:
            counts[truth.kind] += _COSTS.get(truth.kind, 1)
            kept.append(proposal)
            states = [UNKNOWN if one is None else one for one in (truth.checked, truth.disabled)]
            labels.append((KINDS.index(truth.kind), *states))
    if not kept:
        return {}
    return {
        "views": views_of(screen, kept),
        "measures": measures_of(screen, kept),
        "labels": np.array(labels, np.int64),
    }


def _truth_of(box: Box, page: Page, touching: list[int]) -> Truth:
    """Return what a box holds. A part of an element, or two of them, is nothing."""
    count = len(page.truths)
    near = [page.truths[index] for index in touching if index < count]
    overlaps = [iou(grown(box, 1), grown(one.box, 1)) for one in near]
    best = max(overlaps, default=0)
    if best >= _SAME:
        return near[overlaps.index(best)]
    if best > _OTHER or any(not one.kind and covered(box, one.box) > 0.5 for one in near):
        return Truth(box, None)
    if any(one.kind == "picture" and covered(box, one.box) > 0.8 for one in near):
        return Truth(box, "picture")
    lines = (page.lines[index - count][1] for index in touching if index >= count)
    return Truth(box, "text" if sum(covered(box, line) for line in lines) > 0.75 else "nothing")
