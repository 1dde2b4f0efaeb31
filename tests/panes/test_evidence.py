"""Panes in the evidence: their ids and boxes, their storage, and their faults."""

import pytest

import foveal
from foveal.images import raster
from foveal.page.membership import without_panes_inside
from foveal.schema.base import Box
from foveal.schema.elements import PagePane
from tests.panes.screens import MENU, admin_page
from tests.pdfs import make_pdf, show


@pytest.fixture(scope="module")
def shot(tmp_path_factory):
    admin_page().image.save(path := tmp_path_factory.mktemp("panes") / "shot.png")
    return path


def texts(result, pane):
    return [s.text for s in result.observations if s.kind == "text" and s.pane_id == pane.id]


def test_each_image_has_its_own_panes_and_their_ids_run_on(shot):
    result = foveal.analyze([shot, shot], mode="ocr")
    assert [pane.id for pane in result.panes] == [f"pane_{n}" for n in range(1, 9)]
    assert [pane.image_id for pane in result.panes] == ["img_1"] * 4 + ["img_2"] * 4
    assert texts(result, result.panes[1]) == texts(result, result.panes[5]) == MENU
    assert result.to_dict()["observations"][0]["paneId"] == "pane_1"


def test_a_control_and_a_table_name_their_panes(tmp_path):
    screen = admin_page()
    screen.pen.rounded_rectangle((566, 180, 666, 212), 5, "#1f5fbf")
    screen.write(592, 188, "Restore", ink="white")
    screen.pen.rounded_rectangle((200, 250, 870, 530), 8, "white", "#cccccc")
    screen.write(216, 264, "Stock", 19)
    rows = ["Item Place Count", "Bolts Shelf 120", "Nuts Drawer 45", "Rivets Attic 310"]
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells.split()):
            x, y = 230 + 200 * column, 320 + 40 * row
            screen.pen.rectangle((x, y, x + 200, y + 40), outline="gray")
            screen.write(x + 12, y + 11, cell)
    screen.image.save(tmp_path / "shot.png")
    for mode, kind, title in (("ui", "button", "Storage"), ("auto", "table", "Stock")):
        result = foveal.analyze(tmp_path / "shot.png", mode=mode)
        titles = {pane.id: pane.title for pane in result.panes}
        held = [s for s in result.observations if kind in (s.kind, s.role)]
        assert [titles[s.pane_id] for s in held] == [title]


def test_a_region_gives_panes_boxed_in_the_whole_image(shot):
    result = foveal.analyze(shot, mode="ocr", region=[200, 100, 1000, 500])
    billing, storage = result.panes
    assert (billing.title, storage.title) == ("Billing", "Storage")
    assert storage.pixel_box == pytest.approx((550, 70, 870, 220), abs=3)
    assert storage.box == pytest.approx((611, 125, 967, 393), abs=6)


def test_the_cards_of_a_pdf_page_are_panes():
    cards = [
        show(title, x + 12, 690, before=f"{x} 620 220 100 re S ") + " " + show(body, x + 12, 650)
        for x, title, body in ((60, "Billing", "Renews in May"), (320, "Storage", "Archive is off"))
    ]
    result = foveal.analyze(make_pdf(show("A plain page"), " ".join(cards)), mode="ocr")
    assert [(pane.image_id, texts(result, pane)) for pane in result.panes] == [
        ("img_2", ["Billing", "Renews in May"]),
        ("img_2", ["Storage", "Archive is off"]),
    ]


def test_a_fault_costs_only_the_panes_and_is_not_stored(shot, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("foveal.page.panes.build_tree", lambda *_: [][0])
        broken = foveal.analyze(shot, mode="ocr")
    whole = foveal.analyze(shot, mode="ocr")
    assert broken.panes is None and len(whole.panes) == 4
    assert sorted(s.text for s in broken.observations) == sorted(s.text for s in whole.observations)
    assert any(note.startswith("Panes were not found") for note in broken.uncertainties)

    monkeypatch.setattr(raster.Raster, "view", lambda *_: pytest.fail("Pixels were read again."))
    assert foveal.analyze(shot, mode="ocr").panes == whole.panes


def test_the_nodes_of_a_diagram_are_no_panes_but_the_card_around_it_is():
    panes = [
        PagePane(role="card", box=Box(0, 0, 500, 400)),
        PagePane(role="card", box=Box(40, 40, 140, 100), parent=0),
        PagePane(role="sidebar", box=Box(520, 0, 700, 400)),
        PagePane(role="card", box=Box(530, 10, 690, 90), parent=2),
    ]
    kept, indexes = without_panes_inside(panes, [Box(20, 20, 480, 380)])
    assert [(pane.role, pane.parent) for pane in kept] == [
        ("card", None),
        ("sidebar", None),
        ("card", 1),
    ]
    assert [indexes[index] for index in range(4)] == [0, 0, 1, 2]
