"""Uncached screenshots, beside RapidOCR and Tesseract."""

import os
import shutil
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.screenshots import screenshots
from benchmarks.timing import Report, in_turn, read_afresh

_TUNED = {
    "Global.use_cls": False,
    "Global.max_side_len": 20000,
    "Det.limit_side_len": 32,
    "Rec.rec_batch_num": 1,
    "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
}
_TIMES_AS_FAST = {"Stock": 3, "Tuned": 1.5}


def compare_with_peers(report: Report, folder: Path) -> None:
    readers = {
        "Foveal": lambda path: read_afresh(path).to_text(),
        "Stock": _rapidocr({}),
        "Tuned": _rapidocr(_TUNED),
    } | ({"Tesseract": _tesseract} if shutil.which("tesseract") else {})
    report.table("Seconds (words right)", *readers)
    totals = dict.fromkeys(readers, 0.0)
    for name, shot in screenshots().items():
        shot.image.save(path := folder / "shot.png")
        right = [shot.share_found(read(path)) for read in readers.values()]
        times = in_turn([partial(read, path) for read in readers.values()])
        report.row(name, *(f"{t:.2f} ({share:.0%})" for t, share in zip(times, right, strict=True)))
        for reader, time in zip(readers, times, strict=True):
            totals[reader] += time
    report.row("All", *totals.values())
    report.row("Times Foveal's", *(total / totals["Foveal"] for total in totals.values()))
    for peer, times_as_fast in _TIMES_AS_FAST.items():
        is_met = totals[peer] >= times_as_fast * totals["Foveal"]
        report.expect(is_met, f"{times_as_fast} times as fast as {peer.lower()} RapidOCR")


def _rapidocr(settings: dict[str, object]) -> Callable[[Path], str]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    engine = RapidOCR(params={"Global.log_level": "error", **settings})
    return lambda path: "\n".join(engine(str(path)).txts or ())


def _tesseract(path: Path) -> str:
    alone = {**os.environ, "OMP_THREAD_LIMIT": "1"}  # More threads make it slower.
    command = ["tesseract", str(path), "-"]
    return subprocess.run(command, capture_output=True, text=True, check=True, env=alone).stdout
