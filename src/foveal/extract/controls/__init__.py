"""Finds what can be clicked or typed into, with its label and state."""

from foveal.extract.controls.candidates import ControlCandidate
from foveal.extract.controls.colours import fill_of, hue_of_glyph
from foveal.extract.controls.contents import find_contents
from foveal.extract.controls.detection import find_controls
from foveal.extract.controls.screen import Screen, prepare_screen
from foveal.extract.controls.screen_classifier import is_interface, may_be_interface
from foveal.extract.controls.spatial_index import rows_of
from foveal.extract.controls.verdicts import find_verdicts
from foveal.page.scene import Scene
from foveal.schema.base import Confidence
from foveal.schema.elements import Control, Extraction

_FILLED = ("button", "input", "select")
_NONE_FOUND = (
    "No controls were found. Buttons that are drawn as bare words are listed only as text; "
    "use mode locate to find one by its words."
)
_COMPRESSED = (
    "The image is compressed, so a control's fill may be off by a few levels in each channel. "
    "Use a PNG screenshot for exact colours."
)
_CROWDED = "Where small shapes are crowded together, no controls were looked for. Mode ui does so."


def extract_controls(scene: Scene, asked: bool) -> Extraction:
    """Return the scene's controls row by row."""
    if not (asked or may_be_interface(scene)):
        return Extraction(elements=find_verdicts(scene))
    screen = prepare_screen(scene)
    contents = find_contents(screen, thorough=asked)
    controls = find_controls(contents)
    if not (asked or is_interface(scene, controls, screen.em)):
        return Extraction(elements=find_verdicts(scene))
    found = [_to_element(screen, one) for row in rows_of(controls, 0.7 * screen.em) for one in row]
    if not found:
        return Extraction(uncertainties=[_NONE_FOUND])
    is_inexact = screen.lossy and any(element.role in _FILLED for element in found)
    # The default context gives colours only by name, which compression does not change.
    notes = [_COMPRESSED] * (asked and is_inexact) + [_CROWDED] * (not contents.is_whole)
    is_same_if_asked = contents.is_whole and (asked or not is_inexact)
    return Extraction(elements=found, uncertainties=notes, exhaustive=is_same_if_asked)


def _to_element(screen: Screen, control: ControlCandidate) -> Control:
    """Return the control as an element, in the scene's pixels."""
    return Control(
        text=control.text,
        confidence=_confidence(control),
        box=screen.to_scene(control.box),
        role=control.role,
        checked=control.checked,
        disabled=control.disabled,
        value=control.value,
        guesses=control.guesses,
        fill=_fill(screen, control),
    )


def _fill(screen: Screen, control: ControlCandidate) -> str | None:
    if control.role == "icon":
        return hue_of_glyph(screen, control.box)
    return fill_of(screen, control.box) if control.role in _FILLED else None


def _confidence(control: ControlCandidate) -> Confidence:
    if control.role == "icon":
        return "medium" if control.text else "low"
    is_read = control.label is not None and control.label.confident
    return "high" if control.certain and is_read and not control.value else "medium"
