"""Rewrites an SVG's HTML labels, which resvg leaves blank, as SVG text."""

import re
import textwrap
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement

from foveal.images.lengths import length
from foveal.images.svg.names import local_name

_BREAKING = ("br", "p", "div", "li", "tr", "h1", "h2", "h3", "h4")
_USUAL_FONT_SIZE = 16
_DECLARATION = re.compile(r"([\w-]+)\s*:\s*([^;]*)")
_EXTENSIBILITY = "http://www.w3.org/TR/SVG11/feature#Extensibility"
# In ems.
_LINE_HEIGHT, _TIGHT_LINE_HEIGHT, _CHARACTER = 1.5, 1.2, 0.5
_BASELINE = 0.35
"""How far it lies under the middle of a line, in ems."""


def replace_html_labels(root: Element) -> bool:
    """Turn each `foreignObject` that holds words into text. Return whether any did."""
    labels = [
        (parent, child, lines)
        for parent in root.iter()
        for child in parent
        if local_name(child.tag) == "foreignObject" and (lines := _lines(child))
    ]
    for parent, label, lines in labels:
        texts = (one for one in parent if local_name(one.tag) == "text")
        if local_name(parent.tag) != "switch" or (fallback := next(texts, None)) is None:
            _become_text(label, lines)
        elif fallback.get("x") and not len(fallback):
            _complete(fallback, label, lines)
    # A browser has this feature, and so never shows draw.io's "Text is not SVG".
    for group in root.iterfind(f".//{{*}}g[@requiredFeatures='{_EXTENSIBILITY}']"):
        del group.attrib["requiredFeatures"]
    return bool(labels)


def _lines(label: Element) -> list[str]:
    return [line for part in "".join(_words(label)).split("\n") if (line := " ".join(part.split()))]


def _words(element: Element) -> Iterator[str]:
    if (tag := local_name(element.tag)) in ("style", "script"):
        return
    edge = "\n" if tag in _BREAKING else ""
    yield edge + (element.text or "").replace("\n", " ")
    for child in element:
        yield from _words(child)
        yield (child.tail or "").replace("\n", " ")
    yield edge


def _become_text(label: Element, lines: list[str]) -> None:
    """Centre the lines in the label's box, which Mermaid fits to them."""
    x, y, width, height = (length(label.get(name)) for name in ("x", "y", "width", "height"))
    rows = round(height / (_LINE_HEIGHT * _USUAL_FONT_SIZE))
    if len(lines) == 1 and rows > 1:  # The browser had wrapped it.
        fitting = max(int(width / _CHARACTER / _USUAL_FONT_SIZE), len(lines[0]) // rows, 1)
        lines = textwrap.wrap(lines[0], fitting, break_long_words=False)
    namespace, transform = label.tag.removesuffix("foreignObject"), label.get("transform", "")
    label.clear()
    label.tag = f"{namespace}g"
    label.set("transform", f"{transform} translate({x + width / 2} {y + height / 2})")
    for row, line in enumerate(lines):
        drop = (row - (len(lines) - 1) / 2) * _LINE_HEIGHT + _BASELINE
        place = {"dy": f"{drop:.2f}em", "style": "text-anchor: middle; stroke: none"}
        SubElement(label, f"{namespace}text", place).text = line


def _complete(fallback: Element, label: Element, lines: list[str]) -> None:
    """Put the whole label in place of draw.io's fallback, which is one line and cut short."""
    styles = (_DECLARATION.findall(one.get("style", "")) for one in label.iter())
    css = dict(pair for style in styles for pair in style)
    size = length(fallback.get("font-size")) or _USUAL_FONT_SIZE
    if css.get("white-space") == "normal" and (width := length(css.get("width"))) > size:
        fitting = int(width / _CHARACTER / size)
        lines = [
            row for one in lines for row in textwrap.wrap(one, fitting, break_long_words=False)
        ]
    align = css.get("align-items", "center")
    rows_above = (len(lines) - 1) * (0 if "start" in align else 1 if "end" in align else 0.5)
    if background := css.get("background-color"):  # It hides the line that the label lies on.
        fallback.attrib |= {"stroke": background, "stroke-width": str(size / 2)}
        fallback.attrib |= {"paint-order": "stroke", "stroke-linejoin": "round"}
    fallback.text = None
    for row, line in enumerate(lines):
        y = length(fallback.get("y")) + (row - rows_above) * _TIGHT_LINE_HEIGHT * size
        place = {"x": fallback.get("x", ""), "y": f"{y:.2f}"}
        SubElement(fallback, f"{fallback.tag.removesuffix('text')}tspan", place).text = line
