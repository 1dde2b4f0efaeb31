"""Edits an SVG's elements before it is drawn: takes out its links, and rewrites its HTML."""

import re
import textwrap
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement

# resvg takes any other address of a picture for the path of a file.
_EMBEDDED = re.compile(r"\s*data:[\w/+;=. -]*,|#[\w.-]+\Z", re.ASCII)
_PICTURES = ("image", "feImage")
_LENGTH = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*([a-z]*)\s*")
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 9.6 / 2.54}
_BREAKING = ("br", "p", "div", "li", "tr", "h1", "h2", "h3", "h4")
_LINE_HEIGHT, _USUAL_FONT_SIZE = 1.5, 16
_BASELINE = 0.35
"""How far it lies under the middle of a line, in ems."""


def length(text: str | None) -> float:
    """Return a length in pixels, or 0 if it is absent or depends on what is around it."""
    found = _LENGTH.fullmatch(text or "")
    return float(found[1]) * _PIXELS.get(found[2], 0) if found else 0.0


def drop_references(root: Element) -> int:
    """Remove the address of every picture that is not in the file, and return their number."""
    links = [
        (element, name)
        for element in root.iter()
        if _local(element.tag) in _PICTURES
        for name, value in element.attrib.items()
        if _local(name) == "href" and not _EMBEDDED.match(value)
    ]
    for element, name in links:
        del element.attrib[name]
    return len({element for element, _ in links})


def replace_html_labels(root: Element) -> bool:
    """Turn each `foreignObject`, which resvg leaves blank, into text. Return whether any was.

    Mermaid writes its labels so. Where a `switch` offers text in its place, resvg draws that.
    """
    labels = [
        (child, lines)
        for parent in root.iter()
        if _local(parent.tag) != "switch" or not any(_local(one.tag) == "text" for one in parent)
        for child in parent
        if _local(child.tag) == "foreignObject" and (lines := _lines(child))
    ]
    for label, lines in labels:
        _become_text(label, lines)
    return bool(labels)


def _lines(label: Element) -> list[str]:
    return [line for part in "".join(_words(label)).split("\n") if (line := " ".join(part.split()))]


def _words(element: Element) -> Iterator[str]:
    if (tag := _local(element.tag)) in ("style", "script"):
        return
    edge = "\n" if tag in _BREAKING else ""
    yield edge + (element.text or "").replace("\n", " ")
    for child in element:
        yield from _words(child)
        yield (child.tail or "").replace("\n", " ")
    yield edge


def _become_text(label: Element, lines: list[str]) -> None:
    x, y, width, height = (length(label.get(name)) for name in ("x", "y", "width", "height"))
    rows = round(height / (_LINE_HEIGHT * _USUAL_FONT_SIZE))
    if len(lines) == 1 and rows > 1:  # The browser had wrapped it.
        fitting = max(int(2 * width / _USUAL_FONT_SIZE), len(lines[0]) // rows, 1)
        lines = textwrap.wrap(lines[0], fitting, break_long_words=False)
    namespace, transform = label.tag.removesuffix("foreignObject"), label.get("transform", "")
    label.clear()
    label.tag = f"{namespace}g"
    label.set("transform", f"{transform} translate({x + width / 2} {y + height / 2})")
    for row, line in enumerate(lines):
        drop = (row - (len(lines) - 1) / 2) * _LINE_HEIGHT + _BASELINE
        place = {"dy": f"{drop:.2f}em", "style": "text-anchor: middle; stroke: none"}
        SubElement(label, f"{namespace}text", place).text = line


def _local(name: str) -> str:
    return name.rpartition("}")[2]
