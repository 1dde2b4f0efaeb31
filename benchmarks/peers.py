"""Times uncached screenshots beside RapidOCR and Tesseract.

For a folder of your own: python -m benchmarks.peers FOLDER
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.programs import program_shots
from benchmarks.timing import Report, in_turn, read_afresh

_TUNED = {
    "Global.use_cls": False,
    "Global.max_side_len": 20000,
    "Det.limit_side_len": 32,
    "Rec.rec_batch_num": 1,
    "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
}
_TIMES_AS_FAST = {"Stock": 3, "Tuned": 1.5, "Tesseract": 1}


def compare_with_peers(report: Report, folder: Path) -> None:
    readers = _readers() | {"Tuned": _rapidocr(_TUNED)}
    report.table("Seconds (words right)", *readers)
    totals = dict.fromkeys(readers, 0.0)
    for name, shot in program_shots().items():
        shot.image.save(path := folder / "shot.png")
        right = [shot.share_found(read(path)) for read in readers.values()]
        times = in_turn([partial(read, path) for read in readers.values()])
        report.row(name, *(f"{t:.2f} ({share:.0%})" for t, share in zip(times, right, strict=True)))
        for reader, time in zip(readers, times, strict=True):
            totals[reader] += time
    _conclude(report, totals)


def compare_on_files(report: Report, paths: list[Path]) -> None:
    """Time each reader once on every file, in turn."""
    readers = _readers()
    report.table(f"Seconds for {len(paths)} files", *readers)
    for read in readers.values():
        read(paths[0])
    times = [in_turn([partial(read, path) for read in readers.values()], 1) for path in paths]
    _conclude(report, dict(zip(readers, map(sum, zip(*times, strict=True)), strict=True)))


def _conclude(report: Report, totals: dict[str, float]) -> None:
    report.row("All", *totals.values())
    report.row("Times Foveal's", *(total / totals["Foveal"] for total in totals.values()))
    for peer in totals.keys() & _TIMES_AS_FAST.keys():
        is_met = totals[peer] >= _TIMES_AS_FAST[peer] * totals["Foveal"]
        report.expect(is_met, f"{_TIMES_AS_FAST[peer]} times as fast as {peer}")


def _readers() -> dict[str, Callable[[Path], str]]:
    readers = {"Foveal": lambda path: read_afresh(path).to_text(), "Stock": _rapidocr({})}
    return readers | ({"Tesseract": _tesseract} if shutil.which("tesseract") else {})


def _rapidocr(settings: dict[str, object]) -> Callable[[Path], str]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    engine = RapidOCR(params={"Global.log_level": "error", **settings})
    return lambda path: "\n".join(engine(str(path)).txts or ())


def _tesseract(path: Path) -> str:
    alone = {**os.environ, "OMP_THREAD_LIMIT": "1"}  # More threads make it slower.
    command = ["tesseract", str(path), "-"]
    return subprocess.run(command, capture_output=True, text=True, check=True, env=alone).stdout


if __name__ == "__main__":
    files = sorted(path for path in Path(sys.argv[1]).iterdir() if path.suffix in (".png", ".jpg"))
    read_afresh(files[0])  # As in real use, Foveal is the first to load onnxruntime.
    compare_on_files(Report(), files)
