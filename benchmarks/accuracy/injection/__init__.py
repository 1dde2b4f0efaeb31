"""Renders corpus pages twice: with their contrast mended, and then with defects injected."""

import hashlib
import json
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser
from pydantic import BaseModel

from corpus import browser, encoding, scene
from corpus.dice import Dice
from corpus.labels import Box, Labels, load
from corpus.program import Program, discover
from corpus.rendering import render

_SCRIPT = Path(__file__).with_name("inject.js")
_ROLLS = 32


class Flaw(NamedTuple):
    kind: str
    box: Box


class Truth(BaseModel):
    """The defects of one image, by the DOM."""

    image: str
    injected: list[Flaw]
    own: list[Flaw]
    """Those that the program drew and that could not be mended."""
    fingerprint: str

    @property
    def is_sound(self) -> bool:
        return not (self.injected or self.own)


class _Job(NamedTuple):
    labels: Labels
    injects: bool
    path: Path
    fingerprint: str


def make(originals: Sequence[Path], out: Path) -> list[Path]:
    """Make both versions of these corpus pages, unless they are current. Returns their truths."""
    jobs = []
    for original, injects in product(originals, (False, True)):
        labels = load(original)
        recipe = labels.fingerprint.encode() + _SCRIPT.read_bytes()
        path = out / f"{original.stem}-{'injected' if injects else 'mended'}.json"
        jobs.append(_Job(labels, injects, path, hashlib.sha256(recipe).hexdigest()[:16]))
    stale = [job for job in jobs if not _is_current(job)]
    programs = {program.name: program for program in discover().values()}
    out.mkdir(parents=True, exist_ok=True)
    for rasteriser in sorted({job.labels.rasteriser for job in stale}):
        with browser.launched(rasteriser) as chromium:
            for job in stale:
                if job.labels.rasteriser == rasteriser:
                    _write(chromium, programs[job.labels.program], job)
    return [job.path for job in jobs]


def load_truth(path: Path) -> Truth:
    return Truth.model_validate_json(path.read_bytes())


def _is_current(job: _Job) -> bool:
    return job.path.exists() and load_truth(job.path).fingerprint == job.fingerprint


def _write(chromium: Browser, program: Program, job: _Job) -> None:
    seed, index = job.labels.seed, job.labels.index
    conditions = scene.choose(seed, program.name, program.category, program.split, index)
    dice = Dice(seed, program.name, index, "defects")
    options = {
        "rolls": [dice.uniform(0, 1) for _ in range(_ROLLS)],
        "injects": job.injects,
        "rows": program.selectors.rows,
    }
    function = _SCRIPT.read_text(encoding="utf-8").replace("export default ", "")
    change = f"({function})({json.dumps(options)})"
    png, found = render(chromium, program, conditions, job.labels.resize, change)
    image = encoding.encode(png, conditions, job.labels.resize, dice)
    job.path.with_suffix(image.suffix).write_bytes(image.data)

    def flaws(origin: str) -> list[Flaw]:
        reported = (pane for pane in found.panes if pane.role.startswith(origin))
        return [Flaw(pane.role.split()[1], pane.box) for pane in reported]

    truth = Truth(
        image=job.path.stem + image.suffix,
        injected=flaws("injected "),
        own=flaws("own "),
        fingerprint=job.fingerprint,
    )
    job.path.write_text(truth.model_dump_json(), encoding="utf-8")
