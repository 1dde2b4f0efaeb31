"""Times the reading of a minute at the corpus's xterm.js, recorded at 1080p and 30 fps.

The first run makes the video, which takes about 8 minutes of one core, and keeps it in `build/`.
"""

import io
import os
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from playwright.sync_api import Page

from benchmarks.timing import Report, empty_store
from corpus import browser, npm, scene
from corpus.content import shell
from corpus.dice import Dice
from corpus.programs.xterm import PROGRAM
from tests.recordings import TOAST, draw_pointer

_FILE = Path(__file__).parents[1] / "build" / "recordings" / "xterm-1.webm"
_SIZE, _RATE, _SECONDS = (1920, 1080), 30, 60
_ENCODER = "deadline;realtime|cpu-used;8|g;150|b;2500000|qmin;10|qmax;45"
_TOAST_FRAMES = range(30 * _RATE, 30 * _RATE + _RATE // 2)
_FRAMES_A_KEY, _FRAMES_A_LINE, _FRAMES_OF_REST = 4, 2, 24
_LEAST_SHARE = 0.9
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_START = """(options) => {
  window.terminal = new window.Terminal(options);
  const fit = new window.FitAddon.FitAddon();
  terminal.loadAddon(fit);
  terminal.open(document.getElementById("terminal"));
  fit.fit();
  terminal.focus();
}"""
_WRITE = """async ([text, toast]) => {
  document.getElementById("toast").hidden = !toast;
  await new Promise((done) => terminal.write(text, done));
  await new Promise(requestAnimationFrame);
}"""
_BODY = f"""<body style="margin: 0"><div id="terminal" style="height: 100vh"></div>
<p id="toast" hidden style="position: fixed; top: 20px; right: 40px; padding: 16px;
  font: 18px sans-serif; color: white; background: #b3261e">{TOAST}</p>"""


def time_a_recording(report: Report, _: Path) -> None:
    """Make the recording if `build/` lacks it, which takes minutes, and time its reading."""
    if not _FILE.exists():
        _record()
    with empty_store() as reader:
        began, used = time.perf_counter(), time.process_time()
        result = reader.analyze(_FILE)
        seconds, processor = time.perf_counter() - began, time.process_time() - used
    written = _COLOUR_CODE.sub("", "".join(_keystrokes())).split()
    told = " ".join(event.text for event in result.timeline or ()).split()
    matcher = SequenceMatcher(None, written, told, autojunk=False)
    share = sum(block.size for block in matcher.get_matching_blocks()) / len(written)
    is_caught = any(TOAST in event.text for event in result.timeline or ())
    report.table("Recording", "Seconds", "Processor s", "Words in order", "Toast")
    report.row("xterm.js", seconds, processor, share, "yes" if is_caught else "no")
    report.expect(seconds < _SECONDS, "a minute's recording within a minute")
    report.expect(is_caught and share >= _LEAST_SHARE, "the recording's text is told")


def _keystrokes() -> list[str]:
    """Return what is written to the terminal before each frame: commands by key, output by line."""

    def writes() -> Iterator[str]:
        *lines, prompt = shell.session(Dice("recording"), 400)
        plain_prompt = _COLOUR_CODE.sub("", prompt)
        for line in lines:
            if (plain := _COLOUR_CODE.sub("", line)).startswith(plain_prompt):
                yield from [prompt, *[""] * _FRAMES_OF_REST]
                for key in plain.removeprefix(plain_prompt):
                    yield from [key, *[""] * (_FRAMES_A_KEY - 1)]
                line = ""
            yield from [f"{line}\r\n", *[""] * (_FRAMES_A_LINE - 1)]

    return [text for text, _ in zip(writes(), range(_SECONDS * _RATE), strict=False)]


def _open_terminal(tab: Page) -> None:
    conditions = replace(scene.choose(0, PROGRAM.name, "terminal", "train", 0), theme="dark")
    page, packages = PROGRAM.build(conditions), npm.install(PROGRAM.packages)
    tab.set_content(_BODY)
    for name, folder in packages.items():
        for address in (one for one in [*page.styles, *page.scripts] if f"/{name}/" in one):
            add = tab.add_style_tag if address.endswith(".css") else tab.add_script_tag
            add(path=folder / address.removeprefix(f"/npm/{name}/"))
    tab.evaluate(_START, {**page.data["options"], "fontSize": 18, "lineHeight": 1.25})


def _record() -> None:
    """Have Chromium draw each frame, add a circling pointer, and encode them as VP9."""
    _FILE.parent.mkdir(parents=True, exist_ok=True)
    os.environ["OPENCV_FFMPEG_WRITER_OPTIONS"] = _ENCODER
    draft = _FILE.with_stem("unfinished")
    writer = cv2.VideoWriter(str(draft), cv2.VideoWriter.fourcc(*"VP90"), _RATE, _SIZE)
    with browser.launched("smooth") as chromium:
        tab = chromium.new_page(viewport={"width": _SIZE[0], "height": _SIZE[1]})
        _open_terminal(tab)
        for number, text in enumerate(_keystrokes()):
            if text or number in (_TOAST_FRAMES.start, _TOAST_FRAMES.stop):
                tab.evaluate(_WRITE, [text, number in _TOAST_FRAMES])
                shot = Image.open(io.BytesIO(tab.screenshot(type="jpeg", quality=100)))
            frame, turn = shot.copy(), number / _RATE
            draw_pointer(frame, round(1300 + 300 * np.cos(turn)), round(600 + 300 * np.sin(turn)))
            writer.write(cv2.cvtColor(np.asarray(frame), cv2.COLOR_RGB2BGR))
    writer.release()
    draft.replace(_FILE)
