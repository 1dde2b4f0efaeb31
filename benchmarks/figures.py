"""The benchmark's chart and diagram."""

import io
from itertools import pairwise

from matplotlib.figure import Figure
from PIL import Image, ImageDraw

from tests.drawing import SANS, font


def bar_chart() -> Image.Image:
    figure = Figure(figsize=(8, 5))
    axes = figure.subplots()
    axes.grouped_bar(
        {"Parcels": [420, 515, 380, 610, 555], "Letters": [310, 290, 345, 220, 260]},
        tick_labels=["North", "South", "East", "West", "Central"],
    )
    axes.set(title="Deliveries by region", ylabel="Deliveries")
    axes.legend()
    figure.savefig(saved := io.BytesIO(), format="png")
    return Image.open(saved).convert("RGB")


def flowchart() -> Image.Image:
    image = Image.new("RGB", (720, 620), "white")
    pen, face = ImageDraw.Draw(image), font(SANS, 16)
    steps = ["Take order", "Check stock", "Charge card", "Pack parcel", "Send receipt"]
    tops = range(30, 600, 120)
    for top, step in zip(tops, steps, strict=True):
        pen.rounded_rectangle((60, top, 260, top + 50), 8, "#dae8fc", "#333333", 2)
        pen.text((160, top + 25), step, "black", face, anchor="mm")
    for above, below in pairwise(tops):
        pen.line((160, above + 50, 160, below - 10), "#333333", 2)
        pen.polygon([(160, below), (154, below - 13), (166, below - 13)], "#333333")
    pen.rounded_rectangle((460, 150, 660, 200), 8, "#f8cecc", "#333333", 2)
    pen.text((560, 175), "Cancel order", "black", face, anchor="mm")
    pen.line((260, 175, 450, 175), "#333333", 2)
    pen.polygon([(460, 175), (447, 169), (447, 181)], "#333333")
    pen.text((355, 158), "sold out", "black", face, anchor="mm")
    return image
