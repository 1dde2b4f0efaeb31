"""Corrects digits that OCR read as letters, from the pattern that category labels share."""

import re
from collections import Counter

from foveal.extract.charts.canvas import ChartLabel

_DIGITS = str.maketrans("oOiIlS", "001115")
_NUMBERED = re.compile(r"(\D*)(\d+)")


def correct_numbering(labels: list[ChartLabel]) -> list[ChartLabel]:
    """Return the labels with such digits corrected: among W8, W9 and W11, "wi0" is W10."""
    stems = Counter(found[1] for label in labels if (found := _NUMBERED.fullmatch(label.text)))
    stem, count = stems.most_common(1)[0] if stems else ("", 0)
    if count < max(0.5 * len(labels), 3):
        return labels

    def correct(label: ChartLabel) -> ChartLabel:
        start, rest = label.text[: len(stem)], label.text[len(stem) :].translate(_DIGITS)
        fits = start.casefold() == stem.casefold() and rest.isdigit()
        return ChartLabel(stem + rest, label.box) if fits and stem + rest != label.text else label

    return [correct(label) for label in labels]
