"""Whether a picture shows a user interface at all, where nobody said that it does."""

from collections.abc import Sequence

from foveal.readers.pixels.controls.contents import Contents
from foveal.readers.pixels.controls.parts import Control
from foveal.readers.pixels.scene import Scene

_TERMINAL_SHARE = 0.9


def may_be_interface(scene: Scene) -> bool:
    """Turns down photographs, paper, PDF pages and terminals before any work is done."""
    letters = sum(len(text.text) for text in scene.texts)
    on_grid = sum(len(t.text) for t in scene.texts if t.place and t.place.column is not None)
    if on_grid >= _TERMINAL_SHARE * letters or scene.picture.text_layer:
        return False
    return scene.look == "drawn"


def is_interface(contents: Contents, controls: Sequence[Control]) -> bool:
    return any(c.plain and c.text and c.role != "icon" for c in controls)
