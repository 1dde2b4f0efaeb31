"""Finds what can be clicked or typed into, with its label and state."""

from foveal.evidence import Observation, Reading
from foveal.readers.pixels.controls.fields import Contents, find_fields
from foveal.readers.pixels.controls.frames import find_frames
from foveal.readers.pixels.controls.glyphs import find_glyphs, find_icons, squared
from foveal.readers.pixels.controls.labels import label_controls
from foveal.readers.pixels.controls.marks import find_marks
from foveal.readers.pixels.controls.paint import fill_of
from foveal.readers.pixels.controls.parts import Control, Layer, outside
from foveal.readers.pixels.controls.phrases import find_phrases
from foveal.readers.pixels.controls.screen import Screen, prepare
from foveal.readers.pixels.scene import Scene


def read_controls(scene: Scene, asked: bool) -> Reading:
    if not asked and scene.look != "drawn":
        return Reading()
    screen = prepare(scene)
    frames = find_frames(screen)
    wide = [f.box for f in frames if f.box.width > 1.3 * f.box.height]
    glyphs = find_glyphs(screen, wide)
    marks = find_marks(screen, frames, glyphs)
    icons = find_icons(screen, glyphs, marks)
    phrases = find_phrases(screen, glyphs, marks + icons)
    fields = find_fields(screen, Contents(Layer(frames), glyphs, phrases, Layer(marks + icons)))
    icons = outside(icons, (field.box for field in fields))
    for icon in icons:
        icon.box = squared(icon, screen.em)
    controls = marks + fields + icons
    label_controls(screen, controls, phrases)
    if not asked and not any(c.plain and c.text for c in marks + fields):
        return Reading()
    return Reading([_observe(screen, control) for control in Layer(controls)])


def _observe(screen: Screen, control: Control) -> Observation:
    x1, y1, x2, y2 = box = screen.restored(control.box)
    return Observation(
        kind="control",
        text=control.text,
        confidence="medium",
        source="pixels",
        pixel_box=box,
        click=((x1 + x2) // 2, (y1 + y2) // 2),
        role=control.role,
        checked=control.checked,
        value=control.value,
        fill=None if control.role == "icon" else fill_of(screen, control.box),
    )
