"""Test images, drawn with the DejaVu fonts that matplotlib ships."""

from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
MONO, SANS, SERIF = "DejaVuSansMono.ttf", "DejaVuSans.ttf", "DejaVuSerif.ttf"


def font(name, size):
    return ImageFont.truetype(FONTS / name, size, layout_engine=ImageFont.Layout.BASIC)


def draw_text(text, face=SANS, size=20, ink="black", paper="white", margin=16, spacing=1.45):
    """The lines of `text` on an image that just holds them."""
    lines, typeface, step = text.split("\n"), font(face, size), round(size * spacing)
    width = max(round(typeface.getlength(line)) for line in lines) + 2 * margin
    image = Image.new("RGB", (width, step * len(lines) + 2 * margin), paper)
    pen = ImageDraw.Draw(image)
    for row, line in enumerate(lines):
        pen.text((margin, margin + row * step), line, font=typeface, fill=ink)
    return image


def draw_terminal(text, size=14, **options):
    return draw_text(text, MONO, size, **{"ink": "#d4d4d4", "paper": "#1e1e1e", **options})


def draw_chinese(lines, size=20):
    """Needs Noto Sans CJK, so it is for tests marked `heavy`."""
    font = ImageFont.truetype("NotoSansCJK-Regular.ttc", size, index=2)
    width = round(max(map(font.getlength, lines))) + 2 * size
    image = Image.new("RGB", (width, (len(lines) + 1) * 2 * size), "white")
    for row, line in enumerate(lines):
        ImageDraw.Draw(image).text((size, size + 2 * size * row), line, "black", font)
    return image
