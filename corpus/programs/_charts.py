"""Invents the data and the look of a chart, for any chart library to draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from corpus.dice import Dice

Kind = Literal["bar", "line", "area", "pie"]

# What is measured, a typical size of it, and what the axis writes before and after a number.
_METRICS = (
    ("Requests", 900, "", ""), ("Latency", 400, "", " ms"), ("Revenue", 800, "$", ""),
    ("CPU usage", 60, "", "%"), ("Errors", 70, "", ""), ("Sign-ups", 250, "", ""),
    ("Memory", 48, "", " GB"), ("Open tickets", 120, "", ""), ("Build time", 300, "", " s"),
    ("Page views", 9000, "", ""), ("Orders", 3000, "", ""), ("Cloud spend", 5000, "$", ""),
)  # fmt: skip
_GROUPS = {
    "region": ("Europe", "Americas", "Asia", "Africa", "Oceania", "Nordics"),
    "service": ("api", "auth", "billing", "search", "worker", "gateway", "mailer"),
    "browser": ("Chrome", "Safari", "Firefox", "Edge", "Opera", "Other"),
    "plan": ("Free", "Starter", "Team", "Business", "Enterprise"),
    "channel": ("Direct", "Email", "Social", "Organic", "Referral", "Ads"),
    "city": ("Oslo", "Lima", "Cairo", "Tokyo", "Austin", "Porto", "Delhi"),
}
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


@dataclass(frozen=True)
class Series:
    name: str
    values: list[float]


@dataclass(frozen=True)
class Chart:
    type: Kind
    title: str
    categories: list[str]
    series: list[Series]
    prefix: str
    suffix: str
    stacked: bool
    horizontal: bool
    printed: bool
    """Whether values are written beside their marks, where the library can do that."""
    hollow: bool
    """A pie as a doughnut, or a line without dots."""
    legend: str | None
    """The side that it stands on."""


def invent(dice: Dice, kinds: Sequence[Kind], count: int) -> list[Chart]:
    """Charts of different metrics, so that no two on a page have one title."""
    return [_chart(dice, dice.choice(kinds), *metric) for metric in dice.sample(_METRICS, count)]


def _chart(dice: Dice, kind: Kind, metric: str, size: int, prefix: str, suffix: str) -> Chart:
    across, within = dice.sample(list(_GROUPS), 2)
    if kind == "pie" or (kind == "bar" and dice.chance(0.6)):
        title, categories = f"{metric} by {across}", dice.some(_GROUPS[across], 3, 6)
    else:
        title, categories = metric, _times(dice, may_be_dense=kind != "bar")
    count = 1 if kind == "pie" else dice.choice((1, 1, 2, 2, 3))
    names = dice.sample(_GROUPS[within], count) if count > 1 else [metric]
    draw = _scattered if kind in ("bar", "pie") else _walk
    stacked = count > 1 and (kind == "area" or (kind == "bar" and dice.chance(0.4)))
    has_legend = count > 1 or kind == "pie" or dice.chance(0.3)
    return Chart(
        type=kind,
        title=title,
        categories=categories,
        series=[Series(name, draw(dice, size, len(categories))) for name in names],
        prefix=prefix,
        suffix=suffix,
        stacked=stacked,
        horizontal=kind == "bar" and len(categories) < 7 and dice.chance(0.3),
        printed=dice.chance(0.4) and (kind == "pie" or (kind == "bar" and count == 1)),
        hollow=len(categories) > 12 or dice.chance(0.5),
        legend=dice.choice(("top", "bottom", "bottom", "right")) if has_legend else None,
    )


def _times(dice: Dice, may_be_dense: bool) -> list[str]:
    if may_be_dense and dice.chance(0.3):
        start, step = 60 * dice.integer(0, 9), dice.choice((5, 10, 15))
        minutes = range(start, start + step * dice.integer(24, 48), step)
        return [f"{minute // 60:02}:{minute % 60:02}" for minute in minutes]
    year, month, length = dice.integer(2012, 2019), dice.integer(0, 4), dice.integer(5, 8)
    years = tuple(str(year + later) for later in range(length))
    return list(dice.choice((_DAYS, _MONTHS[month : month + length], years)))


def _scattered(dice: Dice, size: int, count: int) -> list[float]:
    return [round(size * dice.uniform(0.15, 1)) for _ in range(count)]


def _walk(dice: Dice, size: int, count: int) -> list[float]:
    values, level, stride = list[float](), dice.uniform(0.25, 0.9), 0.6 / count**0.5
    for _ in range(count):
        level = min(max(level + dice.uniform(-stride, stride), 0.08), 1.1)
        values.append(round(size * level))
    return values
