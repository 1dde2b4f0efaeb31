"""Graphs are drawn from known data and read back."""

import io
import math
import random
from itertools import combinations, pairwise, product

import pytest
from matplotlib.figure import Figure
from PIL import Image

import foveal
from foveal.extract.diagrams import extract_diagrams, path_search
from foveal.images.picture import Picture
from foveal.ocr.reread import Rereader
from foveal.page.scene import Scene
from foveal.schema.elements import TextLine
from tests.extract.diagram_drawing import NAMES, THEMES, Drawing, analysed, zoomed


def random_graph(seed):
    """Nodes near the points of a grid, joined to their neighbours. Diagonals may cross."""
    rng = random.Random(seed)
    drawing = Drawing((720, 480), rng.choice(THEMES), rng.choice(["filled", "hollow", "open"]))
    places = {}
    for index, name in enumerate(rng.sample(NAMES, 9)):
        x, y = 110 + 250 * (index % 3) + rng.randint(-15, 15), 60 + 180 * (index // 3)
        shape = rng.choice(["box", "rounded", "oval", "diamond"])
        places[name] = drawing.node(name, x, y + rng.randint(-10, 10), shape)
    cells = {name: divmod(index, 3) for index, name in enumerate(places)}
    near = [(a, b) for a, b in combinations(cells, 2) if math.dist(cells[a], cells[b]) < 2]
    edges = set()
    for pair in rng.sample(near, 11):
        source, target = rng.sample(pair, 2)
        heads = rng.choice([1, 1, 1, 1, 2])
        drawing.arrow(places[source], places[target], heads=heads, dashed=rng.random() < 0.25)
        edges |= set([(source, target), (target, source)][:heads])
    return drawing, edges


@pytest.mark.parametrize("seed", range(12))
def test_a_random_graph_is_read_back(seed):
    drawing, edges = random_graph(seed)
    reading = drawing.read(asked=seed % 2 == 0)
    (diagram,) = reading.elements
    assert set(diagram.edges) <= edges
    # A second head that lies half on an outline may be missed, but never silently.
    for source, target in edges - set(diagram.edges):
        doubt = f'The arrow from "{target}" to "{source}" may also point back.'
        assert doubt in reading.uncertainties
    assert diagram.undirected_edges is None


def test_a_jpeg_in_a_page_is_read_without_being_asked(tmp_path):
    drawing, edges = random_graph(100)
    page = Drawing((1000, 700), (drawing.paper, drawing.ink, drawing.fill))
    page.write("The services talk to each other as shown below", 300, 30)
    page.node("Download", 900, 650)
    image = page.image
    image.paste(drawing.image, (60, 90))
    image.save(tmp_path / "page.jpg", quality=80)
    (diagram,) = analysed(tmp_path / "page.jpg", "auto")
    assert set(diagram.edges) == edges
    assert "Download" not in diagram.nodes


def test_nodes_named_by_one_letter():
    drawing = Drawing((560, 100))
    a, b, c = (drawing.node(name, 80 + 200 * at, 50, "oval") for at, name in enumerate("ABE"))
    drawing.arrow(a, b)
    drawing.arrow(c, b)
    (diagram,) = analysed(drawing.image, "diagram")
    assert diagram.edges == (("A", "B"), ("E", "B"))


def test_labels_beside_and_on_lines_and_a_caption():
    drawing = Drawing((480, 330))
    drawing.write("Figure 2: Checkout", 240, 295)
    paid, retry = drawing.node("Paid?", 100, 60, "diamond"), drawing.node("Try\nagain", 390, 60)
    ship = drawing.node("Ship", 100, 230, fill="#dae8fc")
    drawing.arrow(paid, ship)
    drawing.write("yes", 120, 145)
    drawing.arrow(paid, retry)
    drawing.write("declined", 250, 60, backed=True)
    diagram = drawing.diagram()
    assert diagram.edges == (("Paid?", "Try again", "declined"), ("Paid?", "Ship", "yes"))
    assert (diagram.text, diagram.confidence) == ("Figure 2: Checkout", "high")


def test_a_trunk_that_forks_leads_to_every_branch():
    drawing = Drawing((600, 260))
    root = drawing.node("Gateway", 300, 45)
    for x, name in zip((100, 300, 500), NAMES, strict=False):
        drawing.arrow(root, (300, 125), (x + 0.01, 125), drawing.node(name, x, 210))
    assert drawing.diagram().edges == tuple(("Gateway", name) for name in NAMES[:3])


def test_curves_loops_and_repeated_names():
    drawing = Drawing((520, 260))
    first, second = drawing.node("Worker", 130, 130), drawing.node("Worker", 430, 130)
    arc = [(280 + 150 * math.cos(t / 10), 130 + 100 * math.sin(t / 10)) for t in range(4, 28)]
    drawing.arrow(second, *arc, first)
    drawing.arrow(first, (100, 60), (130, 45), (160, 60), first)
    assert drawing.diagram().edges == (("Worker", "Worker"), ("Worker (2)", "Worker"))


def test_groups_nest():
    drawing = Drawing((760, 260))
    drawing.frame("Cloud", 210, 20, 740, 240)
    drawing.frame("Private", 490, 60, 710, 210, dashed=True)
    a, b, c = (drawing.node(name, 90 + 255 * at, 140) for at, name in enumerate(NAMES[:3]))
    drawing.arrow(a, b)
    drawing.arrow(b, c, dashed=True)
    diagram = drawing.diagram()
    assert diagram.edges == (("Orders", "Billing"), ("Billing", "Search"))
    groups = [(group.label, group.nodes, group.parent) for group in diagram.groups]
    assert groups == [("Cloud", ("Billing",), None), ("Private", ("Search",), 0)]


def test_a_line_without_a_head_and_one_that_leads_nowhere_are_owned_up_to():
    drawing = Drawing((460, 240))
    a, b = drawing.node("Orders", 90, 50), drawing.node("Billing", 360, 50)
    drawing.arrow(a, b, heads=0)
    drawing.arrow(b, (360, 200))
    reading = drawing.read()
    (diagram,) = reading.elements
    assert (diagram.edges, diagram.undirected_edges) == ((("Orders", "Billing"),), (0,))
    assert diagram.confidence == "low"
    assert '"Billing" could not be followed' in reading.uncertainties[0]


def test_tables_and_buttons_are_no_diagram():
    drawing = Drawing((520, 330))
    for step in range(4):
        drawing.line([(20, 20 + 50 * step), (470, 20 + 50 * step)])
        drawing.line([(20 + 150 * step, 20), (20 + 150 * step, 170)])
    for index, name in enumerate(NAMES):
        drawing.write(name, 95 + 150 * (index % 3), 45 + 50 * (index // 3))
    drawing.node("Save", 100, 260, "rounded")
    drawing.node("Cancel", 240, 260, "rounded")
    unasked, asked = drawing.read(asked=False), drawing.read()
    assert not (unasked.elements or unasked.uncertainties or asked.elements)
    assert asked.uncertainties[0].startswith("No diagram could be measured")


def test_unasked_no_path_is_searched_for_through_dense_ink(monkeypatch):
    drawing = Drawing((700, 330))
    for x, y in product(range(480, 660, 7), range(110, 210, 7)):
        drawing.line([(x, y), (x + 3, y + 3)])
    drawing.node(NAMES[0], 570, 160)
    first, second, third = (drawing.node(NAMES[3 + n], 120, 50 + 115 * n) for n in range(3))
    drawing.arrow(first, second)
    drawing.arrow(second, third)
    searched, search = set(), path_search._search

    def spy(strokes, start, entries):
        searched.add(start.node)
        return search(strokes, start, entries)

    monkeypatch.setattr(path_search, "_search", spy)
    assert drawing.diagram(asked=False).edges == tuple(pairwise(NAMES[3:6]))
    assert len(searched) == 3


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (200, 200)])
def test_noise_is_no_diagram(size):
    noise = Image.frombytes("RGB", size, random.Random(1).randbytes(3 * size[0] * size[1]))
    text = TextLine(text="x", confidence="low", source="ocr", box=(0, 0, *size))
    for asked in (True, False):
        assert not extract_diagrams(
            Scene(Picture(noise), [text, text], Rereader("none")), asked
        ).elements


def test_a_label_in_a_box_is_no_node():
    drawing = Drawing((520, 120))
    drawing.arrow(drawing.node("Orders", 80, 60), drawing.node("Billing", 440, 60))
    drawing.box(230, 47, 290, 73)
    drawing.write("events", 260, 60)
    diagram = drawing.diagram()
    assert (diagram.nodes, diagram.edges) == (
        ("Orders", "Billing"),
        (("Orders", "Billing", "events"),),
    )


def test_branches_that_curve_apart_are_not_joined_to_each_other():
    drawing = Drawing((480, 380))
    drawing.node("Gateway", 400, 190)
    for name, side in (("Orders", -1), ("Billing", 1)):
        arc = [
            (342 - 200 * math.sin(t / 10), 190 + side * 80 * (1 - math.cos(t / 10)))
            for t in range(16)
        ]
        drawing.arrow(*arc, drawing.node(name, 142, 190 + side * 140))
    assert drawing.diagram().edges == (("Gateway", "Orders"), ("Gateway", "Billing"))


@pytest.mark.parametrize("asked", [True, False])
def test_icons_with_captions_are_nodes_and_arrows_may_stop_short_of_them(asked):
    drawing = Drawing((640, 180))
    for at, name in enumerate(NAMES[:3]):
        x = 80 + 240 * at
        drawing.pen.rounded_rectangle([3 * (x - 30), 120, 3 * (x + 30), 300], 24, "#e07020")
        drawing.pen.ellipse([3 * (x - 14), 168, 3 * (x + 14), 252], outline="white", width=8)
        drawing.write(name, x, 116)
    drawing.arrow((120, 70), (276, 70))
    drawing.arrow((520, 70), (364, 70))
    assert drawing.diagram(asked).edges == (("Orders", "Billing"), ("Search", "Billing"))


def test_an_arrow_may_end_at_a_group():
    drawing = Drawing((620, 260))
    drawing.frame("Cloud", 330, 20, 600, 240)
    drawing.arrow(drawing.node("Billing", 465, 85), drawing.node("Search", 465, 195))
    drawing.arrow(drawing.node("Orders", 90, 140), (329, 140))
    assert drawing.diagram().edges == (("Billing", "Search"), ("Orders", "Cloud"))


def test_a_diagram_whose_lines_are_mostly_lost_gives_no_edges():
    drawing = Drawing((760, 260))
    nodes = [drawing.node(name, 90 + 195 * at, 50) for at, name in enumerate(NAMES[:4])]
    drawing.arrow(*nodes[:2])
    for x, y in nodes:
        drawing.arrow((x, y), (x, 230))
    reading = drawing.read()
    (diagram,) = reading.elements
    assert (diagram.edges, diagram.confidence) == ((), "low")
    assert "arrows were not read" in reading.uncertainties[0]


def three_in_a_row(draw_middle):
    """The middle node spans x 250 to 370 and y 45 to 105."""
    drawing = Drawing((620, 170))
    draw_middle(drawing)
    drawing.write("Billing", 310, 75)
    drawing.arrow(drawing.node("Orders", 75, 75), (249, 75))
    drawing.arrow((371, 75), drawing.node("Search", 545, 75))
    return drawing


def dashed_outline(drawing):
    drawing.line([(250, 45), (370, 45), (370, 105), (250, 105), (250, 45)], dashed=True)


def hatched(drawing):
    for x in range(250, 430, 6):
        ends = [(min(x, 370), 45 + max(x - 370, 0)), (max(x - 60, 250), 45 + min(x - 250, 60))]
        drawing.pen.line(zoomed(ends), "#4c6ef5", 2)
    drawing.line([(250, 45), (370, 45), (370, 105), (250, 105), (250, 45)])


def sketched(drawing):
    for side in (
        [(252, 46), (310, 44), (368, 46)],
        [(370, 48), (371, 104)],
        [(367, 105), (310, 107), (253, 104)],
        [(250, 102), (249, 47)],
    ):
        drawing.line(side)


def shadowed(drawing):
    drawing.pen.rectangle(zoomed([(256, 51), (376, 111)]), "#999")
    drawing.box(250, 45, 370, 105)


@pytest.mark.parametrize("asked", [True, False])
@pytest.mark.parametrize("look", [dashed_outline, hatched, sketched, shadowed])
def test_a_node_is_found_whatever_its_outline_and_fill(look, asked):
    diagram = three_in_a_row(look).diagram(asked)
    assert diagram.edges == (("Orders", "Billing"), ("Billing", "Search"))


def test_bare_text_with_an_arrow_is_a_node():
    drawing = Drawing((600, 120))
    drawing.write("raw files", 90, 60)
    first = drawing.node("Worker", 280, 60)
    drawing.arrow((128, 60), first)
    drawing.arrow(first, drawing.node("Store", 510, 60))
    assert drawing.diagram().edges == (("raw files", "Worker"), ("Worker", "Store"))


def test_no_arrow_is_followed_through_a_picture_without_a_caption():
    drawing = Drawing((620, 280))
    first, last = drawing.node("Orders", 75, 60), drawing.node("Billing", 545, 60)
    drawing.arrow(first, last)
    drawing.pen.rectangle(zoomed([(285, 35), (335, 85)]), "white")
    for x, y in product(range(285, 335, 10), range(35, 85, 10)):
        drawing.pen.rectangle(zoomed([(x, y), (x + 8, y + 8)]), drawing.ink)
    below = drawing.node("Search", 310, 220)
    drawing.arrow(first, below)
    drawing.arrow(below, last)
    assert set(drawing.diagram().edges) == {("Orders", "Search"), ("Search", "Billing")}


def test_a_name_that_ocr_boxed_with_its_outline_is_read_again():
    drawing = Drawing((440, 120))
    drawing.arrow(drawing.node("Orders", 80, 60), drawing.node("Billing", 350, 60, "oval"))
    misread = TextLine(text="(Biliing", confidence="low", source="ocr", box=(288, 49, 376, 71))
    scene = Scene(Picture(drawing.image), [drawing.texts[0], misread], Rereader())
    (diagram,) = extract_diagrams(scene, asked=True).elements
    assert diagram.edges == (("Orders", "Billing"),)


def test_a_line_that_winds_around_a_shape_has_no_end_outside_the_picture():
    figure = Figure(figsize=(5, 3.2))
    axes = figure.subplots()
    axes.bar(["North", "South", "East"], [12, 30, 21])
    axes.set_title("Sales by region")
    figure.savefig(saved := io.BytesIO(), format="svg")
    assert "Diagrams were not read" not in foveal.analyze(saved.getvalue()).to_context()
