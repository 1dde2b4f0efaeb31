"""The ways in which slides and architecture drawings differ from generated flowcharts."""

import pytest
from PIL import Image

from foveal.schema.elements import TextLine
from tests.extract.diagram_drawing import NAMES, THEMES, ZOOM, Drawing, zoomed

CHAIN = (("Orders", "Billing"), ("Billing", "Search"))


def row_of_three(size=(760, 180)):
    drawing = Drawing(size)
    return drawing, [drawing.node(name, 80 + 300 * at, 90) for at, name in enumerate(NAMES[:3])]


def around_middle(drawing, left, right, y=90):
    """Join a node on each side to whatever stands between `left` and `right`."""
    drawing.arrow(drawing.node("Orders", 75, y), (left - 1, y))
    drawing.arrow((right + 1, y), drawing.node("Search", drawing.size[0] - 75, y))
    return drawing.diagram()


def test_arrows_that_stop_well_short_of_their_nodes_are_read_unasked():
    drawing, _ = row_of_three()
    drawing.arrow((175, 90), (285, 90))
    drawing.arrow((475, 90), (585, 90))
    assert drawing.diagram(asked=False).edges == CHAIN


@pytest.mark.parametrize("fill", ["#4472c4", "white"])
def test_block_arrows(fill):
    drawing, _ = row_of_three()
    half = [(0, 9), (130, 9), (130, 20)]
    outline = [*half, (160, 0), *((x, -y) for x, y in reversed(half))]
    for left in (150, 450):
        corners = [(left + x, 90 + y) for x, y in outline]
        drawing.pen.polygon(zoomed(corners), fill, "#4472c4", ZOOM)
    assert drawing.diagram().edges == CHAIN


def test_a_head_far_larger_than_the_text_gives_the_direction():
    drawing, _ = row_of_three()
    drawing.pen.line(zoomed([(320, 90), (142, 90)]), drawing.ink, 4 * ZOOM)
    drawing.pen.line(zoomed([(166, 68), (142, 90), (166, 112)]), drawing.ink, 4 * ZOOM, "curve")
    diagram = drawing.diagram()
    assert (diagram.edges, diagram.undirected_edges) == ((("Billing", "Orders"),), None)


def test_dashes_that_ocr_took_for_text_do_not_set_the_scale():
    drawing, nodes = row_of_three()
    drawing.arrow(*nodes[:2], dashed=True)
    drawing.arrow(*nodes[1:], dashed=True)
    for x in (150, 200, 250, 450, 500):
        box = (x, 87, x + 45, 93)
        drawing.texts.append(TextLine(text="----", confidence="high", source="ocr", box=box))
    assert drawing.diagram(asked=False).edges == CHAIN


def test_a_gradient_is_one_node_and_no_record():
    drawing = Drawing((620, 180))
    ramp = Image.linear_gradient("L").resize((120 * ZOOM, 70 * ZOOM))
    shades = (Image.new("RGB", ramp.size, shade) for shade in ("#7aa5e0", "#e8f0ff"))
    drawing.canvas.paste(Image.composite(*shades, ramp), (250 * ZOOM, 55 * ZOOM))
    drawing.line([(250, 55), (370, 55), (370, 125), (250, 125), (250, 55)])
    drawing.write("Billing", 310, 80)
    drawing.write("Worker", 310, 100)
    diagram = around_middle(drawing, 250, 370)
    assert diagram.edges == (("Orders", "Billing Worker"), ("Billing Worker", "Search"))


def test_a_node_far_larger_than_its_text():
    drawing = Drawing((800, 440))
    drawing.box(220, 20, 580, 420)
    drawing.write("Billing", 400, 220)
    assert around_middle(drawing, 220, 580, 220).edges == CHAIN


def test_a_frame_with_only_a_title_is_a_node():
    drawing = Drawing((800, 320))
    drawing.frame("Billing", 220, 20, 580, 300, dashed=True)
    drawing.line([(300, 150), (340, 110), (380, 190), (420, 150)])
    diagram = around_middle(drawing, 220, 580, 160)
    assert (diagram.edges, diagram.groups) == (CHAIN, None)


def test_a_tag_on_a_corner_is_part_of_its_node():
    drawing = Drawing((660, 180))
    drawing.box(250, 50, 380, 110)
    drawing.write("Billing", 315, 75)
    drawing.box(335, 97, 420, 131)
    drawing.write("api", 378, 114)
    diagram = around_middle(drawing, 250, 380, 75)
    assert (diagram.nodes, diagram.edges) == (tuple(NAMES[:3]), CHAIN)


def tile(drawing):
    drawing.pen.rectangle(zoomed([(275, 55), (345, 125)]), "#e07020")


def dotted_ring(drawing):
    for start in range(0, 360, 10):
        drawing.pen.arc(zoomed([(275, 55), (345, 125)]), start, start + 6, drawing.ink, 4)
    drawing.pen.ellipse(zoomed([(296, 76), (324, 104)]), "#326ce5")


@pytest.mark.parametrize("caption_y", [43, 137])
@pytest.mark.parametrize("icon", [tile, dotted_ring])
def test_a_caption_over_or_under_its_icon(icon, caption_y):
    drawing = Drawing((620, 180))
    icon(drawing)
    drawing.write("Billing", 310, caption_y)
    assert around_middle(drawing, 273, 347).edges == CHAIN


def test_a_stick_figure_with_a_line_from_its_head():
    drawing = Drawing((300, 330))
    drawing.pen.ellipse(zoomed([(136, 180), (164, 208)]), None, drawing.ink, 4)
    drawing.line([(150, 208), (150, 255), (122, 290)])
    drawing.line([(150, 255), (178, 290)])
    drawing.line([(122, 220), (178, 220)])
    drawing.write("Worker", 150, 302)
    drawing.arrow((150, 180), drawing.node("Orders", 150, 45))
    assert drawing.diagram().edges == (("Worker", "Orders"),)


@pytest.mark.parametrize(("start_y", "end_x"), [(40, 329), (140, 323)])
def test_an_arrow_to_a_group_may_slant_or_stop_short(start_y, end_x):
    drawing = Drawing((620, 260))
    drawing.frame("Cloud", 330, 20, 600, 240)
    drawing.arrow(drawing.node("Billing", 465, 85), drawing.node("Search", 465, 195))
    drawing.arrow(drawing.node("Orders", 150, start_y), (end_x, 140))
    assert set(drawing.diagram().edges) == {("Billing", "Search"), ("Orders", "Cloud")}


def test_a_tight_box_with_a_thick_outline_in_large_print():
    drawing = Drawing((260, 60))
    for name, x in (("Orders", 45), ("Billing", 210)):
        drawing.pen.rectangle(zoomed([(x - 29, 16), (x + 29, 44)]), None, drawing.ink, 2 * ZOOM)
        drawing.write(name, x, 30)
    drawing.arrow((74, 30), (180, 30))
    drawing.size = (260 * 5, 60 * 5)
    drawing.texts = [
        TextLine(text=one.text, confidence="high", source="ocr", box=[5 * at for at in one.box])
        for one in drawing.texts
    ]
    assert drawing.diagram().edges == CHAIN[:1]


@pytest.mark.parametrize(("theme", "rule"), [(THEMES[0], "#d8d8d8"), (THEMES[2], "#33373d")])
def test_the_grid_of_an_editor_is_no_line(theme, rule):
    drawing = Drawing((760, 520), theme)
    for at in range(10, 760, 40):
        drawing.pen.rectangle((at * ZOOM, 0, at * ZOOM + 2, 520 * ZOOM), rule)
        drawing.pen.rectangle((0, at * ZOOM, 760 * ZOOM, at * ZOOM + 2), rule)
    nodes = [drawing.node(name, 80 + 300 * at, 190) for at, name in enumerate(NAMES[:3])]
    drawing.node("Cache", 380, 60)
    drawing.arrow(*nodes[:2])
    drawing.arrow(*nodes[1:])
    assert drawing.diagram().edges == CHAIN


def test_a_line_to_nothing_does_not_turn_off_where_it_crosses_an_arrow():
    drawing = Drawing((760, 360))
    nodes = [drawing.node(name, 80 + 300 * at, 150) for at, name in enumerate(NAMES[:3])]
    drawing.arrow(*nodes[:2])
    drawing.arrow(*nodes[1:])
    drawing.arrow(drawing.node("Cache", 230, 310), (230, 20), heads=0)
    assert drawing.diagram().edges == CHAIN


def test_a_frame_around_captioned_icons_is_no_node():
    drawing = Drawing((560, 330))
    drawing.box(250, 20, 370, 310)
    for name, y in (("Billing", 70), ("Search", 230)):
        drawing.pen.rectangle(zoomed([(285, y - 25), (335, y + 25)]), "#e07020")
        drawing.write(name, 310, y + 38)
    drawing.arrow(drawing.node("Orders", 75, 70), (284, 70))
    drawing.arrow((336, 230), drawing.node("Cache", 490, 230))
    edges = [edge for diagram in drawing.read().elements for edge in diagram.edges]
    assert edges == [("Orders", "Billing"), ("Search", "Cache")]


def test_the_space_between_two_arrows_is_no_node():
    drawing = Drawing((420, 180))
    for name, x in (("Orders", 90), ("Billing", 300)):
        drawing.pen.rectangle(zoomed([(x - 35, 45), (x + 35, 115)]), "#e07020")
        drawing.write(name, x, 128)
    drawing.arrow((125, 62), (265, 62))
    drawing.arrow((265, 98), (125, 98))
    drawing.write("reply", 195, 84)
    edges = {edge[:2] for edge in drawing.diagram().edges}
    assert edges == {("Orders", "Billing"), ("Billing", "Orders")}


def test_an_arrow_passes_through_the_tab_of_a_package():
    drawing = Drawing((420, 300))
    drawing.line([(20, 150), (400, 150), (400, 280), (20, 280), (20, 122), (150, 122), (158, 150)])
    drawing.write("Ledger and Store", 85, 136)
    drawing.arrow(drawing.node("Orders", 100, 45), drawing.node("Billing", 100, 220))
    drawing.arrow((100, 220), drawing.node("Search", 320, 220))
    assert tuple(edge[:2] for edge in drawing.diagram().edges) == CHAIN


def test_upright_dashes_that_ocr_took_for_letters_name_no_participant():
    drawing = Drawing((460, 230))
    for name, x in (("Orders", 90), ("Billing", 280)):
        drawing.line([(x, 50), (x, 215)], dashed=True)
        drawing.write(name, x, 40)
        drawing.texts.append(TextLine(text="T", confidence="high", box=(x - 2, 52, x + 3, 62)))
    drawing.arrow((90, 130), (280, 130))
    assert drawing.diagram().edges == CHAIN[:1]
