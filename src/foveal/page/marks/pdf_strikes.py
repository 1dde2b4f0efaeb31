"""Hands the strikes that were found in a PDF's text layer to the lines made from it."""

from collections.abc import Iterator, Sequence

from foveal.geometry import covered
from foveal.images.picture import TextSpan
from foveal.schema.elements import TextLine


def struck_stretches(line: TextLine, spans: Sequence[TextSpan]) -> Iterator[tuple[int, int]]:
    """Yield the offsets in a line of what the spans in its place have struck."""
    for span in spans:
        if covered(span.box, line.box) > 0.5 and (at := line.text.find(span.text)) >= 0:
            for start, stop in span.struck:
                yield at + stop - len(span.text[start:stop].lstrip()), at + stop
