"""Gives one value to the colours that a page repeats, and that measuring has blurred."""

from collections import Counter
from collections.abc import Iterable, Sequence

from foveal.imaging.colour import colour_distance, colour_of
from foveal.schema.elements import Shape, TextRun

_TEXT, _LINE, _GRAPHIC = 4, 5, 20
"""In levels: how far each may be from a colour that is better known."""


def unify_colours(
    fill: str, shapes: Sequence[Shape], runs: Sequence[TextRun], noise: float
) -> list[Shape | TextRun]:
    """Return the shapes and runs. A fill is measured best, then a text, a line and an icon."""
    known = [fill]

    def settled(colours: Iterable[str | None], tolerance: float) -> dict[str | None, str]:
        found: dict[str | None, str] = {}
        for colour, _ in Counter(filter(None, colours)).most_common():
            apart = {one: colour_distance(colour_of(one), colour_of(colour)) for one in known}
            nearest = min(known, key=apart.__getitem__)
            found[colour] = nearest if apart[nearest] <= tolerance else colour
            known.extend({found[colour]} - {*known})
        return found

    fills = settled((one.style.fill for one in shapes if one.form == "box"), 1.5 * noise)
    texts = settled((one.style.color for one in runs), _TEXT)
    graphics = settled((one.style.color for one in shapes), _GRAPHIC)
    # A faint line must not take the colour of the fill that it is drawn on.
    known[:] = [one for one in known if one in texts.values()] or ["#000000"]
    rules = [one.style.fill for one in shapes if one.form == "rule"]
    lines = settled([*rules, *(one.style.border for one in shapes)], _LINE + noise)

    def restyled(one: Shape | TextRun) -> Shape | TextRun:
        style, form = one.style, one.form if isinstance(one, Shape) else "text"
        update = {
            "fill": (lines if form == "rule" else fills).get(style.fill, style.fill),
            "color": (texts if form == "text" else graphics).get(style.color),
            "border": lines.get(style.border),
        }
        return one.model_copy(update={"style": style.model_copy(update=update)})

    return [*map(restyled, shapes), *map(restyled, runs)]
