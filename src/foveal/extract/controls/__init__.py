"""Finds what can be clicked or typed into, with its label and state."""

from foveal.extract.controls.colours import fill_of
from foveal.extract.controls.contents import find_contents
from foveal.extract.controls.detection import find_controls
from foveal.extract.controls.panes import arrange
from foveal.extract.controls.parts import Control
from foveal.extract.controls.screen import Screen, prepare
from foveal.extract.controls.screen_classifier import is_interface, may_be_interface
from foveal.page.scene import Scene
from foveal.schema.base import Box, Confidence
from foveal.schema.elements import Control as ControlElement
from foveal.schema.elements import Extraction

_NONE_FOUND = (
    "No controls were found. Buttons that are drawn as bare words are listed only as text; "
    "use mode locate to find one by its words."
)
_COMPRESSED = (
    "The image is compressed, so a control's fill may be off by a few levels in each channel. "
    "Use a PNG screenshot for exact colours."
)


def extract_controls(scene: Scene, asked: bool) -> Extraction:
    if not (asked or may_be_interface(scene)):
        return Extraction()
    screen = prepare(scene)
    contents = find_contents(screen)
    controls = find_controls(contents)
    if not (asked or is_interface(scene, controls, screen.em)):
        return Extraction()
    found = [
        _observe(screen, control, pane.name)
        for pane in arrange(contents, controls)
        for control in pane.controls
    ]
    if not found:
        return Extraction(uncertainties=[_NONE_FOUND])
    is_inexact = screen.lossy and any(seen.fill for seen in found)
    return Extraction(elements=found, uncertainties=[_COMPRESSED] * is_inexact, exhaustive=True)


def _observe(screen: Screen, control: Control, pane: str) -> ControlElement:
    return ControlElement(
        text=control.text,
        confidence=_confidence(control),
        box=Box(*screen.restored(control.box)),
        role=control.role,
        checked=control.checked,
        disabled=control.disabled,
        value=control.value,
        fill=fill_of(screen, control.box)
        if control.role in ("button", "input", "select")
        else None,
        pane=pane,
    )


def _confidence(control: Control) -> Confidence:
    if control.role == "icon":
        return "medium" if control.text else "low"
    is_read = control.label is not None and control.label.sure
    return "high" if control.plain and is_read and not control.value else "medium"
