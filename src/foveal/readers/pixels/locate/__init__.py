"""From words such as "the Save button" to the things in a picture that they may mean."""

from collections.abc import Iterator, Sequence

from foveal.evidence import Match, Observation, Reading
from foveal.readers.pixels.locate.candidates import Candidate, Index
from foveal.readers.pixels.locate.overlooked import read_overlooked
from foveal.readers.pixels.locate.parsing import understand
from foveal.readers.pixels.locate.ranking import TIE, best_reading
from foveal.readers.pixels.locate.vocabulary import FIELDS, MARKS
from foveal.readers.pixels.locate.wish import Wish
from foveal.readers.pixels.locate.wording import SAME
from foveal.readers.pixels.scene import Scene

_MOST_MATCHES = 10
_WORTH_LISTING = 0.75
_LONGEST_QUOTE = 60
_NOTHING = (
    "No measured text or control matches what was asked for. It may be out of view, or an icon "
    "without a label: scroll, or give words printed on or next to it."
)


def locate(scene: Scene, found: Sequence[Observation], target: str) -> tuple[Reading, list[Match]]:
    """More observations, and matches. Indexes count the texts, `found`, then the new ones."""
    index = Index(scene, found)
    wishes = understand(target, index.keys)
    wish, ranked = best_reading(index, wishes)
    if not ranked or ranked[0].wording < SAME:
        labels = [one.label for one in wishes if one.label and one.match == "loose"]
        if more := read_overlooked(scene, labels):
            wish, ranked = best_reading(Index(scene, [*found, *more]), wishes)
    if not ranked:
        return Reading(uncertainties=[_NOTHING]), []
    listed = [
        one for one in ranked[:_MOST_MATCHES] if one.score >= _WORTH_LISTING * ranked[0].score
    ]
    places = {seen: place for place, seen in enumerate([*scene.texts, *found])}
    new = [one.seen for one in listed if one.seen not in places]
    places |= {seen: place for place, seen in enumerate(new, len(scene.texts) + len(found))}
    matches = [Match(index=places[one.seen], score=round(one.score, 3)) for one in listed]
    return Reading(new, list(_doubts(index, wish, ranked))), matches


def _doubts(index: Index, wish: Wish, ranked: Sequence[Candidate]) -> Iterator[str]:
    best = ranked[0]
    if (equal := sum(one.score >= TIE * best.score for one in ranked)) > 1:
        yield (
            f"{equal} things match about equally well. Say which: by order (“the second”), "
            "by place (“at top right”) or by a neighbour (“under Email”)."
        )
    if best.wording < SAME:
        words = best.seen.text[:_LONGEST_QUOTE] or f"an unlabelled {best.seen.role}"
        yield f"Nothing is labelled just “{wish.label[:_LONGEST_QUOTE]}”. The nearest is “{words}”."
    if set(wish.roles) & {*FIELDS, *MARKS} and best.seen.role not in wish.roles:
        yield f"No such {wish.roles[0]} was measured, so the match is only the text that names it."
    for hint in wish.hints:
        if not hint.islower() and not index.answering_to(Wish(hint, "within")):
            yield f"“{hint[:_LONGEST_QUOTE]}” was not found, so the match may belong elsewhere."
