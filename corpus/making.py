"""Makes the pages that are missing or stale, and keeps the rest."""

import hashlib
import subprocess
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser
from pydantic import ValidationError

from corpus import browser, encoding, labels, npm, scene
from corpus.dice import Dice
from corpus.errors import CorpusError
from corpus.program import Program, discover
from corpus.rendering import render


@dataclass(frozen=True)
class _Job:
    program: Program
    seed: int
    scene: scene.Scene
    fingerprint: str
    path: Path


def make(
    seed: int, split: str, pages: int, out: Path | str, programs: Sequence[str] | None = None
) -> list[Path]:
    """Make `pages` pages of each program in `split` ("train", "held-out" or "all").

    Returns the label files. Each has its image beside it.
    """
    known = discover()
    chosen = _select(known, split, programs)
    version = subprocess.run([browser.executable(), "--version"], capture_output=True).stdout
    jobs = []
    for source, program in chosen.items():
        fingerprint = _fingerprint(version, others=set(known) - {source})
        folder = Path(out, program.split, program.name)
        for index in range(pages):
            conditions = scene.choose(seed, program.name, program.category, program.split, index)
            path = folder / f"{program.name}-{seed}-{index:04}.json"
            jobs.append(_Job(program, seed, conditions, fingerprint, path))
    wanted = [job for job in jobs if not _is_current(job)]
    npm.install({name: pin for job in wanted for name, pin in job.scene.packages.items()})
    for rasteriser in sorted({job.scene.rasteriser for job in wanted}):
        with browser.launched(rasteriser) as chromium:
            for job in wanted:
                if job.scene.rasteriser == rasteriser:
                    _write(chromium, job)
    return [job.path for job in jobs]


def _select(
    known: dict[Path, Program], split: str, names: Sequence[str] | None
) -> dict[Path, Program]:
    if split not in ("train", "held-out", "all"):
        raise CorpusError(f"There is no split {split!r}. Choose train, held-out or all.")
    offered = {path: each for path, each in known.items() if split in ("all", each.split)}
    choices = [program.name for program in offered.values()]
    for name in names or ():
        if name not in choices:
            raise CorpusError(f"Split {split} has no program {name!r}, only {', '.join(choices)}.")
    return {path: each for path, each in offered.items() if names is None or each.name in names}


def _fingerprint(browser_version: bytes, others: set[Path]) -> str:
    """Hashes all that shapes a page. A change to one program leaves the others' pages current."""
    root = Path(__file__).parent
    digest = hashlib.sha256(browser_version)
    for path in sorted(root.rglob("*")):
        if path.suffix in (".py", ".js", ".css") and path.with_suffix(".py") not in others:
            digest.update(path.relative_to(root).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def _is_current(job: _Job) -> bool:
    try:
        found = labels.load(job.path)
    except (FileNotFoundError, ValidationError):
        return False
    return found.fingerprint == job.fingerprint and job.path.with_name(found.image).exists()


def _write(chromium: Browser, job: _Job) -> None:
    program, conditions = job.program, job.scene
    dice = Dice(job.seed, program.name, conditions.index, "encoding")
    resize = encoding.resize_factor(conditions, dice)
    png, elements = render(chromium, program, conditions, resize)
    image = encoding.encode(png, conditions, resize, dice)
    fonts = Counter(line.style.font for line in elements.lines for _ in line.text)
    page = labels.Labels(
        **dict(elements),
        image=job.path.stem + image.suffix,
        program=program.name,
        category=program.category,
        split=program.split,
        seed=job.seed,
        index=conditions.index,
        theme=conditions.theme,
        scale=conditions.scale,
        resize=resize,
        encoding=conditions.encoding,
        rasteriser=conditions.rasteriser,
        font=max(fonts, key=fonts.__getitem__, default=conditions.font.name),
        icon_set=conditions.icon_set.name,
        width=image.size[0],
        height=image.size[1],
        fingerprint=job.fingerprint,
    )
    job.path.parent.mkdir(parents=True, exist_ok=True)
    # The labels go first and come last, so that they never stand beside another run's image.
    for suffix in (".json", ".png", ".jpg"):
        job.path.with_suffix(suffix).unlink(missing_ok=True)
    job.path.with_name(page.image).write_bytes(image.data)
    job.path.write_text(page.model_dump_json(), encoding="utf-8")
