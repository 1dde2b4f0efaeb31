"""`foveal setup`, in the scratch home that every test has."""

import json

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from foveal.bridges.cli import _foveal
from foveal.bridges.hosts.editing import jsonc, toml, yaml

COMMENTED_JSON = """\
// Mine.
{
  "unknown": "a // b /* c */", /* Kept. */
  "%s": { // Servers.
    // The other one.
    "other": {"command": "x", "env": {"KEY": "secret"}},
  },
}
"""
TOML = """\
# Mine.
unknown = 1

[mcp_servers.other] # The other one.
command = "x"
env = {KEY = "secret"}

# Last.
[tui]
theme = 'dark'
"""
YAML = """\
# Mine.
unknown:   [1,  2]
mcp_servers:  # Servers.
    # The other one.
    other:
        env: {KEY: secret}
# Last.
"""
HOSTS = {
    "claude": (".claude.json", jsonc, "mcpServers", COMMENTED_JSON % "mcpServers"),
    "codex": (".codex/config.toml", toml, "mcp_servers", TOML),
    "opencode": (".config/opencode/opencode.jsonc", jsonc, "mcp", COMMENTED_JSON % "mcp"),
    "hermes": (".hermes/config.yaml", yaml, "mcp_servers", YAML),
}
every_host = pytest.mark.parametrize("host", HOSTS)


def setup(*arguments):
    return CliRunner().invoke(_foveal, ["setup", *arguments], catch_exceptions=False)


def write(home, host, text):
    path = home / HOSTS[host][0]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def files(home):
    """All but the skill, which has tests of its own."""
    found = (path for path in home.rglob("*") if path.is_file() and path.name != "SKILL.md")
    return {path: path.read_bytes() for path in found}


@every_host
@pytest.mark.parametrize("windows", [False, True])
def test_only_our_entry_changes_once_and_can_be_undone(home, host, windows):
    _, syntax, section, text = HOSTS[host]
    text = "\ufeff" + text.replace("\n", "\r\n") if windows else text
    path = write(home, host, text)
    assert "+ command" in setup(host, "--dry-run").output
    assert files(home) == {path: text.encode()}

    shown = setup(host).output
    assert "+ command" in shown and "secret" not in shown
    edited = path.read_bytes().decode()
    lines = iter(edited.splitlines(keepends=True))
    assert all(line in lines for line in text.splitlines(keepends=True))
    assert edited.count("\r\n") == (edited.count("\n") if windows else 0)
    after = syntax.parse(edited.lstrip("\ufeff"))
    assert "'foveal', 'mcp'" in repr(after[section].pop("foveal"))
    assert after == syntax.parse(text.lstrip("\ufeff"))
    once = files(home)
    assert sorted(once.values()) == sorted([text.encode(), edited.encode()])

    assert "Nothing changed" in setup(host).output and files(home) == once
    setup(host, "--undo")
    assert path.read_bytes() == text.encode()
    assert "Nothing changed" in setup(host, "--undo").output


@every_host
def test_undoing_keeps_what_was_written_since(home, host):
    later = "// Later.\n" if HOSTS[host][1] is jsonc else "# Later.\n"
    path = write(home, host, HOSTS[host][3])
    setup(host)
    path.write_text(path.read_text() + later)
    setup(host, "--undo")
    assert path.read_text().split() == (HOSTS[host][3] + later).split()


@every_host
def test_a_file_that_we_made_goes_again(home, host):
    setup(host)
    [made] = files(home)
    assert "foveal" in HOSTS[host][1].parse(made.read_text())[HOSTS[host][2]]
    setup(host, "--undo")
    assert not made.exists()


@every_host
def test_a_file_that_does_not_parse_is_left_alone(home, host):
    path = write(home, host, text := HOSTS[host][3] + 'secret: ["')
    for done in (setup(host), setup(host, "--undo")):
        assert done.exit_code == 1 and f"{path} does not parse" in done.output
        assert "secret" not in done.output
    assert files(home) == {path: text.encode()}


@pytest.mark.parametrize(
    ("host", "text"),
    [
        ("claude", '{"mcpServers":{"a":{},"foveal":{"command":"old","env":{"A":"secret"}}}}'),
        ("codex", '[mcp_servers.foveal]\ncommand = "old"\n[mcp_servers.foveal.env]\nA = "secret"'),
        ("codex", 'mcp_servers = {foveal = {command = "old", env = {A = "secret"}}, a = {}}'),
        ("hermes", "mcp_servers:\n  foveal:\n    command: old\n    env:\n      A: secret\na: 1"),
        ("hermes", "mcp_servers: {foveal: {command: old, env: {A: secret}}, a: {}}"),
    ],
)
def test_an_older_entry_is_updated_and_keeps_the_users_additions(home, host, text):
    path = write(home, host, text)
    shown = setup(host).output
    assert '- command: "old"' in shown and "secret" not in shown
    entry = HOSTS[host][1].parse(path.read_text())[HOSTS[host][2]]["foveal"]
    assert entry["env"] == {"A": "secret"} and entry["command"] != "old"


@pytest.mark.parametrize("empty", ["", " {}", " null", " # None yet."])
def test_an_empty_section_in_yaml(home, empty):
    path = write(home, "hermes", f"mcp_servers:{empty}\nmodel: a\n")
    setup("hermes")
    assert list(yaml.parse(path.read_text())["mcp_servers"]) == ["foveal"]


def test_a_link_stays_a_link_and_the_file_keeps_its_mode(home):
    (real := home / "dotfile").write_text("{}")
    real.chmod(0o640)
    (link := home / ".claude.json").symlink_to(real)
    setup("claude")
    assert link.is_symlink() and "foveal" in real.read_text()
    assert {path.stat().st_mode & 0o777 for path in files(home)} == {0o640}


WORDS = st.text('a/*",}\\\n é', max_size=5)
OBJECTS = st.dictionaries(WORDS, WORDS | st.lists(WORDS, max_size=2), max_size=3)


@settings(derandomize=True, deadline=None)
@given(OBJECTS, OBJECTS, OBJECTS, st.sampled_from([None, 0, 2, "\t"]))
def test_json_stays_strict_wherever_our_entry_lies(rest, before, after, indent):
    text = json.dumps({**rest, "mcp": {**before, "foveal": {}, **after}}, indent=indent)
    removed = jsonc.remove(text, "mcp", "foveal")
    assert json.loads(removed) == jsonc.parse(removed) == {**rest, "mcp": before | after}
    added = jsonc.add(removed, "mcp", "foveal", rest)
    assert json.loads(added) == {**rest, "mcp": {"foveal": rest, **before, **after}}
