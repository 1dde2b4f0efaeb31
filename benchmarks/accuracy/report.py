"""Prints a run: the table of measures, the worst pages, and single faults."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from benchmarks.accuracy.cases import Case, Score
from benchmarks.accuracy.floors import Floors, failure


def table(
    scores: Mapping[str, Score], before: Mapping[str, Score], floors: Floors | None
) -> Iterator[str]:
    """A row for each measure. `floors` is None for a run that is not held to any."""
    yield f"{'measure':16}{'score':>7}{'right':>8}{'of':>7}{'floor':>8}{'change':>9}"
    for measure, score in scores.items():
        floor = None if floors is None else floors.get(measure)
        # A run without floors still says where it measured nothing.
        verdict = failure(score, 0 if floors is None else floor) or ""
        yield (
            f"{measure:16}{_figure(score.share):>7}{round(score.right, 1):>8g}{score.count:>7}"
            f"{_figure(floor):>8}{_change(score, before.get(measure, Score())):>9}  {verdict}"
        ).rstrip()


def worst_pages(cases: Sequence[Case], limit: int) -> Iterator[str]:
    """The pages with the most faults, and the measures that they fail most."""
    pages: dict[str, Counter[str]] = defaultdict(Counter)
    for case in cases:
        if case.credit < 1:
            pages[case.page][case.measure] += 1
    for page, counts in sorted(pages.items(), key=lambda item: -item[1].total())[:limit]:
        most = ", ".join(f"{measure} {count}" for measure, count in counts.most_common(4))
        yield f"{counts.total():5}  {page}  ({most})"


def faults(cases: Sequence[Case], limit: int | None = None) -> Iterator[str]:
    """The wrong cases, each under the path of its page."""
    wrong = [case for case in cases if case.credit < 1]
    page = None
    for case in wrong[:limit]:
        if case.page != page:
            page = case.page
            yield page
        yield f"  {case.measure}: {case.subject}" + (f"; {case.instead}" if case.instead else "")
    if limit is not None and len(wrong) > limit:
        yield f"and {len(wrong) - limit} more"


def _figure(share: float | None) -> str:
    return "-" if share is None else f"{share:.3f}"


def _change(now: Score, before: Score) -> str:
    if now.share is None or before.share is None:
        return "-"
    return "=" if now == before else f"{now.share - before.share:+.3f}"
