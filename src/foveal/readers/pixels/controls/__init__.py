"""Finds what can be clicked or typed into, with its label and state."""

from foveal.evidence import Confidence, Observation, Reading
from foveal.readers.pixels.controls.contents import find_contents
from foveal.readers.pixels.controls.paint import fill_of
from foveal.readers.pixels.controls.panes import arrange
from foveal.readers.pixels.controls.parts import Control
from foveal.readers.pixels.controls.screen import Screen, prepare
from foveal.readers.pixels.controls.search import find_controls
from foveal.readers.pixels.controls.trial import is_interface, may_be_interface
from foveal.readers.pixels.scene import Scene

_NONE_FOUND = (
    "No controls were found. Buttons that are drawn as bare words are listed only as text; "
    "use mode locate to find one by its words."
)
_COMPRESSED = (
    "The image is compressed, so a control's fill may be off by a few levels in each channel; "
    "a design system's stock colour is given where one is that close. "
    "Use a PNG screenshot for exact colours."
)


def read_controls(scene: Scene, asked: bool) -> Reading:
    if not (asked or may_be_interface(scene)):
        return Reading()
    screen = prepare(scene)
    contents = find_contents(screen)
    controls = find_controls(contents)
    if not (asked or is_interface(scene, controls, screen.em)):
        return Reading()
    found = [
        _observe(screen, control, pane.name)
        for pane in arrange(contents, controls)
        for control in pane.controls
    ]
    if not found:
        return Reading(uncertainties=[_NONE_FOUND])
    is_inexact = screen.lossy and any(seen.fill for seen in found)
    return Reading(found, [_COMPRESSED] if is_inexact else [])


def _observe(screen: Screen, control: Control, pane: str) -> Observation:
    x1, y1, x2, y2 = box = screen.restored(control.box)
    return Observation(
        kind="object" if control.role in ("link", "tab") else "control",
        text=control.text,
        confidence=_confidence(control),
        source="pixels",
        pixel_box=box,
        click=((x1 + x2) // 2, (y1 + y2) // 2),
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
