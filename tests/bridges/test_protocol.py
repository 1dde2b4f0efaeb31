import base64
import json
import shutil
import sys
from pathlib import Path

import pytest

from foveal.version import __version__
from tests.bridges.program import PROGRAM, ROOT, on_a_terminal, run, write_pdf

COMMAND = [*PROGRAM, "protocol"]


def ask(*arguments, send=b"", command=COMMAND, **variables):
    """The reply and its exit code, once what holds for every reply is checked."""
    stdin = send if isinstance(send, bytes) else json.dumps(send, ensure_ascii=False).encode()
    done = run([*command, *arguments], stdin, **variables)
    reply = json.loads(done.stdout)
    assert (reply.pop("protocol"), reply.pop("core_version")) == (1, __version__)
    return reply, done.returncode


def outcome(*arguments, **options):
    reply, status = ask(*arguments, **options)
    assert set(reply) == {"status", reply["status"]}
    detail = reply[reply["status"]]
    assert detail["message"]
    return detail["code" if reply["status"] == "error" else "reason"], status


def after(code):
    """The command, in a process that has first run `code`."""
    return [
        sys.executable,
        "-c",
        f"{code}\nfrom foveal.bridges.cli import main\nmain()",
        "protocol",
    ]


def test_arguments_an_envelope_and_the_root_script_agree(shot):
    reply, status = ask(shot, "What", "--failed?")
    assert (set(reply), reply["status"], status) == ({"status", "context", "model"}, "ok", 0)
    assert "Deploy failed on server 42" in reply["context"]

    encoded = base64.b64encode(Path(shot).read_bytes()).decode()
    for image in ({"path": shot}, {"b64": encoded, "ext": "jpg", "later": 1}):
        envelope = {"protocol": 1, "image": image, "question": "What --failed?", "later": True}
        assert ask(send=envelope | {"options": None}) == (reply, 0)
    assert ask(send=envelope, command=[sys.executable, ROOT / "cli.py"]) == (reply, 0)


def test_the_context_keeps_to_2000_characters_and_to_the_question_in_any_locale():
    lines = [f"Item {number} was shipped to the warehouse" for number in range(90)]
    lines[45] = "Итого • 120 ©"
    envelope = {"image": {"path": write_pdf("счёт.pdf", "\n".join(lines))}, "question": "Итого?"}
    context = ask(send=envelope, PYTHONIOENCODING="cp1252")[0]["context"]
    assert 1500 < len(context) <= 2000
    assert all(line in context for line in (lines[0], lines[45], lines[-1], "<visual-primitives"))


@pytest.mark.parametrize(("asked", "given"), [(0, 1), (3, 3)])
def test_max_objects_is_clamped(asked, given):
    pdf = write_pdf("menu.pdf", "\n".join(f"Tab {number}" for number in range(20)))
    reply, _ = ask(send={"image": {"path": pdf}, "options": {"max_objects": asked}})
    assert reply["context"].count("| type: box |") == given


@pytest.mark.parametrize("content", [b"", b"plain words", b"\x89PNG\r\n\x1a\n\0\0"])
def test_an_unreadable_file_is_unavailable(content):
    Path("bad.png").write_bytes(content)
    assert outcome("bad.png") == ("invalid_image", 0)


@pytest.mark.parametrize("encoded", ["", "%%% not base64 é", "aGVsbG8="])
def test_bad_base64_is_unavailable(encoded):
    assert outcome(send={"protocol": 1, "image": {"b64": encoded}}) == ("invalid_image", 0)


def test_a_missing_file_is_an_error():
    assert outcome("missing.png") == ("image_not_found", 1)
    assert outcome(send={"image": {"path": "missing.png"}}) == ("image_not_found", 1)


@pytest.mark.parametrize(
    "send",
    [
        b"",
        b"\xff{",
        pytest.param(b"[" * 100_000, id="deep"),
        [],
        {"protocol": 1},
        {"protocol": 1, "image": {}},
        {"protocol": 2, "image": {"path": "a.png"}},
        {"protocol": 1, "image": {"path": "a.png"}, "options": {"max_objects": "many"}},
    ],
)
def test_a_malformed_envelope_is_a_usage_error(send):
    assert outcome(send=send) == ("usage", 2)


def test_an_unknown_flag_is_a_usage_error():
    assert outcome("--frobnicate") == ("usage", 2)


def test_a_terminal_is_not_waited_on():
    assert json.loads(on_a_terminal("protocol"))["error"]["code"] == "usage"


def test_a_crash_and_a_chatty_library_still_leave_one_object(shot):
    fault = (
        "import os, foveal.api\n"
        "def crash(*_): print('noise'); os.write(1, b'native noise'); raise KeyError('x')\n"
        "foveal.api.Foveal.run = crash"
    )
    assert outcome(shot, command=after(fault)) == ("internal", 1)


def test_the_probes_open_no_socket():
    offline = after("import os, sys\nsys.addaudithook(lambda e, _: 'socket.' in e and os._exit(9))")
    assert ask("--protocol-version", command=offline) == (
        {"status": "ok", "cli": "foveal protocol"},
        0,
    )
    checks = {"openrouter_key": False, "key_source": None, "core_import": True}
    assert ask("--self-check", command=offline) == ({"status": "ok", "checks": checks}, 0)


def test_self_check_is_unavailable_only_without_the_backends_key():
    reply, status = ask("--self-check", FOVEAL_BACKEND="openrouter")
    assert (reply["unavailable"]["reason"], status) == ("no_api_key", 0)
    assert reply["checks"]["core_import"]

    reply, _ = ask("--self-check", OPENROUTER_API_KEY="sk-or-made-up")
    assert reply["status"] == "ok"
    assert reply["checks"]["openrouter_key"]
    assert reply["checks"]["key_source"]
    assert "made-up" not in str(reply)


def test_the_root_script_answers_in_json_before_anything_is_installed():
    for folder in ("src", "scripts"):
        shutil.copytree(ROOT / folder, folder, ignore=shutil.ignore_patterns("*.onnx", "*.pyc"))
    bare = [sys.executable, "-S", shutil.copy(ROOT / "cli.py", ".")]
    reply, status = ask("--self-check", command=bare)
    assert (reply["error"]["code"], reply["checks"]["core_import"], status) == (
        "internal",
        False,
        1,
    )
    assert "run.py" in reply["error"]["message"]
