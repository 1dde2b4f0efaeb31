import json
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from foveal.bridges.cli import streams, terminal
from foveal.bridges.cli.options import parse_lines, parse_pages, parse_region
from tests.bridges.program import PROGRAM, foveal, on_a_terminal, run, write_pdf
from tests.render.samples import piece, result, thing, transcript
from tests.render.screens import pane, screen, words


def test_a_screenshot_in_every_format_and_by_every_route(shot):
    context = foveal("analyze", shot).stdout
    assert context.startswith("<vision-context>\n")
    assert transcript(context) == ["Deploy failed on server 42"]

    evidence = json.loads(foveal("analyze", shot, "--format", "json").stdout)
    assert evidence["cache"] == {"hit": True}
    assert evidence["observations"][0]["source"] == "ocr"

    assert foveal("analyze", "-", stdin=Path(shot).read_bytes()).stdout == context
    by_hash = foveal("analyze", re.search(r"sha256:\w+", context)[0], "--format", "text")
    assert by_hash.stdout == "Deploy failed on server 42\n"


def test_a_cached_answer_loads_no_heavy_library(shot):
    foveal("analyze", shot)
    done = run([sys.executable, "-X", "importtime", "-m", "foveal", "analyze", shot])
    assert "Deploy failed" in done.stdout
    loaded = set(re.findall(r"\| +(\w+)$", done.stderr, re.MULTILINE))
    assert "pydantic" in loaded
    assert not loaded & {"numpy", "cv2", "onnxruntime", "pypdfium2", "rich", "httpx2"}


def test_the_call_that_a_context_names_fetches_what_it_left_out():
    lines = [f"Item {number} was shipped to the warehouse" for number in range(40)]
    context = foveal("analyze", write_pdf("list.pdf", "\n".join(lines)), "--budget", "900").stdout
    assert len(context.rstrip()) <= 900
    lost = set(lines) - set(transcript(context))
    assert lost
    call = re.search(r"fetch: foveal (.*)", context)[1].split()
    assert set(foveal(*call).stdout.splitlines()) == lost
    assert json.loads(foveal(*call[:-1], "json").stdout)["cache"] == {"hit": True}


@pytest.mark.parametrize("encoding", ["gbk", "cp1252"])
@pytest.mark.parametrize("form", ["context", "json", "text"])
def test_r1_piped_output_is_utf8_in_any_locale(encoding, form):
    text = "Terms • © 2024 Ünïcode → Привет"
    done = foveal("analyze", write_pdf("é.pdf", text), "--format", form, PYTHONIOENCODING=encoding)
    assert text in done.stdout


def test_bare_text_says_on_standard_error_that_pages_are_left():
    pdf = write_pdf("long.pdf", *(f"This is sheet number {number}" for number in range(1, 8)))
    done = foveal("analyze", pdf, "--format", "text")
    assert "number 5" in done.stdout
    assert "number 6" not in done.stdout
    assert re.search("Note: .*pages", done.stderr, re.IGNORECASE)


def test_annotate_saves_a_picture_of_each_page():
    pdf = write_pdf("a.pdf", "The first page", "The second page", "The third page")
    assert foveal("analyze", pdf, "--pages", "2-3", "--annotate", "out.png").returncode == 0
    assert sorted(path.name for path in Path().glob("out*")) == ["out-1.png", "out-2.png"]
    with Image.open("out-2.png") as picture:
        page = picture.crop((0, 0, picture.width, picture.height * 3 // 4))
    assert any(red != blue for _, (red, _, blue) in page.getcolors(1 << 24))


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ([], 2, "--clipboard"),
        (["missing.png"], 1, "missing.png"),
        (["-"], 1, "empty"),
        (["shot.png", "--region", "1,2,3"], 2, "four numbers"),
        (["shot.png", "--region", "900,0,100,50"], 2, "x1 < x2"),
        (["shot.png", "--pages", "1-999999999"], 2, "32"),
        (["shot.png", "--budget", "10"], 2, "500"),
        (["'shot.png'", "--annotate", "./shot.png"], 2, "another name"),
        (["shot.png", "--annotate", "out.txt"], 2, ".png"),
        (["shot.png", "--annotate", "nowhere/out.png"], 2, "Create the folder"),
    ],
)
def test_a_failure_names_its_cause_and_prints_no_result(
    shot, mock_backend, arguments, status, words
):
    before = Path(shot).read_bytes()
    done = foveal("analyze", *arguments)
    assert (done.returncode, done.stdout) == (status, "")
    assert words in done.stderr
    assert Path(shot).read_bytes() == before


def test_a_terminal_gets_the_text_without_tags():
    shown = on_a_terminal("analyze", write_pdf("a.pdf", "Press [bold]Save[/bold] :smile: now"))
    assert "Press [bold]Save[/bold] :smile: now" in shown
    assert "vision-context" not in shown


def test_untrusted_text_does_not_drive_the_terminal(capsys):
    text = "[/red] \x1b]0;title\x07 \x9b2J\rdone"
    seen = [piece(text, confidence="low"), thing(text)]
    terminal.show(result(seen, answer=text, uncertainties=[text]))
    streams.emit(text)
    streams.tell(text)
    shown = "".join(capsys.readouterr())
    assert shown.count(r"[/red] \x1b]0;title\x07 \x9b2J\rdone") == 6
    assert "Check before copying: 1 underlined line." in shown


def test_a_terminal_underlines_only_the_doubtful_piece(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    terminal.show(result([piece("Alice"), piece("Adm1n", confidence="low"), piece("2024")]))
    assert "Alice  \x1b[4;33mAdm1n\x1b[0m  2024\n" in capsys.readouterr().out


def test_a_terminal_gets_panes_and_marks(capsys):
    seen = [words("FAILED", 0, 0, "p1", {"red": True})]
    terminal.show(screen(seen, [pane("p1", "terminal")]))
    assert (
        '[terminal | box: [0, 0, 1000, 1000]]\nFAILED\n* red text: "FAILED"\n'
        in capsys.readouterr().out
    )


def test_flags_are_read_as_people_write_them():
    assert parse_pages("1, 4-6,9") == [1, 4, 5, 6, 9]
    assert (parse_lines("32-62"), parse_lines("7")) == ([32, 62], [7, 7])
    assert parse_region("[40, 612.5, 330, 626]") == [40, 612.5, 330, 626]


@settings(derandomize=True, deadline=None)
@given(st.text("0123456789,-[] .²x", max_size=16))
def test_any_flag_is_read_or_refused(text):
    for parse, lengths in [(parse_pages, range(1, 33)), (parse_region, [4])]:
        try:
            assert len(parse(text)) in lengths
        except click.BadParameter as refusal:
            assert re.search("as in|limit", refusal.message)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="It needs Linux's full device.")
@pytest.mark.parametrize("words", [["--help"], ["config"], ["protocol", "--protocol-version"]])
def test_a_full_disk_is_named(words):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*PROGRAM, *words], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "No space left" in done.stderr


def test_a_dotenv_file_that_is_not_utf8_is_named(home):
    (home / ".env").write_text("OPENROUTER_API_KEY=secret\n", "utf-16")
    done = foveal("config")
    assert done.returncode == 0 and "~/.env is not UTF-8" in done.stderr
    assert "secret" not in done.stderr
