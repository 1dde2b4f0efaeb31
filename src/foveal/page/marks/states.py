"""Tells selected and disabled phrases from the rest, with a small graph network."""

from pathlib import Path

from foveal.geometry import are_level, grown
from foveal.ocr.models import shipped_model
from foveal.page.marks.highlights import STRONG, is_greyed_button, weigh_selection
from foveal.page.marks.layout import Layout
from foveal.page.marks.model_input import STATES, describe
from foveal.page.marks.neighbours import NONE, Floats, Indexes
from foveal.page.marks.siblings import dimmed_keys, without_contradicted
from foveal.page.marks.words import Phrase
from foveal.schema.base import MarkName

_MODEL = Path(__file__).with_name("states.onnx")
_LEAST_LOGITS = 1.0, 0.5
"""For each of `STATES`. They are above 0 since real screens have fewer states than drawn ones."""
_FAINTEST, _LONGEST_PAGE_NUMBER = 20, 3
_PAGER_REACH = 3  # In line heights.


def find_states(layout: Layout) -> dict[Phrase, MarkName]:
    """Return the phrases that are selected or disabled."""
    if not layout.wordy:
        return {}
    graph = describe(layout.pixels, layout.wordy, layout.checkpoint)
    margins = shipped_model(_MODEL).run(None, graph._asdict())[0] - _LEAST_LOGITS
    _add_measured_signs(layout, graph.links, margins)
    found: dict[Phrase, MarkName] = {}
    for index in (margins.max(1) > 0).nonzero()[0].tolist():
        phrase, state = layout.wordy[index], STATES[margins[index].argmax()]
        # Text that barely shows lies under a translucent window.
        if state == "disabled" and phrase.contrast < _FAINTEST:
            continue
        # A lone letter is more often a misread icon.
        if phrase.is_label or (state == "selected" and any(map(str.isdigit, phrase.text))):
            found[phrase] = state
    found = without_contradicted(layout, found)
    found |= dict.fromkeys(dimmed_keys(layout), "disabled")
    rows = [phrase.box for phrase in found if phrase.is_label]
    # A figure is selected with its row, or as a page's number. Otherwise it is a chart's label.
    return {
        phrase: state
        for phrase, state in found.items()
        if any(row.y1 <= phrase.box.centre[1] <= row.y2 for row in rows)
        or _is_page_number(layout, phrase)
    }


def _is_page_number(layout: Layout, phrase: Phrase) -> bool:
    """Return whether a short figure has another beside it, or a word close on each side."""
    if len(phrase.text) > _LONGEST_PAGE_NUMBER:
        return False
    box, reach = phrase.box, _PAGER_REACH * phrase.height
    row = [one for one in layout.near(grown(box, reach)) if are_level(one.box, box)]
    sides = {one.box.x1 < box.x1 for one in row if one is not phrase}
    return len(sides) == 2 or any(one.text[0].isdigit() for one in row if one is not phrase)


def _add_measured_signs(layout: Layout, links: Indexes, margins: Floats) -> None:
    """Raise the margins of the labels that the model has neither taken nor ruled out."""
    phrases = layout.wordy
    for index in ((margins.max(1) <= 0) & (margins.max(1) > -STRONG)).nonzero()[0].tolist():
        if not (phrase := phrases[index]).is_label:
            continue
        layout.checkpoint()
        near = [link for link in links[index].tolist() if link != NONE]
        around = {*near, *links[near].ravel().tolist()} - {index, NONE}
        if margins[index, 1] > -STRONG and is_greyed_button(
            layout, phrase, [phrases[one] for one in around]
        ):
            margins[index, 1] += STRONG
        else:
            neighbours = [phrases[one] for one in near]
            margins[index, 0] += weigh_selection(layout, phrase, neighbours, -margins[index, 0])
