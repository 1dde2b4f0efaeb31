"""Finds what can be clicked or typed into, with its label and state."""

from foveal.extract.controls.candidates import ControlCandidate
from foveal.extract.controls.colours import fill_of
from foveal.extract.controls.contents import find_contents
from foveal.extract.controls.detection import find_controls
from foveal.extract.controls.panes import group_into_panes
from foveal.extract.controls.screen import Screen, prepare_screen
from foveal.extract.controls.screen_classifier import is_interface, may_be_interface
from foveal.page.scene import Scene
from foveal.schema.base import Confidence
from foveal.schema.elements import Control, Extraction

_NONE_FOUND = (
    "No controls were found. Buttons that are drawn as bare words are listed only as text; "
    "use mode locate to find one by its words."
)
_COMPRESSED = (
    "The image is compressed, so a control's fill may be off by a few levels in each channel. "
    "Use a PNG screenshot for exact colours."
)


def extract_controls(scene: Scene, asked: bool) -> Extraction:
    """Return the scene's controls in reading order, pane by pane."""
    if not (asked or may_be_interface(scene)):
        return Extraction()
    screen = prepare_screen(scene)
    contents = find_contents(screen)
    controls = find_controls(contents)
    if not (asked or is_interface(scene, controls, screen.em)):
        return Extraction()
    found = [
        _to_element(screen, control, pane.name)
        for pane in group_into_panes(contents, controls)
        for control in pane.controls
    ]
    if not found:
        return Extraction(uncertainties=[_NONE_FOUND])
    is_inexact = screen.lossy and any(element.fill for element in found)
    return Extraction(elements=found, uncertainties=[_COMPRESSED] * is_inexact, exhaustive=True)


def _to_element(screen: Screen, control: ControlCandidate, pane: str) -> Control:
    """Return the control as an element, in the scene's pixels."""
    return Control(
        text=control.text,
        confidence=_confidence(control),
        box=screen.to_scene(control.box),
        role=control.role,
        checked=control.checked,
        disabled=control.disabled,
        value=control.value,
        fill=fill_of(screen, control.box)
        if control.role in ("button", "input", "select")
        else None,
        pane=pane,
    )


def _confidence(control: ControlCandidate) -> Confidence:
    if control.role == "icon":
        return "medium" if control.text else "low"
    is_read = control.label is not None and control.label.confident
    return "high" if control.certain and is_read and not control.value else "medium"
