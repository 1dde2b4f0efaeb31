"""Draws a page's labels on its image, to check them by eye."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from corpus import fonts, labels, npm


def draw(path: Path) -> Image.Image:
    """The image with its boxes, beside a blank page on which the labelled text is set."""
    page = labels.load(path)
    with Image.open(path.with_name(page.image)) as image:
        sheet = Image.new("RGB", (page.width * 2, page.height), "white")
        sheet.paste(image)
    pen = ImageDraw.Draw(sheet)
    zoom = page.scale * page.resize
    (fallback,) = npm.install(fonts.FALLBACK).values()
    face = fallback / "ttf" / "DejaVuSansCondensed.ttf"
    small = ImageFont.truetype(face, 9 * zoom)

    def outline(box: labels.Box, colour: str, note: str = "") -> None:
        x1, y1, x2, y2 = box
        pen.rectangle(box, outline=colour, width=round(zoom))
        if note:
            pen.rectangle((x1 + page.width, y1, x2 + page.width, y2), outline=colour)
            pen.text((x1 + page.width, y1), note, colour, small, anchor="ld" if y1 > 12 else "la")

    for pane in page.panes:
        outline(pane.box, "#3b82f6", f"{pane.role} {pane.title or ''}")
    for table in page.tables:
        outline(table.box, "#0891b2", f"table {len(table.rows)}x{len(table.rows[0])}")
    for chart in page.charts:
        outline(chart.box, "#0891b2", f"{chart.type} chart, {len(chart.series)} series")
    for diagram in page.diagrams:
        outline(diagram.box, "#0891b2", f"{len(diagram.nodes)} nodes, {len(diagram.edges)} edges")
    for control in page.controls:
        states = " on" * bool(control.checked) + " disabled" * control.disabled
        value = f"={control.value}" if control.value else ""
        outline(control.box, "#ef4444", f"{control.role}{states}:{control.label}{value}")
    for icon in page.icons:
        outline(icon.box, "#d946ef")
        pen.text((icon.box[0] + page.width, icon.box[3]), icon.name, "#d946ef", small, anchor="lm")
    for line in page.lines:
        outline(line.box, "#f59e0b" if line.clipped else "#22c55e")
        text = line.text + "".join(f" [{mark.mark}]" for mark in line.marks)
        font = ImageFont.truetype(face, max(line.style.size * 0.9, 1))
        colour = "grey" if line.dimmed else "black"
        pen.text((line.box[0] + page.width, line.box[1]), text, colour, font)
    return sheet
