"""The routes behind the page, without a browser."""

import hashlib
import io
import json

from PIL import Image

from foveal.bridges.http.field_names import with_field_names
from tests.website import png


def updates(served, data, **fields):
    reply = served.http.post("/page-api/analyze", files={"images": data}, data=fields)
    return [json.loads(line) for line in reply.text.splitlines()]


def test_the_settings_come_first_and_the_result_last(mock_server):
    first, last = updates(mock_server, png(), instruction="What failed?", pages="")
    assert first["settings"]["service"] is None
    public = mock_server.upload(png(), form="all", instruction="What failed?").json()
    assert last["result"]["context"] == public["context"]
    assert last["result"]["lines"] == [
        {"imageId": "img_1", "text": "mock text", "isDoubtful": True}
    ]


def test_a_failure_is_the_last_line(mock_server):
    assert "not in an image format" in updates(mock_server, b"words")[-1]["problem"]


def test_a_picture_is_drawn_from_the_upload_that_has_its_hash(mock_server):
    wanted, other = png(33, 21), png(35, 23)
    place = {"sha256": hashlib.sha256(wanted).hexdigest(), "page": 1}

    def draw(*files):
        uploads = [("images", data) for data in files]
        return mock_server.http.post("/page-api/picture", params=place, files=uploads)

    assert Image.open(io.BytesIO(draw(other, wanted).content)).size == (33, 21)
    assert draw(other).status_code == 404


def test_a_variable_is_named_only_where_no_field_can_change_it(monkeypatch):
    monkeypatch.setenv("FOVEAL_MODEL", "seer")
    advice = "Check FOVEAL_BASE_URL, FOVEAL_MODEL and FOVEAL_TIMEOUT."
    assert with_field_names(advice) == "Check the URL field, FOVEAL_MODEL and FOVEAL_TIMEOUT."
