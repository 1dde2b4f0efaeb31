"""SmolVLM-256M is too weak to judge answers. These prove the wire formats, and failing closed."""

import json

import pytest

from foveal import Foveal, UnavailableError, load_settings
from tests.bridges.program import foveal
from tests.vlm import servers
from tests.vlm.pages import NOTICE

pytestmark = pytest.mark.heavy
SERVERS = {"llamacpp": servers.llama_server, "ollama": servers.ollama}


@pytest.fixture(scope="module", params=list(SERVERS))
def server(request, tmp_path_factory):
    with SERVERS[request.param](tmp_path_factory.mktemp("server")) as url:
        yield request.param, url


def reader(server, tokens=None, extra=None):
    """Seeded, and with a low cap, since a model this small may never stop by itself."""
    backend, url = server
    steady = {"temperature": 0, "seed": 1}
    if backend == "ollama":
        body = {"options": {**steady, "num_predict": tokens, "num_thread": 1}}
    else:
        body = {**steady, "max_tokens": tokens}
    values = {"backend": backend, "base_url": url, "ocr": "none", "body": body | (extra or {})}
    return Foveal(load_settings(**values, timeout=900))


def test_the_model_is_found_and_answers_in_the_schema(server):
    result = reader(server, 160).analyze(NOTICE)
    assert result.backend.model.startswith("smol") and "The model says: " in result.summary
    assert result.usage.calls == 1  # So the server refused no field.
    assert result.usage.input_tokens > 64 and result.usage.output_tokens > 0
    measured = [seen for seen in result.observations if seen.source != "vlm"]
    assert [seen.text for seen in measured] == ["Order 4711 failed"]
    assert reader(server, 160).analyze(NOTICE).cache.hit


def test_nonsense_fails_closed(server):
    free = {"format": None} if server[0] == "ollama" else {"response_format": {"type": "text"}}
    with pytest.raises(UnavailableError) as caught:
        reader(server, 8, free).analyze(NOTICE)
    partial = caught.value.partial
    assert (caught.value.reason, partial.usage.calls) == ("vlm_invalid_output", 3)
    assert partial.answer is None and partial.to_text() == "Order 4711 failed"


def test_doctor_says_which_models_can_see(server):
    report = foveal("doctor", "--json", FOVEAL_LOCAL_SERVERS=server[1], FOVEAL_OCR="none").stdout
    found = next(one["detail"] for one in json.loads(report) if one["name"] == "local models")
    assert found.startswith(f"{server[0]} is at {server[1]}. Models that can see: smol")
    assert "blind" not in found


def test_the_servers_own_errors_are_understood(server):
    if server[0] == "ollama":
        cases = [({"model": "blind"}, "cannot_see"), ({"model": "absent"}, "retired_model")]
    else:
        cases = [({"instruction": "Why is it so? " * 1000}, "too_large")]
    for fields, cause in cases:
        with pytest.raises(UnavailableError) as caught:
            reader(server, 8).analyze(NOTICE, **fields)
        assert caught.value.cause == cause
        assert cause == "too_large" or "Models that can see: smol" in str(caught.value)
