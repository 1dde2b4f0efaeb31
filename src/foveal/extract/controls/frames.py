"""Turns the rectangles that the element model accepts into buttons, fields and tabs."""

from collections.abc import Sequence

from foveal.extract.controls.candidates import ControlCandidate, ScreenPhrase
from foveal.extract.controls.classifier import CERTAIN, DISABLED, Prediction
from foveal.extract.controls.colours import is_greyed
from foveal.extract.controls.contents import ScreenContents
from foveal.extract.controls.menus import heads_a_column
from foveal.extract.controls.model_input import Kind
from foveal.extract.controls.proposals import Proposal
from foveal.extract.controls.screen import crop
from foveal.extract.controls.spatial_index import SpatialIndex
from foveal.geometry import covered, enclosing, grown
from foveal.schema.base import Box

_KINDS: tuple[Kind, ...] = ("button", "input", "select", "tab", "entry")
_LIKELY, _MAYBE_DISABLED = 0.6, 0.1
_MAX_LABEL_LENGTH = 48  # Characters.
# In em.
MAX_ARROW_SIZE = 0.85
_MAX_LINE_HEIGHT = 4.6
_MAX_INLINE_HEIGHT = 1.7
"""Of the patch behind code in a sentence, in heights of its words."""


def find_framed(contents: ScreenContents) -> list[ControlCandidate]:
    """Return the buttons, inputs, dropdowns, framed tabs and highlighted entries of menus."""
    found = []
    for prediction in contents.predictions:
        if prediction.proposal.rectangle and prediction.any_of(*_KINDS) > _LIKELY:
            contents.screen.scene.checkpoint()
            if control := _as_control(contents, prediction):
                found.append(control)
    index = SpatialIndex(found)
    return [one for one in found if _may_hold(one.box, index.within(one.box))]


def _may_hold(box: Box, controls: Sequence[ControlCandidate]) -> bool:
    """Return whether a control may hold these: only a search field has a button, at its right."""
    inner = [control for control in controls if control.box.area < box.area]
    return len(inner) < 2 and all(held.box.x1 > box.x1 + 0.6 * box.width for held in inner)


def _as_control(contents: ScreenContents, prediction: Prediction) -> ControlCandidate | None:
    """Return the control with the text that it holds, or None if that is not a control's."""
    box, em, kind = prediction.proposal.box, contents.screen.em, prediction.likeliest(*_KINDS)
    checkables = [shape for shape in contents.shapes.within(box) if shape.role != "icon"]
    is_sure_button = prediction.kinds["button"] > CERTAIN
    if any(shape.certain or not is_sure_button for shape in checkables):
        return None
    phrases = contents.phrases.within(box)
    if any(covered(phrase.box, grown(box, 2)) < 0.8 for phrase in phrases):
        return None
    if kind != "button" and box.height < _MAX_LINE_HEIGHT * em:
        phrases = _leading(phrases, em)
        if kind == "input" and phrases and (edge := _divider(contents, box, phrases[0].box)):
            box, phrases = box._replace(x2=edge), []
    label = _joined(phrases, em) if phrases else contents.read_missed_label(box)
    if label and kind != "entry" and _is_a_cell(contents, prediction.proposal, label):
        return None
    if label and kind in ("input", "select") and _is_fitted_to(contents, box, label.box):
        if box.height < _MAX_INLINE_HEIGHT * label.box.height:
            return None
        kind = "button"
    control = ControlCandidate(box, "button", label=label, certain=prediction.kinds[kind] > CERTAIN)
    # Pale words alone may be a placeholder or a style, and the model alone errs on quiet buttons.
    if label and prediction.disabled > (_MAYBE_DISABLED if kind == "button" else DISABLED):
        control.disabled = is_greyed(contents.screen, label.box) or None
    if kind in ("input", "select"):
        control.role = "select" if kind == "select" and _may_open(contents, box) else "input"
        control.value = label.text if label else "" if _is_empty(contents, box) else None
        return control
    if not label or len(label.text) > _MAX_LABEL_LENGTH:
        return None
    control.text = label.text
    for shape in checkables:
        shape.role, shape.checked, shape.disabled = "icon", None, None
    if kind == "entry":
        control.role, control.checked, control.certain = "link", True, False
    elif kind == "tab" and control.certain:
        control.role, control.checked = "tab", prediction.checked > 0.5
    return control


def _divider(contents: ScreenContents, box: Box, words: Box) -> float | None:
    """Return where a field ends, if its only words are those of a button joined to its right."""
    screen, em = contents.screen, contents.screen.em
    if words.x1 < box.centre[0]:
        return None
    left = round(max(words.x1 - 3 * em, box.x1 + em))
    before = crop(screen.edges, Box(left, box.y1 + 3, words.x1 - 2, box.y2 - 2))
    columns = (before.min(0) > screen.faint_threshold).nonzero()[0]
    return left + int(columns[0]) if len(columns) else None


def _is_fitted_to(contents: ScreenContents, box: Box, words: Box) -> bool:
    """Return whether a frame has one small margin on both sides of a name, and so no room."""
    em, before, after = contents.screen.em, words.x1 - box.x1, box.x2 - words.x2
    is_snug = abs(before - after) < 0.25 * em and after < 1.5 * em
    return is_snug and 3 * em < words.width < 14 * em and words.height < 1.5 * em


def _is_a_cell(contents: ScreenContents, frame: Proposal, label: ScreenPhrase) -> bool:
    """Return whether a frame is joined to others, with a column of text under its own."""
    outline = frame.rectangle
    is_joined = outline is not None and not outline.isolated and outline.radius < 2
    return is_joined and heads_a_column(label, contents.phrases, contents.screen.em)


def _may_open(contents: ScreenContents, box: Box) -> bool:
    """Return whether a field may be a dropdown: it is one line, with no large icon at its end."""
    em = contents.screen.em
    last = contents.shapes.within(box._replace(x1=box.x2 - 2.2 * em))
    is_arrow = all(min(one.box.width, one.box.height) < MAX_ARROW_SIZE * em for one in last)
    return is_arrow and box.height < _MAX_LINE_HEIGHT * em


def _leading(phrases: Sequence[ScreenPhrase], em: float) -> list[ScreenPhrase]:
    """Return the phrases up to the first wide gap, after which comes a count, unit or shortcut."""
    kept: list[ScreenPhrase] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.box.x1):
        if not kept or phrase.box.x1 - kept[-1].box.x2 < 1.5 * em:
            kept.append(phrase)
    return kept


def _joined(phrases: Sequence[ScreenPhrase], em: float) -> ScreenPhrase:
    """Join the phrases in reading order."""
    whole = enclosing(phrase.box for phrase in phrases)
    ordered = sorted(phrases, key=lambda p: (round((p.box.y1 - whole.y1) / em), p.box.x1))
    text = " ".join(phrase.text for phrase in ordered)
    confident, monospaced = all(p.confident for p in phrases), all(p.monospaced for p in phrases)
    return ScreenPhrase(whole, text, confident, monospaced, ordered[0].pane)


def _is_empty(contents: ScreenContents, box: Box) -> bool:
    """Return whether a field holds icons at most, and nothing unread such as a password's dots."""
    blobs, em = contents.blobs.within(box), contents.screen.em
    return len(blobs) < 4 and all(
        blob.box.x1 > box.centre[0] or blob.box.width < 1.6 * em for blob in blobs
    )
