"""Compares two pictures of one screen, and lists the changes in words."""

from foveal.query.compare.classifier import classify
from foveal.query.compare.diff_regions import find_diff_regions
from foveal.query.compare.motion import find_motions
from foveal.query.compare.motion_causes import changes_outside_overlap, explain_motions
from foveal.query.compare.pair import ImagePair
from foveal.query.compare.reflow import compare_reflowed
from foveal.query.compare.registration import are_clearly_same_screen, are_related, register
from foveal.query.compare.side import Snapshot
from foveal.schema.elements import Extraction

_MAX_REGIONS = 100
_SHIFTED = "Where the layout shifted, only text and the states of controls were compared."
_UNRELATED = (
    "This image has too little in common with the one before it to list changes. "
    "Read each on its own, or compare two screenshots of one screen."
)


def compare(before: Snapshot, after: Snapshot, asked: bool) -> Extraction:
    """Return the changes. A removal is boxed in `before`, and every other change in `after`."""
    pair = register(before, after)
    if not (are_related(pair) if asked else are_clearly_same_screen(pair)):
        return Extraction(uncertainties=[_UNRELATED] if asked else [])
    motions = find_motions(pair)
    regions = sorted(find_diff_regions(pair, motions), key=lambda region: -region.box.area)
    found = [one for region in regions[:_MAX_REGIONS] for one in classify(pair, region)]
    found = explain_motions(pair, motions, [*found, *changes_outside_overlap(pair, motions)])
    reflowed = compare_reflowed(pair, motions, found)
    in_order = sorted(dict.fromkeys(reflowed or found), key=lambda one: (one.box.y1, one.box.x1))
    notes = _notes(pair, bool(found), len(regions) - _MAX_REGIONS) if asked or found else []
    return Extraction(
        elements=[one.to_difference(pair) for one in in_order],
        uncertainties=notes + [_SHIFTED] * bool(reflowed),
    )


def _notes(pair: ImagePair, has_changes: bool, regions_left: int) -> list[str]:
    """Return the uncertainties of a comparison, or a note that nothing changed."""
    notes = []
    if pair.old.scale != pair.new.scale:
        notes.append(
            f"This image is drawn at {pair.old.scale / pair.new.scale:.3g} times the scale of the "
            "one before it, so slight changes of shape or place may be missed."
        )
    if pair.old.frame != pair.new.frame and pair.old.scale == pair.new.scale:
        notes.append("This image and the one before it differ in size; their top left was aligned.")
    if regions_left > 0:
        notes.append(
            f"{regions_left} smaller differences were not examined. Compare a region to see them."
        )
    elif not has_changes:
        but = (
            ", apart from noise of compression or drawing"
            if pair.noise or pair.is_rerendered
            else ""
        )
        notes.append(f"Nothing differs between this image and the one before it{but}.")
    return notes
