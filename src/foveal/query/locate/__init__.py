"""Finds the things in a stored page that words such as "the Save button" may mean."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from foveal.page.model import Page
from foveal.query.locate.candidates import Candidate, Index
from foveal.query.locate.parsing import parse_target
from foveal.query.locate.query import Query
from foveal.query.locate.ranking import TIE, best_query
from foveal.query.locate.text_similarity import SAME
from foveal.query.locate.vocabulary import CHECKABLES, FIELDS
from foveal.schema.base import Checkpoint
from foveal.schema.elements import Excerpt, Extraction

_MOST_MATCHES = 10
_WORTH_LISTING = 0.75
_LEAST_LIKENESS = 0.2
_LONGEST_QUOTE = 60
_NOTHING = (
    "No measured text or control matches what was asked for. It may be out of view, or an icon "
    "that has no name: scroll, or give words printed on or next to it."
)


def locate(page: Page, target: str, checkpoint: Checkpoint = lambda: None) -> Page:
    """Return the page with its matches for `target`, and any spans of text that they need."""
    index = Index(page, checkpoint)
    queries = parse_target(target, index.keys)
    query, ranked = best_query(index, queries)
    if not ranked:
        query, ranked = _as_an_icon(index, queries)
    if not ranked:
        return page.with_extraction(Extraction(uncertainties=[_NOTHING]))
    least = _WORTH_LISTING * ranked[0].score
    matches = [(c.element, round(c.score, 3)) for c in ranked[:_MOST_MATCHES] if c.score >= least]
    spans = [element for element, _ in matches if isinstance(element, Excerpt)]
    found = Extraction(elements=spans, uncertainties=list(_doubts(index, query, ranked)))
    return replace(page.with_extraction(found), matches=matches)


def _as_an_icon(index: Index, queries: Sequence[Query]) -> tuple[Query, list[Candidate]]:
    """Return the named icons that a label which is printed nowhere may loosely stand for."""
    pressed = (one for one in queries if one.label and (not one.roles or "icon" in one.roles))
    query, ranked = best_query(index, [replace(one, roles=("icon",)) for one in pressed])
    likeness = index.icons_like(query.label) if ranked else {}
    named = (one for one in ranked if one.element.text)
    return query, [one for one in named if likeness.get(one.element, 0) >= _LEAST_LIKENESS]


def _doubts(index: Index, query: Query, ranked: Sequence[Candidate]) -> Iterator[str]:
    """Yield a sentence for each way in which the best match may not be what was meant."""
    best = ranked[0]
    if (equal := sum(one.score >= TIE * best.score for one in ranked)) > 1:
        yield (
            f"{equal} things match about equally well. Say which: by order (“the second”), "
            "by place (“at top right”) or by a neighbour (“under Email”)."
        )
    if best.similarity < SAME and best.role == "icon":
        yield f"No icon is surely “{query.label[:_LONGEST_QUOTE]}”. The match is the likeliest."
    elif best.similarity < SAME:
        words = best.element.text[:_LONGEST_QUOTE] or f"an unlabelled {best.role}"
        label = query.label[:_LONGEST_QUOTE]
        yield f"Nothing is labelled just “{label}”. The nearest is “{words}”."
    if (
        set(query.roles) & {*FIELDS, *CHECKABLES} or query.wants_icon
    ) and best.role not in query.roles:
        yield f"No such {query.roles[0]} was measured, so the match is only the text that names it."
    for hint in query.hints:
        if not hint.islower() and not index.matching(Query(hint, "within")):
            yield f"“{hint[:_LONGEST_QUOTE]}” was not found, so the match may belong elsewhere."
