"""The Agent Skill, and how `foveal setup` installs it."""

import json
import re

import jsonschema
import pytest
import yaml

from foveal.bridges.hosts import skill
from foveal.bridges.mcp.tools import list_tools
from tests.hosts.test_setup import setup

SHIPPED = skill.SOURCE.read_text(encoding="utf-8")
CLAUDE = ".claude/skills/foveal-read-images/SKILL.md"


def test_the_skill_follows_the_format_and_its_calls_are_valid():
    front = yaml.safe_load(SHIPPED.split("---\n")[1])
    assert front["name"] == skill.SOURCE.parent.name and 0 < len(front["description"]) <= 1024
    calls = [json.loads(one) for one in re.findall(r"```json\n(.*?)```", SHIPPED, re.DOTALL)]
    assert {call.get("mode") for call in calls} == {None, "locate", "compare", "design"}
    for call in calls:
        jsonschema.validate(call, list_tools()[0].input_schema)


@pytest.mark.parametrize(
    ("host", "variable", "folder"),
    [
        ("claude", None, ".claude"),
        ("claude", "CLAUDE_CONFIG_DIR", "moved"),
        ("codex", "CODEX_HOME", ".agents"),
        ("opencode", None, ".config/opencode"),
        ("hermes", None, ".hermes"),
        ("hermes", "HERMES_HOME", "moved"),
    ],
)
def test_it_goes_where_the_host_takes_skills_and_can_be_undone(
    home, monkeypatch, host, variable, folder
):
    if variable:
        monkeypatch.setenv(variable, str(home / "moved"))
    path = home / folder / "skills" / "foveal-read-images" / "SKILL.md"
    assert f"+ the skill {path}" in setup(host, "--dry-run").output and not path.exists()
    setup(host)
    assert path.read_text(encoding="utf-8").startswith(SHIPPED)
    assert "Nothing changed" in setup(host).output
    setup(host, "--undo")
    assert not path.parent.exists()


def test_an_older_skill_is_updated_though_the_entry_is_current(home, monkeypatch):
    older = home / "older" / "foveal-read-images" / "SKILL.md"
    older.parent.mkdir(parents=True)
    older.write_text("Older.\n")
    with monkeypatch.context() as patch:
        patch.setattr(skill, "SOURCE", older)
        setup("claude")
    assert (home / CLAUDE).read_text().startswith("Older.")
    assert "+ command" not in setup("claude").output
    assert (home / CLAUDE).read_text(encoding="utf-8").startswith(SHIPPED)


@pytest.mark.parametrize("flags", [[], ["--undo"]])
def test_an_edited_skill_is_left_alone(home, flags):
    setup("claude")
    edited = (home / CLAUDE).read_bytes().replace(b"## Locate", b"## Find")
    (home / CLAUDE).write_bytes(edited)
    assert "left alone" in setup("claude", *flags).output
    assert (home / CLAUDE).read_bytes() == edited


def test_a_folder_that_cannot_be_made_is_named(home):
    (home / ".claude").write_text("")
    done = setup("claude")
    assert done.exit_code == 1 and f"{home / CLAUDE} cannot be written" in done.output
