"""Lays out the sheets of an OpenDocument workbook so that no cell is cut or runs into the next."""

import copy
import io
import unicodedata
import zipfile
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from foveal.images.lengths import length

_OASIS = "urn:oasis:names:tc:opendocument:xmlns"
_OFFICE, _STYLE, _TABLE, _TEXT, _DRAW, _FO = (
    f"{{{_OASIS}:{name}:1.0}}"
    for name in ("office", "style", "table", "text", "drawing", "xsl-fo-compatible")
)
_STYLE_NAME, _REPEATED = f"{_TABLE}style-name", f"{_TABLE}number-columns-repeated"
_COPY_OF_LINKED_SHEET = "ta_extref"
"""The style of the tables that hold values from other workbooks, and are no sheets."""
# In pixels, enough for type of 14 points.
_CHARACTER, _WIDEST, _PADDING = 10, 2000, 12


class Sheet(NamedTuple):
    name: str
    is_hidden: bool
    is_empty: bool
    comments: int


def fit_columns(workbook: bytes) -> tuple[bytes, list[Sheet]]:
    """Return the workbook with columns as wide as their text, and its sheets."""
    with zipfile.ZipFile(io.BytesIO(workbook)) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    roots = {name: ElementTree.fromstring(parts[name]) for name in ("content.xml", "styles.xml")}
    (styles,) = roots["content.xml"].findall(f"{_OFFICE}automatic-styles")
    found = roots["content.xml"].findall(f"*/*/{_TABLE}table")
    tables = [one for one in found if one.get(_STYLE_NAME) != _COPY_OF_LINKED_SHEET]
    for table in tables:
        _widen(table, styles)
    for name, root in roots.items():
        _pad_cells(root)
        root.set("xmlns:of", f"{_OASIS}:of:1.2")  # Only formulas name it, so it would be dropped.
        parts[name] = ElementTree.tostring(root, "utf-8")
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as package:
        for name, content in parts.items():
            package.writestr(name, content)
    displayed = _properties(styles, f"{_TABLE}display")
    return saved.getvalue(), [_describe(table, displayed) for table in tables]


def _pad_cells(root: Element) -> None:
    """Part each number, which stands at the right of its cell, from the text in the next."""
    tag = f"{_STYLE}table-cell-properties"
    for style in root.iterfind(f".//{_STYLE}style[@{_STYLE}family='table-cell']"):
        if (properties := style.find(tag)) is None:
            properties = SubElement(style, tag)
        for side in ("left", "right"):
            properties.set(f"{_FO}padding-{side}", _in_points(_PADDING))


def _in_points(pixels: float) -> str:
    return f"{pixels / length('1pt'):.1f}pt"


def _describe(table: Element, displayed: dict[str, str]) -> Sheet:
    return Sheet(
        name=table.get(f"{_TABLE}name", ""),
        is_hidden=displayed.get(table.get(_STYLE_NAME, "")) == "false",
        is_empty=not any(one.tag.startswith((_TEXT, _DRAW)) for one in table.iter()),
        comments=len(table.findall(f".//{_OFFICE}annotation")),
    )


def _properties(styles: Element, attribute: str) -> dict[str, str]:
    """Return the attribute's value in each style that sets it, by the style's name."""
    return {
        style.get(f"{_STYLE}name", ""): value
        for style in styles
        for properties in style
        if (value := properties.get(attribute))
    }


def _widen(table: Element, styles: Element) -> None:
    widths = _properties(styles, f"{_STYLE}column-width")
    needed = _needed_widths(table, _properties(styles, f"{_FO}wrap-option"))
    for index, column in enumerate(_first_columns(table, len(needed))):
        width = max(needed[index], length(widths.get(column.get(_STYLE_NAME, "")))) + 2 * _PADDING
        column.set(_STYLE_NAME, name := f"fitted{len(styles)}")
        names = {f"{_STYLE}name": name, f"{_STYLE}family": "table-column"}
        style = SubElement(styles, f"{_STYLE}style", names)
        properties = SubElement(style, f"{_STYLE}table-column-properties")
        properties.set(f"{_STYLE}column-width", _in_points(width))


def _needed_widths(table: Element, wrapping: dict[str, str]) -> list[int]:
    """Return the width of each column's longest line, but for merged and wrapped cells."""
    needed: dict[int, int] = {}
    titles = []
    for row in table.iter(f"{_TABLE}table-row"):
        cells = list(_filled_cells(row))
        for index, cell in cells:
            is_wrapped = wrapping.get(cell.get(_STYLE_NAME, "")) == "wrap"
            is_free = not is_wrapped and cell.get(f"{_TABLE}number-columns-spanned", "1") == "1"
            width = max(map(_width_of, cell.findall(f"{_TEXT}p"))) if is_free else 0
            is_title = len(cells) == 1 and cell.get(f"{_OFFICE}value-type") == "string"
            needed[index] = max(needed.get(index, 0), 0 if is_title else width)
            if is_title:
                titles.append((index, width))
    widths = [needed.get(index, 0) for index in range(max(needed, default=-1) + 1)]
    # Text that is alone in its row runs on over the other columns, up to the page's edge.
    for index, width in titles:
        widths[-1] += max(width - sum(widths[index:]), 0)
    return widths


def _filled_cells(row: Element) -> Iterator[tuple[int, Element]]:
    """Yield the column and the element of each cell that has text."""
    stop = 0
    for cell in row:
        start, stop = stop, stop + int(cell.get(_REPEATED, 1))
        if cell.find(f"{_TEXT}p") is not None:
            yield from ((index, cell) for index in range(start, stop))


def _width_of(line: Element) -> int:
    count = sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in "".join(line.itertext()))
    return min(_CHARACTER * count, _WIDEST)


def _first_columns(table: Element, count: int) -> Iterator[Element]:
    """Yield an element of its own for each of the first columns, by splitting repeated ones."""
    parents = {
        column: one for one in table.iter() for column in one.findall(f"{_TABLE}table-column")
    }
    for column in list(table.iter(f"{_TABLE}table-column")):
        parent, repeats = parents[column], int(column.get(_REPEATED, 1))
        own = [copy.copy(column) for _ in range(min(repeats, count))]
        for one in own:
            one.attrib = {**column.attrib, _REPEATED: "1"}
        column.set(_REPEATED, str(repeats - len(own)))
        at = list(parent).index(column)
        parent[at : at + 1] = [*own, column] if repeats > len(own) else own
        count -= len(own)
        yield from own
