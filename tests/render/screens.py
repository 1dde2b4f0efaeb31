"""Evidence of a 1000x1000 screen made to order, on which pixels and norm-1000 are the same."""

from foveal.schema.base import Mark, Place
from foveal.schema.evidence import Observation, Pane
from tests.render.samples import image, result

ROW = 20


def at(kind, text, x, row, width=80, height=1, pane=None, **fields):
    box = x, row * ROW, x + width, (row + height) * ROW - 4
    usual = {"confidence": "high", "source": "pixels", "image_id": "img_1", "pane_id": pane}
    return Observation(kind=kind, text=text, box=box, pixel_box=box, **usual | fields)


def words(text, x, row, pane=None, marks=None, **fields):
    """`marks` maps each mark to the words that it covers, or to True for all of them."""
    given = [Mark(mark=k, text=text if v is True else v) for k, v in (marks or {}).items()]
    place = Place(block=int(pane[1:]) if pane else 0, row=row)
    usual = {"source": "ocr", "place": place, "marks": tuple(given) or None}
    return at("text", text, x, row, pane=pane, **usual | fields)


def control(role, text, x, row, width=16, **fields):
    click = x + width // 2, row * ROW + 8
    return at("control", text, x, row, width, role=role, click=click, **fields)


def grid(rows, top=1, pane=None, marks=None):
    """A table with the text of its cells. `marks` are by row and column."""
    cells = [
        words(cell, 100 * (across + 1), top + down, pane, (marks or {}).get((down, across)))
        for down, row in enumerate(rows)
        for across, cell in enumerate(row)
        if cell
    ]
    return [*cells, at("table", "", 70, top, 100 * len(rows[0]) + 50, len(rows), pane, rows=rows)]


def pane(name, role, box=(0, 0, 1000, 1000), **fields):
    return Pane(id=name, image_id="img_1", role=role, box=box, pixel_box=box, **fields)


def screen(observations, panes=None, **fields):
    return result(observations, images=[image(width=1000, height=1000)], panes=panes, **fields)


def outline(context):
    """The lines of the outline, with a figure's heading cut to its kind and title."""
    lines = context.splitlines()
    start = next(n for n, line in enumerate(lines) if line.startswith("visible_text:"))
    body = [one for one in lines[start + 1 : -1] if not one.startswith(("uncertainty", "omitted"))]
    figures = ("table:", "chart:", "diagram:")
    return [line.split(" | ")[0] if line.startswith(figures) else line for line in body]
