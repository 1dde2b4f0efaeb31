"""The real Hermes, in a scratch home and against a provider that rejects images."""

import json
import re

import psutil
import pytest
import yaml

from tests.downloads import pypi_program
from tests.plugins.desk import (
    FOVEAL,
    MAIN_KEY,
    TEXT,
    VISION_KEY,
    calls,
    furnished,
    holds_nothing_private,
    seed_environment,
    with_package_index,
)
from tests.provider import DONE
from tests.repository import commit_working_tree
from tests.scripted import SEEN

pytestmark = [pytest.mark.heavy, pytest.mark.hosts]


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    return commit_working_tree(tmp_path_factory.mktemp("repository")).as_uri()


@pytest.fixture
def desk(home, git_url):
    with furnished(home, pypi_program("hermes-agent==0.19.0", "hermes")) as desk:
        model = {"provider": "custom", "default": "text-model", "context_length": 128000}
        model |= {"base_url": f"{desk.provider.url}/v1", "api_key": MAIN_KEY}
        security = {"tirith_enabled": False, "allow_lazy_installs": False}
        desk.write(".hermes/config.yaml", {"model": model, "security": security})
        desk.run("hermes", "plugins", "install", git_url, "--enable")
        yield desk
        logs = [path.read_text() for path in (home / ".hermes" / "logs").glob("*.log")]
        assert logs and all(map(holds_nothing_private, logs))


def foveal_processes(desk):
    return [
        one
        for one in psutil.Process().children(recursive=True)
        if one.cmdline()[-1:] == ["mcp"] and one.environ().get("HOME") == str(desk.home)
    ]


def test_hermes_sets_foveal_up_and_keeps_it_warm(desk):
    seed_environment(desk.home / ".hermes" / "plugins" / "foveal")
    output = desk.run("hermes", "foveal", "config", variables=with_package_index(desk.variables))
    assert "Setting up" in output and "backend" in output
    running = []

    def look_closer(sent):
        running.append(foveal_processes(desk))
        images = [re.search(r"sha256:[0-9a-f]{8,}", sent)[0]]
        arguments = {"images": images, "region": [0, 0, 1000, 990], "mode": "ocr"}
        return {"name": "vision_inspect", "arguments": arguments}

    def after_a_crash(_):
        running.append(foveal_processes(desk))
        running[-1][0].kill()
        running[-1][0].wait()
        return {"name": "vision_translate", "arguments": {"image_path": str(desk.shot)}}

    desk.script(
        calls("vision_translate", image_path="shot.png", question="What failed?"),
        look_closer,
        after_a_crash,
        calls("vision_translate", image_path="absent.png"),
    )
    assert DONE in desk.run("hermes", "chat", "-Q", "-q", "Look", "-t", "vision_translation")

    *readings, failure = desk.tool_results
    assert [TEXT in reading for reading in readings] == [True] * 3, readings
    assert "image_not_found" in json.loads(failure)["error"]
    assert running[0] == running[1] and len(running[0]) == 1
    tools = {one["function"]["name"]: one["function"] for one in desk.turns[0].body["tools"]}
    fields = tools["vision_translate"]["parameters"]["properties"]
    assert list(fields) == ["image_path", "question", "max_objects"]


def test_hermes_attachments_are_read_with_its_own_vision_model(desk):
    (desk.home / "bin" / "foveal").symlink_to(FOVEAL)
    config = yaml.safe_load((desk.home / ".hermes" / "config.yaml").read_text())
    vision = {"base_url": desk.vision.url, "api_key": VISION_KEY, "model": "sees"}
    desk.write(".hermes/config.yaml", {**config, "auxiliary": {"vision": vision}})

    desk.script(calls("vision_inspect", images=["shot.png"], instruction="Did it work?"))
    assert DONE in desk.run("hermes", "chat", "-Q", "-q", "What is this?", "--image", desk.shot)

    assert TEXT in desk.turns[0].data.decode()
    assert SEEN["answer"] in desk.tool_results[0]
    asked = desk.vision.calls[-1]
    assert "Did it work?" in asked.prompt and asked.body["model"] == "sees"
    assert asked.headers["authorization"] == f"Bearer {VISION_KEY}"
    assert not (desk.home / ".hermes" / "plugins" / "foveal" / ".venv").exists()
