"""Turns a picture into lines of text, and says what it could not read."""

import itertools
from dataclasses import replace

import numpy as np
from PIL import Image

from foveal.geometry import clamp, covered, enclosing, whole_pixels
from foveal.images.picture import Picture
from foveal.imaging.arrays import Pixels
from foveal.ocr import Engine, pdf_layer, tesseract
from foveal.ocr.cell_format import OTHER
from foveal.ocr.detection import search_scale
from foveal.ocr.engine import OcrResult, read_pixels
from foveal.ocr.formulas import FORMULA, with_mathematics
from foveal.ocr.line import OcrLine, Quad, bounds, corners
from foveal.ocr.reading_order import Arranger, without_panes
from foveal.ocr.turned_tables import TurnedTable, arrange_around, find_turned_table, read_upright
from foveal.schema.base import Box, Checkpoint, Corners
from foveal.schema.elements import PageText, TextLine
from foveal.schema.request import Detail

_FORMULAS = (
    f"{FORMULA} stands for a formula that cannot be given as a line of text."
    " A vision model can read it."
)


def read_picture(
    picture: Picture,
    engine: Engine,
    detail: Detail,
    checkpoint: Checkpoint,
    arranger: Arranger | None = None,
) -> PageText:
    pixels = np.asarray(picture.image)
    spans, notes = picture.text_layer, []
    if spans and engine != "none" and not pdf_layer.matches_pixels(pixels, spans, checkpoint):
        spans = ()
        notes.append("The PDF's own text differs from what the page shows, so OCR was used.")
    known = [span.box for span in spans] + [tick.box for tick in picture.ticks]
    rest = pdf_layer.without(pixels, known) if known else pixels
    table = None

    if engine == "none":
        found = OcrResult([], [])
        notes.append("OCR is off (FOVEAL_OCR=none), so text that is only pixels was not read.")
    elif engine == "tesseract":
        found = OcrResult(_read_with_tesseract(rest), [])
    else:
        languages = tesseract.installed_languages() if engine == "auto" else []
        found = read_pixels(rest, detail, languages, checkpoint)
        found, table = _with_turned_table(found, rest, detail, languages, checkpoint)
        notes += _omissions(found, engine, search_scale(pixels, detail))

    def pixel_box(quad: Quad) -> Corners:
        return whole_pixels(clamp(bounds(quad), *picture.image.size))

    visible = [line for line in found.lines if clamp(line.box, *picture.image.size).area >= 2]
    level = [*pdf_layer.as_lines(spans), *pdf_layer.with_field_values(visible, picture.values)]
    table = table or find_turned_table(level)
    turned = set(table.lines if table else ())
    level = with_mathematics([line for line in level if line not in turned], pixels)
    notes += [_FORMULAS] * any(line.text.startswith(FORMULA) for line in level)
    layout = arrange_around(table, level) if table else (arranger or without_panes)(level)
    lines = [
        TextLine(
            text=line.text,
            confidence=line.confidence,
            source=line.source,
            box=Box(*pixel_box(line.quad)),
            place=place,
            pane_index=pane,
            turns=table.turns if table and line in turned else 0,
        )
        for line, place, pane in layout.lines
    ]
    unread, unfinished = ([*map(pixel_box, quads)] for quads in (found.unread, found.unfinished))
    return PageText(
        lines=lines, panes=layout.panes, uncertainties=notes, unread=unread, unfinished=unfinished
    )


def _with_turned_table(
    found: OcrResult, pixels: Pixels, detail: Detail, languages: list[str], checkpoint: Checkpoint
) -> tuple[OcrResult, TurnedTable | None]:
    """Read a turned table again, upright, and return it apart from the other lines."""
    if found.unfinished or not (table := find_turned_table(found.lines)):
        return found, None
    others = [line for line in found.lines if line not in table.lines]
    unread = [quad for quad in found.unread if covered(bounds(quad), table.box) < 0.5]
    table = read_upright(
        table, pixels, lambda patch: read_pixels(patch, detail, languages, checkpoint).lines
    )
    return replace(found, lines=others, unread=unread), table


def _omissions(found: OcrResult, engine: Engine, scale: float) -> list[str]:
    notes = []
    if count := len(found.unread):
        cause = "too small or too blurred. Ask for a region to look closer."
        if found.has_unread_script:
            cause = (
                "in a script that the built-in OCR lacks (such as Korean, Arabic or Vietnamese)."
                f" For those, {tesseract.INSTALL_ADVICE}"
                f"{', and set FOVEAL_OCR=auto' if engine != 'auto' else ''}."
            )
        notes.append(
            f"{count} {'piece of text was' if count == 1 else 'pieces of text were'} unreadable and"
            f" left out: {cause}"
        )
    if any(OTHER in line.text for line in found.lines):
        notes.append(f"{OTHER} stands for a symbol or a word that could not be read.")
    if scale < 0.6:
        notes.append(
            f"Text was searched for at {scale:.0%} of full size, so very small print may be"
            " missing. Ask for a region to look closer."
        )
    return notes


def _read_with_tesseract(pixels: Pixels) -> list[OcrLine]:
    # It makes twice as many mistakes on screen-sized text that is not enlarged.
    factor = (
        2 if pixels.shape[0] * pixels.shape[1] < 4_000_000 and max(pixels.shape) < 16_000 else 1
    )
    image = Image.fromarray(pixels).convert("L")
    image = image.resize((image.width * factor, image.height * factor), Image.Resampling.BICUBIC)
    installed = sorted(tesseract.installed_languages(), key=lambda name: name != "eng")
    words = tesseract.read_page(image, "+".join(installed[:4]) or "eng")
    lines = []
    for _, group in itertools.groupby(words, key=lambda word: word.line):
        line = list(group)
        quad = corners(enclosing(word.box for word in line)) / np.float32(factor)
        sure = min(word.score for word in line) > 0.8
        lines.append(
            OcrLine(" ".join(word.text for word in line), quad, "medium" if sure else "low")
        )
    return lines
