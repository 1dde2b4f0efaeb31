"""A model's word on state, held against what was measured."""

import pytest

from foveal.schema.page_reading import Frame, PageReading
from foveal.schema.vlm_response import Quote, VlmResponse
from foveal.vlm.verification import verify_response
from tests.render.screens import control, screen, words

SCREEN = screen(
    [
        words("Sound", 30, 0),
        control("toggle", "Sound", 0, 0, checked=False),
        words("Admin", 0, 1, marks={"selected": True}),
        words("3 FAILED, 9 passed", 0, 2, marks={"red": "FAILED"}),
        words("was 30", 0, 3, marks={"struck": "30"}),
        control("button", "Save", 0, 4, disabled=True, fill="#0d6efd"),
        control("tab", "New tab", 0, 5, checked=False),
        control("checkbox", "Faint", 0, 6, checked=True, confidence="medium"),
        control("checkbox", "Mail", 0, 7, checked=True),
        control("checkbox", "Mail", 0, 8, checked=False),
        words("Items", 0, 9),
    ]
)


def verified(answer="", states=()):
    frame = Frame(width=1000, height=1000, area=(0, 0, 1000, 1000), picture_size=(1000, 1000))
    reading = PageReading(**dict(frame), observations=SCREEN.observations, uncertainties=[])
    listed = [Quote(line=line, text=state) for line, state in states]
    response = VlmResponse(answer=answer, states=listed)
    return verify_response(response, SCREEN.observations, SCREEN.images, [reading])


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("Sound is off.", "confirmed"),
        ("The Sound switch is turned on.", "contradicted"),
        ("Sound is not checked.", "confirmed"),
        ("Sound is disabled.", "confirmed"),
        ("Sound is enabled.", "unchecked"),
        ("Admin is highlighted in the sidebar.", "confirmed"),
        ("Admin is not selected.", "contradicted"),
        ("Items is selected.", "unchecked"),
        ("FAILED is red.", "confirmed"),
        ("FAILED is green.", "contradicted"),
        ("FAILED is orange.", "unchecked"),
        ("30 is crossed out.", "confirmed"),
        ("The Save button is greyed out.", "confirmed"),
        ("Save is enabled.", "contradicted"),
        ("Save is blue.", "confirmed"),
        ("New tab is selected.", "contradicted"),
        ("Faint is unchecked.", "unchecked"),
        ("Mail is unchecked.", "confirmed"),
        ("If Sound is on, it rings.", None),
        ("Sound is on the left.", None),
        ("Surround Sound is on.", None),
    ],
)
def test_a_state_in_the_answer_is_checked(answer, status):
    states = [claim.status for claim in verified(answer).claims if " is " in claim.text]
    assert states == ([status] if status else [])


def test_a_wrong_state_is_corrected_once():
    checked = verified('"Sound" is on.', [(2, "checked")])
    assert checked.answer == '"Sound" is on [measured: Sound is unchecked].'
    assert len(checked.notes) == 1


def test_listed_states_are_checked_by_their_number():
    listed = [(1, "checked"), (9, "unchecked"), (10, "unchecked"), (3, "shiny"), (99, "red")]
    assert [(claim.text, claim.status) for claim in verified(states=listed).claims] == [
        ("Sound is checked", "contradicted"),
        ("Mail is unchecked", "contradicted"),
        ("Mail is unchecked", "confirmed"),
    ]
