"""Words the nodes of a layout, with short names for its colours and fonts."""

import re
from collections.abc import Iterator, Sequence

from foveal.page.layout.tokens import font_of
from foveal.render.design_repeats import parts
from foveal.render.quoting import cite
from foveal.schema.base import Box
from foveal.schema.design import Design, LayoutNode, Style

_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_MOST_GAPS = 6


class Wording:
    def __init__(self, design: Design) -> None:
        self._design = design
        self._colours = {one: f"c{number}" for number, one in enumerate(design.palette, 1)}
        fonts = dict.fromkeys(map(self._spelled, design.type_scale))
        self._fonts = {one: f"t{number}" for number, one in enumerate(fonts, 1)}

    def tokens(self, lines: Sequence[str]) -> Iterator[str]:
        """Yield the lines that define the names which `lines` use."""
        used = set(re.findall(r"\w+", _QUOTED.sub("", " ".join(lines))))
        for label, names in (("palette", self._colours), ("type (size/weight)", self._fonts)):
            if defined := [f"{name} {value}" for value, name in names.items() if name in used]:
                yield f"{label}: {', '.join(defined)}"
        if spacing := sorted(self._design.spacing):
            yield f"spacing: {', '.join(map(self._px, spacing))}"

    def node(self, node: LayoutNode) -> str:
        look = self._type(node.style) if node.kind == "text" else self._paint(node)
        words = [self._name(node), self._box(node), *look, *self._arrangement(node)]
        return " ".join(filter(None, words))

    def copies(self, rule: LayoutNode, copies: Sequence[LayoutNode]) -> str:
        """Return where a rule is drawn again."""
        if not copies:
            return ""
        for name, own, other in (("y", 1, 0), ("x", 0, 1)):
            if all(abs(one.pixel_box[other] - rule.pixel_box[other]) <= 2 for one in copies):
                return (
                    f"; also at {name} {', '.join(self._px(one.pixel_box[own]) for one in copies)}"
                )
        return f"; also at {' '.join(map(self._corner, copies))}"

    def repeat(self, model: Sequence[LayoutNode], copy: Sequence[LayoutNode], is_last: bool) -> str:
        """Return the line for a subtree that is laid out as `model`, with all that differs."""
        told = []
        for one, own in zip(parts(model), parts(copy), strict=True):
            changes = [
                f"{word}{self._colour(colour)}"
                for word, name in (("", "color"), ("fill ", "fill"), ("border ", "border"))
                if (colour := getattr(own.style, name)) != getattr(one.style, name)
            ]
            width = Box(*own.pixel_box).width
            if (
                own.kind in ("box", "picture")
                and abs(width - Box(*one.pixel_box).width) > 2 * self._design.density
            ):
                changes.append(f"{self._px(width)} wide")
            if changes or own.text or one.text or own.checked is not None:
                told.append(" ".join([self._name(own), *changes]))
        which = "" if is_last else f" (as at {self._corner(model[0])})"
        return f"same {self._corner(copy[0])}{which}: {'; '.join(told)}".removesuffix(": ")

    def _name(self, node: LayoutNode) -> str:
        state = "selected " if node.role in ("tab", "link") else "checked "
        state *= bool(node.checked)
        if node.kind == "text":
            lines = " / ".join(map(cite, (node.text or "").split("\n")))
            return f"{state}{node.role or ''} {'?' * bool(node.doubtful)}{lines}".lstrip()
        if node.kind == "icon":
            return f"icon {node.text or ''}".rstrip()
        if node.kind == "group" and not node.role:
            return self._flow(node)
        return state + (node.role or node.kind)

    def _corner(self, node: LayoutNode) -> str:
        return ",".join(map(self._px, node.pixel_box[:2]))

    def _box(self, node: LayoutNode) -> str:
        box = Box(*node.pixel_box)
        width, height = (max(side, self._design.density) for side in (box.width, box.height))
        return f"{self._corner(node)} {self._px(width)}x{self._px(height)}"

    def _type(self, style: Style) -> Iterator[str]:
        yield self._fonts[self._spelled(font_of(style))]
        yield self._colour(style.color)
        yield "italic" * bool(style.italic)
        yield "underline" * bool(style.underline)
        if style.line_height:
            yield f"line-height {self._px(style.line_height)}"

    def _paint(self, node: LayoutNode) -> Iterator[str]:
        style = node.style
        yield self._colour(style.color)
        if style.fill:
            label = {"picture": "mean ", "rule": ""}.get(node.kind, "fill ")
            yield label + (style.gradient or self._colour(style.fill))
        if style.border:
            sides = "".join(f"-{side}" for side in style.border_sides or ())
            width = self._px(max(style.border_width or 0, self._design.density))
            yield f"border{sides} {width} {self._colour(style.border)}"
        if style.radii:
            yield f"radius {' '.join(map(self._px, style.radii))}"
        elif style.radius and self._px(style.radius) != "0":
            box = Box(*node.pixel_box)
            is_full = 2.1 * style.radius >= min(box.width, box.height)
            yield f"radius {'full' if is_full else self._px(style.radius)}"
        if cast := style.shadow:
            yield f"shadow 0 {self._px(cast.offset)} {self._px(cast.blur)} {cast.opacity:.0%} black"

    def _arrangement(self, node: LayoutNode) -> Iterator[str]:
        if node.style.padding:
            top, right, bottom, left = map(self._px, node.style.padding)
            sides = [top, right, bottom, left][
                : 4 if left != right else 3 if top != bottom else 2 if top != left else 1
            ]
            yield f"pad {' '.join(sides)}"
        if node.kind != "group" or node.role:
            yield self._flow(node)
        if gaps := node.gaps:
            if max(gaps) - min(gaps) <= 2 * self._design.density:
                yield f"gap {self._px(sum(gaps) / len(gaps))}"
            elif len(gaps) <= _MOST_GAPS:
                yield f"gap{'s' * (node.flow != 'grid')} {' '.join(map(self._px, gaps))}"
        if node.align:
            yield f"align {node.align}"

    def _flow(self, node: LayoutNode) -> str:
        return f"grid of {node.columns} columns" if node.columns else node.flow or ""

    def _spelled(self, font: Style) -> str:
        return f"{self._px(font.size or 0)}/{font.weight} {font.family}"

    def _colour(self, colour: str | None) -> str:
        return self._colours.get(colour, colour) if colour else ""

    def _px(self, length: float) -> str:
        return str(round(length / self._design.density))
