"""What structure costs, over reading the text alone."""

from functools import partial
from pathlib import Path

from benchmarks.figures import bar_chart, flowchart
from benchmarks.programs import program_shots
from benchmarks.timing import Report, in_turn, read_afresh

_MOST_FOR_AUTO, _MOST_FOR_A_FIGURE = 1.3, 2
_RUNS = 5


def compare_modes(report: Report, folder: Path) -> None:
    report.table("Image", "Mode", "Seconds", "In mode `ocr`", "Ratio")
    path, totals = folder / "image.png", [0.0, 0.0]
    for name, shot in program_shots().items():
        shot.image.save(path)
        auto, ocr = in_turn([partial(read_afresh, path, mode) for mode in ("auto", "ocr")], _RUNS)
        report.row(name, "`auto`", auto, ocr, auto / ocr)
        totals = [totals[0] + auto, totals[1] + ocr]
    report.row("All screenshots", "`auto`", *totals, totals[0] / totals[1])
    report.expect(totals[0] <= _MOST_FOR_AUTO * totals[1], f"auto within {_MOST_FOR_AUTO} of ocr")

    for name, kind, image in (("Bars", "chart", bar_chart()), ("Flow", "diagram", flowchart())):
        image.save(path)
        found = [seen for seen in read_afresh(path, kind).observations if seen.kind == kind]
        report.expect(any(seen.rows or seen.edges for seen in found), f"the {kind} is read")
        whole, ocr = in_turn([partial(read_afresh, path, mode) for mode in (kind, "ocr")], _RUNS)
        report.row(name, f"`{kind}`", whole, ocr, whole / ocr)
        report.expect(whole <= _MOST_FOR_A_FIGURE * ocr, f"{kind} within twice ocr")
