"""Measures how a screen looks: its runs of text, its painted shapes and its pixel density."""

from foveal.extract.style.boxes import find_boxes
from foveal.extract.style.density import body_size, infer_density
from foveal.extract.style.loose_ink import find_loose_ink, with_icon_names
from foveal.extract.style.palette import unify_colours
from foveal.extract.style.screen import Screen, is_lossy
from foveal.extract.style.text_runs import find_runs
from foveal.imaging.colour import hex_of
from foveal.page.scene import Scene
from foveal.schema.elements import Canvas, Extraction


def extract_styles(scene: Scene, asked: bool) -> Extraction:
    """Return the canvas, the shapes and the runs. It runs only when it is asked for."""
    lossy = is_lossy(scene)
    runs = find_runs(scene, lossy)
    screen = Screen(scene, runs, body_size(runs), lossy)
    boxes = find_boxes(screen)
    shapes = with_icon_names(screen, [*boxes, *find_loose_ink(screen, boxes)])
    density = infer_density(screen.em, shapes, scene.picture.image.size)
    canvas = Canvas(text="", confidence="medium", fill=hex_of(screen.fill), density=density)
    return Extraction(
        uncertainties=sorted(screen.notes),
        elements=[canvas, *unify_colours(canvas.fill, shapes, runs, screen.noise)],
        exhaustive=True,
    )
