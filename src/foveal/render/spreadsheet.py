"""Writes tables and chart values as CSV, in which no cell can be a formula."""

import csv
import io
import re

from foveal.render.quoting import inert
from foveal.schema.evidence import Evidence

_NUMBER = re.compile(r"[-+]?[$€£¥]?[\d.,]*%?")
# Some locales part cells at a semicolon or a tab, whatever the file meant.
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t]))(?=[\s\"]*[-+=@－＋＝＠])")


def render_csv(evidence: Evidence) -> str:
    """Return every table and chart that has rows, with a blank line between them."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    for number, rows in enumerate(seen.rows for seen in evidence.observations if seen.rows):
        output.write("\n" * bool(number))
        writer.writerows([_as_text(cell) for cell in row] for row in rows)
    return output.getvalue()


def _as_text(cell: str) -> str:
    return cell if _NUMBER.fullmatch(cell) else _FORMULA_START.sub("'", inert(cell))
