"""Score Foveal on labelled pages, and fail if a measure is under its floor."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

import corpus
from benchmarks.accuracy import cases, defects, floors, pages, report, wild
from benchmarks.accuracy.cases import Case
from benchmarks.accuracy.reader import fresh_reader
from corpus.errors import CorpusError
from corpus.labels import load

BUILD = Path(__file__).resolve().parents[2] / "build" / "accuracy"
SEED = 1
PAGES = {"quick": 2, "full": 6}
"""For each program. Six in a row have every pairing of theme and encoding."""


def main(argv: list[str] | None = None) -> int:
    args = _arguments(argv)
    if args.wild and not wild.is_present():
        print(f"Skipped: the wild suite needs {wild.FOLDER}, which is not there.")
        return 0

    # A run is compared only with the last one over the same pages.
    name = args.run if args.is_gated else "+".join([args.run, args.split, *sorted(args.program)])
    latest, previous = BUILD / f"{name}.json", BUILD / f"{name}.previous.json"
    if not args.last:
        try:
            judged = list(wild.judge_all()) if args.wild else _judge_corpus(args)
        except CorpusError as error:
            sys.exit(str(error))
        if latest.exists():
            latest.replace(previous)
        cases.save(latest, judged)
    now, before = cases.load(latest), cases.load(previous)
    if args.last and not now:
        sys.exit("No such run has been made here. Run it without --last first.")

    held = floors.load(args.run) if args.is_gated else None
    # A measure that has a floor must turn up, even if its code or its labels are gone.
    scores = cases.tally(now, [*(() if args.wild else pages.MEASURES), *(held or ())])
    if unknown := [measure for measure in args.faults if measure not in scores]:
        sys.exit(f"There is no measure {unknown[0]}. Use one of {', '.join(scores)}.")
    if held is not None and args.raise_floors:
        held = floors.raised(held, scores, wild.targets() if args.wild else None)
        floors.save(args.run, held)

    _section("Faults", report.faults([case for case in now if case.measure in args.faults]))
    _section("Worst pages", report.worst_pages(now, args.worst))
    if before:
        _section("Newly wrong", report.faults(cases.newly_wrong(now, before), limit=20))
    print(*report.table(scores, cases.tally(before), held), sep="\n")
    if held is None:
        return 0
    failed = [each for each, score in scores.items() if floors.failure(score, held.get(each))]
    print(f"\nFailed: {', '.join(failed)}." if failed else "\nEvery floor holds.")
    return 1 if failed else 0


def _judge_corpus(args: argparse.Namespace) -> list[Case]:
    paths = corpus.make(SEED, args.split, PAGES[args.run], BUILD / "pages", args.program or None)
    judged: list[Case] = []
    for number, path in enumerate(paths, 1):
        print(f"Reading {number} of {len(paths)}: {path.stem}", file=sys.stderr)
        labels = load(path)
        # A store for each page, so that it scores the same whichever pages came before.
        with fresh_reader() as reader:
            judged += pages.judge(labels, path.with_name(labels.image), reader)
    return [*judged, *defects.judge_all(paths, args.quick, BUILD / "defects")]


def _section(heading: str, lines: Iterable[str]) -> None:
    if text := "\n".join(lines):
        print(f"{heading}\n{text}\n")


def _arguments(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    add, size = parser.add_argument, parser.add_mutually_exclusive_group()
    size.add_argument("--quick", action="store_true", help="only the first pages of each program")
    size.add_argument("--wild", action="store_true", help="the real screenshots of ../shared/eval")
    add("--split", choices=("held-out", "train"), default="held-out", help="train has no floors")
    add("--program", action="append", default=[], metavar="NAME", help="only these; no floors")
    add("--worst", type=int, default=0, metavar="N", help="list the N pages with the most faults")
    add("--faults", action="append", default=[], metavar="MEASURE", help="list its wrong cases")
    add("--last", action="store_true", help="report the last such run again, reading nothing")
    add("--raise-floors", action="store_true", help="lift the floors to what was reached")
    args = parser.parse_args(argv)
    args.run = "wild" if args.wild else "quick" if args.quick else "full"
    args.is_gated = args.split == "held-out" and not args.program
    if not args.is_gated and (args.wild or args.raise_floors):
        parser.error("--wild and --raise-floors do not go with --program or --split train")
    return args


if __name__ == "__main__":
    sys.exit(main())
