"""Measures how a screen looks: its runs of text, its painted shapes and its pixel density."""

from statistics import median

from foveal.imaging.background import modal_colour
from foveal.imaging.colour import hex_of
from foveal.page.marks.words import measure_words, split_phrases
from foveal.page.scene import Scene
from foveal.schema.design import Style
from foveal.schema.elements import Canvas, Extraction, Shape, TextRun


def extract_styles(scene: Scene, asked: bool) -> Extraction:
    measured = measure_words(scene.pixels, scene.lines, scene.checkpoint)
    runs = [
        TextRun(
            text=phrase.text,
            confidence="medium",
            box=phrase.ink_box,
            ink=phrase.ink_box,
            background=hex_of(phrase.fill),
            line_index=index,
            style=Style(color=hex_of(phrase.ink), size=0.75 * phrase.height),
        )
        for index, (line, words) in enumerate(zip(scene.lines, measured, strict=True))
        for phrase in split_phrases(scene.pixels, line, words)
    ]
    shapes = [
        Shape(text="", confidence="medium", box=pane.box, form="box", style=Style(fill=pane.fill))
        for pane in scene.panes
    ]
    density = max(round(median([run.box.height for run in runs] or [0]) / 14), 1)
    fill = hex_of(modal_colour(scene.pixels[::8, ::8]))
    canvas = Canvas(text="", confidence="medium", fill=fill, density=density)
    return Extraction(elements=[canvas, *shapes, *runs])
