"""Two pictures of one screen become a list of named changes."""

from foveal.query.compare.classifier import judge
from foveal.query.compare.diff_regions import find_spots
from foveal.query.compare.motion import find_slides
from foveal.query.compare.motion_causes import beyond_the_edge, explain
from foveal.query.compare.pair import Pair
from foveal.query.compare.reflow import untangle
from foveal.query.compare.registration import are_plainly_one_screen, are_related, bring_together
from foveal.query.compare.side import Snapshot
from foveal.schema.elements import Extraction

_MOST_SPOTS = 100
_SHIFTED = "Where the layout shifted, only text and the states of controls were compared."
_UNRELATED = (
    "This image has too little in common with the one before it to list changes. "
    "Read each on its own, or compare two screenshots of one screen."
)


def compare(before: Snapshot, after: Snapshot, asked: bool) -> Extraction:
    """The changes. A removal is boxed in `before`, and every other change in `after`."""
    for snapshot in (before, after):
        snapshot.scene.rereader.renew(asked=True)
    pair = bring_together(before, after)
    if not (are_related(pair) if asked else are_plainly_one_screen(pair)):
        return Extraction(uncertainties=[_UNRELATED] if asked else [])
    slides = find_slides(pair)
    spots = sorted(find_spots(pair, slides), key=lambda spot: -spot.box.area)
    found = [one for spot in spots[:_MOST_SPOTS] for one in judge(pair, spot)]
    found = explain(pair, slides, [*found, *beyond_the_edge(pair, slides)])
    untangled = untangle(pair, slides, found)
    in_order = sorted(dict.fromkeys(untangled or found), key=lambda one: (one.box.y1, one.box.x1))
    notes = _notes(pair, bool(found), len(spots) - _MOST_SPOTS) if asked or found else []
    return Extraction(
        elements=[one.observed(pair) for one in in_order],
        uncertainties=notes + [_SHIFTED] * bool(untangled),
    )


def _notes(pair: Pair, has_changes: bool, spots_left: int) -> list[str]:
    notes = []
    if pair.old.scale != pair.new.scale:
        notes.append(
            f"This image is drawn at {pair.old.scale / pair.new.scale:.3g} times the scale of the "
            "one before it, so slight changes of shape or place may be missed."
        )
    if pair.old.frame != pair.new.frame and pair.old.scale == pair.new.scale:
        notes.append("This image and the one before it differ in size; their top left was aligned.")
    if spots_left > 0:
        notes.append(
            f"{spots_left} smaller differences were not examined. Compare a region to see them."
        )
    elif not has_changes:
        but = ", apart from noise of compression or drawing" if pair.noise or pair.rough else ""
        notes.append(f"Nothing differs between this image and the one before it{but}.")
    return notes
