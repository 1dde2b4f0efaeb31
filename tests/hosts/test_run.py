"""`foveal run`, with small programs for agents."""

import json
import os
import signal
import subprocess
import sys

import pytest

from foveal.bridges.hosts.programs import CannotStartError, check_arguments, find_program
from tests.bridges.program import PROGRAM
from tests.provider import Provider
from tests.proxy.talking import image_url, user
from tests.serving.running import environment
from tests.website import png

posix = pytest.mark.skipif(sys.platform == "win32", reason="It needs signals and terminals.")
ASKS_ITS_MODEL = """
import json, os, sys, urllib.error, urllib.request
url = os.environ["OPENAI_BASE_URL"]
urllib.request.urlopen(url + "/chat/completions", sys.stdin.buffer.read()).read()
try:
    urllib.request.urlopen(url.rpartition("/")[0] + "/v1/models")
except urllib.error.HTTPError as error:
    print(json.dumps([sys.argv[1:], error.code]))
sys.exit(7)
"""
COUNTS_INTERRUPTS = """
import os, signal, time
signal.signal(signal.SIGINT, lambda *_: os.write(1, b"interrupted\\n"))
os.write(1, b"ready\\n")
time.sleep(120)
"""
NPM_SHIM = r"""@ECHO off
IF EXIST "%dp0%\node.exe" (SET "_prog=%dp0%\node.exe") ELSE (SET "_prog=node")
endLocal & "%_prog%"  "%dp0%\node_modules\agent\cli.js" %*
"""


def start(home, *command, **options):
    (home / "tmp").mkdir(exist_ok=True)
    variables = environment(home, FOVEAL_BACKEND="mock", TMPDIR=str(home / "tmp"))
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    options = {**streams, "start_new_session": True, **options}
    variables |= options.pop("env", {})
    return subprocess.Popen([*PROGRAM, "run", *command], env=variables, text=True, **options)


def test_any_program_gets_the_proxy_its_arguments_and_its_exit_code(home):
    arguments = ["a b", "--upstream", "--", "", "*"]
    with Provider() as provider:
        own = {"OPENAI_BASE_URL": f"{provider.url}/v1"}
        run = start(home, "--", sys.executable, "-c", ASKS_ITS_MODEL, *arguments, env=own)
        output, errors = run.communicate(json.dumps({"messages": [user(image_url(png()))]}), 120)
    assert (run.returncode, errors, json.loads(output)) == (7, "", [arguments, 403])
    [received] = provider.requests
    assert received.path == "/v1/chat/completions" and b"mock text" in received.data
    assert not list((home / "tmp").iterdir())


@posix
@pytest.mark.parametrize("by_keyboard", [False, True])
def test_signals_reach_the_agent_once(home, by_keyboard):
    import fcntl
    import termios

    keyboard, line = os.openpty()

    def as_from_a_shell():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if by_keyboard:
            fcntl.ioctl(line, termios.TIOCSCTTY, 0)

    with start(home, sys.executable, "-c", COUNTS_INTERRUPTS, preexec_fn=as_from_a_shell) as run:
        assert run.stdout.readline() == "ready\n"
        os.write(keyboard, b"\x03") if by_keyboard else run.send_signal(signal.SIGINT)
        assert run.stdout.readline() == "interrupted\n"
        run.terminate()
        assert (run.stdout.read(), run.wait(60)) == ("", 128 + signal.SIGTERM)
    os.close(keyboard), os.close(line)
    assert not list((home / "tmp").iterdir())


@posix
def test_a_failed_start_gives_the_real_cause(home):
    (script := home / "agent").write_text("#!/no/such/interpreter\n")
    script.chmod(0o755)
    for name, status, cause in [("no-agent", 127, "no program"), (script, 126, "interpreter")]:
        run = start(home, name)
        assert cause in run.communicate(timeout=120)[1] and run.returncode == status


def test_on_windows_npms_shim_is_seen_through(tmp_path):
    script = tmp_path / "node_modules" / "agent" / "cli.js"
    script.parent.mkdir(parents=True)
    for path in (script, tmp_path / "node.exe", tmp_path / "agent", tmp_path / "own"):
        path.touch(mode=0o755)
    (tmp_path / "agent.cmd").write_text(NPM_SHIM)
    (tmp_path / "own.cmd").write_text("@echo %1")
    variables = {"PATH": f"{tmp_path / 'elsewhere'};{tmp_path}"}

    program = find_program("agent", variables, windows=True)
    assert program == [str(tmp_path / "node.exe"), str(script)]
    check_arguments(program, ['a "b" & %c%'])

    program = find_program("own", variables, windows=True)
    assert program == [str(tmp_path / "own.cmd")]
    check_arguments(program, ["a b"])
    with pytest.raises(CannotStartError, match="batch file"):
        check_arguments(program, ["a&b"])
