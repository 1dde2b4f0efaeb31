"""A difference from the mock-up, and how like ones become one ranked sentence."""

from collections.abc import Sequence
from math import log2
from typing import NamedTuple

from foveal.query.mockup.matching import Pairs
from foveal.query.mockup.parts import Part
from foveal.schema.base import Change
from foveal.schema.elements import Difference

_MOST_NAMED = 2


class Finding(NamedTuple):
    part: Part
    """Of the mock-up, unless it is extra."""
    change: Change
    aspect: str
    """What differs, where possible by the name of its CSS property."""
    built: str
    wanted: str
    weight: float
    """Its importance: about the pixels by which something would be out of place."""
    remark: str = ""


def to_differences(findings: Sequence[Finding], pairs: Pairs) -> list[Difference]:
    """Return one difference for each aspect and pair of values, the most important first."""
    groups: dict[tuple[str, str, str], list[Finding]] = {}
    for one in findings:
        groups.setdefault((one.aspect, one.built, one.wanted), []).append(one)
    ranked = sorted(
        groups.values(), key=lambda group: -max(one.weight for one in group) * log2(1 + len(group))
    )
    return [_difference(group, rank, pairs) for rank, group in enumerate(ranked, 1)]


def _difference(group: Sequence[Finding], rank: int, pairs: Pairs) -> Difference:
    first = group[0]
    if first.change == "removed":
        box, sentence = pairs.mockup.in_picture(first.part.box), f"missing: {first.wanted}"
    elif first.change == "added":
        box, sentence = pairs.build.in_picture(first.part.box), f"extra: {first.built}"
    else:
        box = pairs.build.in_picture(pairs.built[first.part].box)
        sentence = f"{first.part.name}: {first.aspect} {first.built}, should be {first.wanted}"
    sentence += f" ({first.remark})" * bool(first.remark)
    if others := [one.part.name for one in group[1:]]:
        rest = len(others[_MOST_NAMED:])
        sentence += f"; likewise {', '.join(others[:_MOST_NAMED])}" + f" and {rest} more" * bool(
            rest
        )
    return Difference(
        change=first.change,
        text=sentence,
        aspect=first.aspect,
        before=first.wanted or None,
        after=first.built or None,
        rank=rank,
        box=box,
        confidence="medium",
    )
