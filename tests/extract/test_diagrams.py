"""Graphs are drawn from known data and read back."""

import math
import random
from itertools import combinations, pairwise, product

import pytest
from PIL import Image, ImageDraw

import foveal
from foveal.extract.diagrams import extract_diagrams, path_search
from foveal.images.picture import Picture
from foveal.ocr.reread import Rereader
from foveal.page.scene import Scene
from foveal.schema.elements import TextLine
from tests.drawing import SANS, font

NAMES = ["Orders", "Billing", "Search", "Mailer", "Ledger", "Gateway", "Worker", "Cache", "Store"]
THEMES = [("white", "#222", "white"), ("#fafafa", "#447", "#ececff"), ("#0d1117", "#ccd", "#234")]
ZOOM = 3
HALF_WIDTH, HALF_HEIGHT = 58, 26


class Drawing:
    """Draws large and shrinks, for soft edges. It notes its texts, so that OCR can be left out."""

    def __init__(self, size, theme=THEMES[0], head="filled"):
        self.size, self.head = size, head
        self.paper, self.ink, self.fill = theme
        self.canvas = Image.new("RGB", (size[0] * ZOOM, size[1] * ZOOM), self.paper)
        self.pen = ImageDraw.Draw(self.canvas)
        self.texts, self.outlines = [], {}

    def write(self, text, x, y, backed=False):
        face = font(SANS, 14 * ZOOM)
        half = face.getlength(text) / ZOOM / 2 + 2
        box = (round(x - half), round(y - 10), round(x + half), round(y + 10))
        if backed:
            self.pen.rectangle([side * ZOOM for side in box], self.paper)
        self.pen.text((x * ZOOM, y * ZOOM), text, self.ink, face, "mm")
        line = TextLine(text=text, confidence="high", source="ocr", box=box)
        self.texts.append(line)

    def node(self, text, x, y, shape="box", fill=None):
        """Every shape is a superellipse. One with a `fill` of its own has no outline."""
        power, swell = {"box": (40, 1), "rounded": (5, 1), "oval": (2, 1), "diamond": (1, 1.3)}[
            shape
        ]

        def rim(angle):
            cos, sin = math.cos(angle), math.sin(angle)
            norm = abs(cos / HALF_WIDTH) ** power + abs(sin / HALF_HEIGHT) ** power
            radius = swell / norm ** (1 / power)
            return x + radius * cos, y + radius * sin

        outline = [rim(math.radians(degrees)) for degrees in range(361)]
        self.pen.polygon(zoomed(outline), fill or self.fill)
        if not fill:
            self.line(outline)
        self.outlines[x, y] = rim
        lines = text.split("\n")
        for row, line in enumerate(lines):
            self.write(line, x, y + 18 * (row - (len(lines) - 1) / 2))
        return x, y

    def line(self, points, dashed=False):
        if not dashed:
            self.pen.line(zoomed(points), self.ink, ZOOM + 1, "curve")
            return
        dots = [
            between(a, b, step / math.dist(a, b))
            for a, b in pairwise(points)
            for step in range(round(math.dist(a, b)))
        ]
        for start in range(0, len(dots), 11):
            self.line(dots[start : start + 7])

    def arrow(self, *points, heads=1, dashed=False):
        """From the centre of one node, by way of some bends, to the centre of another."""
        points = [self.port(*points[:2]), *points[1:-1], self.port(*points[:-3:-1])]
        self.line(points, dashed)
        for tip, before in [points[:-3:-1], points[:2]][:heads]:
            angle = math.atan2(before[1] - tip[1], before[0] - tip[0])
            left, right = (
                (tip[0] + 12 * math.cos(angle + turn), tip[1] + 12 * math.sin(angle + turn))
                for turn in (-0.4, 0.4)
            )
            if self.head != "open":
                inside = self.ink if self.head == "filled" else self.paper
                self.pen.polygon(zoomed([left, tip, right]), inside)
                self.line([left, right])
            self.line([left, tip, right])

    def port(self, centre, towards):
        if centre not in self.outlines:
            return centre
        return self.outlines[centre](math.atan2(towards[1] - centre[1], towards[0] - centre[0]))

    def frame(self, title, left, top, right, bottom, dashed=False):
        self.line([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], dashed)
        self.write(title, (left + right) / 2, top + 15)

    @property
    def image(self):
        return self.canvas.resize(self.size, Image.Resampling.BOX)

    def read(self, asked=True):
        return extract_diagrams(Scene(Picture(self.image), self.texts, Rereader("none")), asked)

    def diagram(self, asked=True):
        (diagram,) = self.read(asked).elements
        return diagram


def zoomed(points):
    return [(x * ZOOM, y * ZOOM) for x, y in points]


def between(a, b, share):
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])


def analysed(image, mode):
    return [s for s in foveal.analyze(image, mode=mode).observations if s.kind == "diagram"]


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
