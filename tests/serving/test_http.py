import base64
import io
import json

import jsonschema
import pytest
from PIL import Image

import foveal
from tests.bridges.program import write_pdf
from tests.drawing import draw_text
from tests.serving.running import ANALYZE
from tests.website import eventually, png


def test_a_real_reading_comes_in_every_format_and_is_found_again_by_its_hash(real_server):
    eventually(lambda: real_server.http.get("/ready").status_code == 200)
    draw_text("Deploy failed on server 42").save(real_server.root / "deploy.png")
    evidence = real_server.analyze("deploy.png", instruction="What failed?").json()
    assert evidence["schemaVersion"] == "intelligenteyes.vision.v1"
    assert evidence["observations"][0]["text"] == "Deploy failed on server 42"
    again = f"sha256:{evidence['images'][0]['sha256'][:8]}"
    assert real_server.analyze(again, form="text").text == "Deploy failed on server 42"
    whole = real_server.analyze(again, form="all").json()
    assert whole["context"] == real_server.analyze(again, form="context").text
    assert whole["evidence"]["cache"]["hit"]
    assert "Deploy" not in real_server.log


def test_every_kind_of_reference_gives_what_python_gives(mock_server, site):
    expected = foveal.Foveal(foveal.load_settings(backend="mock")).analyze(png()).to_dict()
    digits, data = expected["images"][0]["sha256"], base64.b64encode(png()).decode()
    for reference in (
        "shot.png",
        (mock_server.root / "shot.png").as_uri(),
        f"data:image/png;base64,{data}",
        f"{site.url}/a.png",
        {"type": "base64", "data": data},
        {"type": "attachment", "id": digits},
        {"type": "resource", "uri": f"foveal://image/{digits}"},
    ):
        assert mock_server.analyze(reference).json() == expected
    assert mock_server.upload(png()).json() == expected


def test_a_form_takes_files_references_and_every_field(mock_server):
    files = [("file", ("a.png", png(30, 30))), ("images", (None, "shot.png"))]
    fields = {"instruction": "¿Qué?", "mode": "ui", "region": "[0, 0, 500.5, 1000]", "model": ""}
    evidence = mock_server.http.post(ANALYZE, files=files, data=fields).json()
    assert [image["width"] for image in evidence["images"]] == [30, 64]
    assert evidence["task"] == {
        "instruction": "¿Qué?",
        "mode": "ui",
        "detail": "auto",
        "region": [0, 0, 500.5, 1000],
    }


def test_a_page_of_an_upload_can_be_chosen_and_drawn(mock_server, tmp_path):
    pdf = write_pdf(tmp_path / "a.pdf", "one", "two\nlines", "three").read_bytes()
    images = mock_server.upload(pdf, pages=["2", "3"]).json()["images"]
    assert [image["page"] for image in images] == [2, 3]
    drawn = mock_server.http.get(f"/v1/images/{images[0]['sha256']}?page=2")
    assert Image.open(io.BytesIO(drawn.content)).size == (images[0]["width"], images[0]["height"])
    assert mock_server.http.get(f"/v1/images/{images[0]['sha256']}?page=9").status_code == 400


@pytest.mark.parametrize(
    ("body", "status", "code", "words"),
    [
        ("{", 400, "usage", "not JSON"),
        ("[" * 100_000, 400, "usage", "not JSON"),
        ("[]", 400, "usage", '"images"'),
        ({"images": []}, 400, "usage", "No image"),
        ({"images": [7]}, 400, "usage", "cannot be given as int"),
        ({"images": ["shot.png"], "mode": "x"}, 400, "usage", "Invalid mode"),
        ({"images": ["shot.png"], "prompt": "x"}, 400, "usage", "no field prompt"),
        ({"images": ["shot.png"], "region": [5, 5, 1, 1]}, 400, "usage", "x1 < x2"),
        ({"images": ["gone\ud800.png"]}, 404, "image_not_found", "no file"),
        ({"images": ["sha256:00000000"]}, 404, "image_not_found", "no image"),
        ({"images": ["data:;base64,AAAA"]}, 422, "invalid_image", "format"),
        ({"images": ["shot.png"] * 33}, 413, "limit_exceeded", "32"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_request_names_its_fault(mock_server, body, status, code, words):
    reply = mock_server.http.post(
        ANALYZE, content=body if isinstance(body, str) else json.dumps(body)
    )
    assert (reply.status_code, reply.json()["error"]["code"]) == (status, code)
    assert words in reply.json()["error"]["message"]


def test_the_framework_fails_in_the_same_shape(mock_server):
    broken = {"Content-Type": "multipart/form-data; boundary=x"}
    for reply, status in (
        (mock_server.http.get("/nowhere"), 404),
        (mock_server.http.get(ANALYZE), 405),
        (mock_server.analyze("shot.png", form="yaml"), 400),
        (mock_server.http.post(ANALYZE, content=b"nonsense", headers=broken), 400),
    ):
        assert (reply.status_code, reply.json()["error"]["code"]) == (status, "usage")


@pytest.mark.parametrize("path", [ANALYZE, "/mcp"])
def test_a_body_without_end_is_refused(mock_server, path):
    chunks = (b" " * 2**20 for _ in range(100))
    reply = mock_server.http.post(
        path, content=chunks, headers={"Content-Type": "application/json"}
    )
    assert reply.status_code == 413
    assert mock_server.analyze("shot.png").status_code == 200


def test_openapi_describes_what_is_really_sent(mock_server):
    document = mock_server.http.get("/openapi.json").json()

    def check(value, name):
        jsonschema.validate(value, {**document, "$ref": f"#/components/schemas/{name}"})

    fields = document["components"]["schemas"]["Request"]["properties"]
    assert list(fields) == list(foveal.Request.model_fields)
    assert {ANALYZE, "/health", "/ready", "/metrics"} <= document["paths"].keys()
    check({"images": ["a.png", {"type": "url", "url": "b"}], "region": [0, 0, 1, 1]}, "Request")
    check(mock_server.analyze("shot.png", form="all").json(), "Analysis")
    check(mock_server.analyze("gone.png").json(), "Failure")
    with pytest.raises(jsonschema.ValidationError):
        check({"images": []}, "Request")


def test_metrics_count_outcomes(mock_server):
    def counts():
        outcomes = ("ok", "image_not_found")
        return [mock_server.metric("foveal_requests_total", outcome=one) for one in outcomes]

    ok, missing = counts()
    for name in ("shot.png", "shot.png", "gone.png"):
        mock_server.analyze(name)
    assert counts() == [ok + 2, missing + 1]
    assert mock_server.metric("foveal_request_seconds_count") == ok + 2
