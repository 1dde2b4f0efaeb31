"""Sequence, class and ER diagrams are drawn from known data and read back."""

import random

import pytest

import foveal
from foveal.schema.base import Box, Link, Note
from tests.extract.diagram_drawing import NAMES, THEMES, Drawing, analysed, zoomed

MESSAGES = ["sign in", "find user", "a row", "check", "send mail", "done", "retry"]


def lifelines(drawing, count, dashed=False):
    xs = [90 + 190 * at for at in range(count)]
    for name, x in zip(NAMES, xs, strict=False):
        drawing.line([(x, 66), (x, drawing.size[1] - 15)], dashed)
        drawing.node(name, x, 40)
    return xs


def random_sequence(seed):
    rng = random.Random(seed)
    drawing = Drawing((820, 520), rng.choice(THEMES), rng.choice(["filled", "open"]))
    xs, sent = lifelines(drawing, 4, dashed=rng.random() < 0.5), []
    for row, words in enumerate(rng.sample(MESSAGES, 6)):
        source, target, y = rng.randrange(4), rng.randrange(4), 115 + 64 * row
        x, dashed = xs[source], source != target and rng.random() < 0.3
        if source == target:
            drawing.arrow((x, y), (x + 42, y), (x + 42, y + 18), (x, y + 18))
        else:
            drawing.arrow((x, y), (xs[target], y), dashed=dashed)
        drawing.write(words, x + (60 if target >= source else -60), y - 13)
        sent.append(((NAMES[source], NAMES[target], words), dashed))
    return drawing, sent


@pytest.mark.parametrize("seed", range(8))
def test_messages_come_in_time_order(seed):
    drawing, sent = random_sequence(seed)
    diagram = drawing.diagram(asked=seed % 2 == 0)
    assert (diagram.diagram_type, diagram.nodes) == ("sequence", tuple(NAMES[:4]))
    assert (
        list(zip(diagram.edges, (bool(one.dashed) for one in diagram.links), strict=True)) == sent
    )


def test_a_sequence_is_found_in_a_dark_page_with_real_ocr():
    drawing, sent = random_sequence(3)
    page = Drawing((1200, 640), THEMES[2])
    page.write("The calls that signing in makes", 150, 40)
    image = page.image
    image.paste(drawing.image, (340, 80))
    (diagram,) = analysed(image, "auto")
    assert [edge[:2] for edge in diagram.edges] == [edge[:2] for edge, _ in sent]


def test_a_frame_is_no_message_and_its_condition_is_a_note():
    drawing = Drawing((460, 330))
    left, right = lifelines(drawing, 2)
    for y, words, way in ((110, "ask", (left, right)), (230, "answer", (right, left))):
        drawing.arrow(*((x, y) for x in way))
        drawing.write(words, 185, y - 13)
    drawing.frame("[if known]", 40, 140, 350, 270)
    diagram = drawing.diagram()
    assert diagram.edges == (("Orders", "Billing", "ask"), ("Billing", "Orders", "answer"))
    assert diagram.notes == (Note(text="[if known]", node="Billing", before=1),)


def test_columns_with_rules_under_their_names_are_no_sequence():
    drawing = Drawing((660, 330))
    xs = lifelines(drawing, 3)
    for y in range(110, 300, 45):
        drawing.line([(xs[0], y), (xs[-1], y)])
    assert not drawing.read(asked=False).elements


def class_box(drawing, name, left, top, *members):
    drawing.box(left, top, left + 220, top + 42 + 22 * len(members))
    drawing.line([(left, top + 32), (left + 220, top + 32)])
    drawing.write(name, left + 110, top + 16)
    for row, member in enumerate(members):
        drawing.write(member, left + 50, top + 48 + 22 * row)


@pytest.mark.parametrize("asked", [True, False])
def test_classes_have_members_and_kinds_of_link(asked):
    drawing = Drawing((700, 360), head="hollow")
    class_box(drawing, "Account", 30, 20, "id : int", "close()")
    class_box(drawing, "Savings", 30, 250, "rate : int")
    class_box(drawing, "Entry", 450, 20, "sum : int", "undo()")
    class_box(drawing, "Audit", 450, 250, "run()")
    drawing.arrow((140, 250), (140, 107))
    drawing.head = "open"
    drawing.arrow((560, 250), (560, 107), dashed=True)
    drawing.line([(250, 70), (450, 70)])
    drawing.pen.polygon(zoomed([(250, 70), (259, 64), (268, 70), (259, 76)]), drawing.ink)
    drawing.write("0..*", 428, 56)
    diagram = drawing.diagram(asked)
    assert diagram.diagram_type == "class"
    assert diagram.nodes == ("Account", "Entry", "Savings", "Audit")
    assert diagram.members[:2] == (("id : int", "close()"), ("sum : int", "undo()"))
    assert dict(zip(diagram.edges, diagram.links, strict=True)) == {
        ("Account", "Entry"): Link(start="diamond", end_label="0..*"),
        ("Savings", "Account"): Link(end="triangle"),
        ("Audit", "Entry"): Link(end="arrow", dashed=True),
    }


def test_a_relationship_leads_from_the_one_to_the_many():
    drawing = Drawing((520, 120))
    drawing.node("Line", 80, 60)
    drawing.node("Order", 440, 60)
    drawing.line([(138, 60), (382, 60)])
    drawing.line([(138, 53), (152, 60), (138, 67)])
    for x in (155, 368, 373):
        drawing.line([(x, 53), (x, 67)])
    diagram = drawing.diagram()
    assert (diagram.diagram_type, diagram.edges) == ("er", (("Order", "Line"),))
    assert diagram.links == (Link(start="one", end="one_or_more"),)


def test_a_table_is_named_by_a_heading_in_the_colour_of_its_outline():
    drawing = Drawing((620, 150))
    for left, name, rows in ((20, "orders", ("id", "user_id")), (380, "users", ("id", "email"))):
        drawing.box(left, 20, left + 220, 110)
        drawing.pen.rectangle(zoomed([(left, 20), (left + 220, 50)]), drawing.ink)
        ink, drawing.ink = drawing.ink, drawing.paper
        drawing.write(name, left + 40, 35)
        drawing.ink = ink
        for row, words in enumerate(rows):
            drawing.write(words, left + 40, 66 + 28 * row)
    drawing.arrow((240, 94), (310, 94), (310, 66), (380, 66))
    diagram = drawing.diagram()
    assert diagram.edges == (("orders", "users"),)
    assert diagram.members == (("id", "user_id"), ("id", "email"))


def test_messages_end_at_an_activation_bar_and_a_divider_is_none():
    drawing = Drawing((560, 340))
    left, middle, right = lifelines(drawing, 3, dashed=True)
    drawing.box(middle - 7, 80, middle + 7, 300)
    drawing.line([(10, 200), (550, 200)])
    ways = (left, middle - 7), (middle + 7, right), (middle - 7, left)
    for y, words, way in zip((110, 160, 270), MESSAGES, ways, strict=False):
        drawing.arrow(*((x, y) for x in way))
        drawing.write(words, sum(way) / 2, y - 13)
    assert drawing.diagram(asked=False).edges == (
        ("Orders", "Billing", "sign in"),
        ("Billing", "Search", "find user"),
        ("Billing", "Orders", "a row"),
    )


def test_classes_whose_arrows_all_end_at_one_box_are_found_unasked():
    drawing = Drawing((820, 520), head="hollow")
    for left, name in ((20, "Card"), (300, "Cheque"), (580, "Voucher")):
        class_box(drawing, name, left, 20, *(f"{name[0].lower()}{n} : int" for n in range(7)))
        drawing.arrow((left + 110, 216), (340 + left / 4, 400))
    class_box(drawing, "Payment", 300, 401, "pay()")
    diagram = drawing.diagram(asked=False)
    assert set(diagram.edges) == {(name, "Payment") for name in ("Card", "Cheque", "Voucher")}


def test_the_context_says_where_nodes_lie_and_which_are_coloured():
    drawing = Drawing((520, 300))
    drawing.fill = drawing.paper
    first, second = drawing.node("Orders", 110, 66), drawing.node("Billing", 400, 52)
    drawing.fill = "#f4a0a0"
    last = drawing.node("Refunds", 250, 230)
    drawing.arrow(first, last)
    drawing.arrow(second, last)
    context = foveal.analyze(drawing.image).to_context()
    assert 'from the top: "Orders", "Billing" / "Refunds" (light red)\n' in context


def test_a_dashed_message_within_the_box_of_its_label():
    drawing = Drawing((460, 230))
    left, right = lifelines(drawing, 2)
    drawing.arrow((right, 130), (left, 130), dashed=True)
    drawing.write("the rows that were found", 190, 117)
    drawing.texts[-1] = drawing.texts[-1].model_copy(update={"box": Box(104, 107, 278, 137)})
    assert drawing.diagram().edges == (("Billing", "Orders", "the rows that were found"),)


def test_a_participant_that_a_message_creates():
    drawing = Drawing((660, 400))
    left, middle = lifelines(drawing, 2)
    drawing.line([(470, 176), (470, 385)])
    drawing.arrow((left, 100), (middle, 100))
    drawing.arrow((middle, 150), drawing.node("Search", 470, 150))
    drawing.arrow((470, 260), (left, 260))
    edges = (("Orders", "Billing"), ("Billing", "Search"), ("Search", "Orders"))
    assert drawing.diagram().edges == edges
