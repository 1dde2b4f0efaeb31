"""Marks text as safe to copy or doubtful: a whole line, or one piece or cell of it."""

from collections.abc import Iterator

from foveal.render.quoting import quote
from foveal.render.transcript import TextRow, written

SAFE_MARK, UNSURE_MARK = "|", "?"
_OPENING, _CLOSING = f"⟦{UNSURE_MARK}", "⟧"  # Code and logs are full of plain brackets.
_MOST_ENCLOSED = 3


def enclose(doubtful: str) -> str:
    """Return a doubtful piece or cell between the brackets that say so."""
    return f"{_OPENING}{doubtful}{_CLOSING}"


def marked_line(line: TextRow) -> str:
    """Return a line with its mark. A few doubtful pieces are enclosed, and leave the rest safe."""
    text = quote(line.text)
    # A line that quoting had to change is no longer what the image shows.
    if text != line.text or not (line.safe_to_copy or _can_enclose(line)):
        return f"{UNSURE_MARK} {text}"
    parts = (enclose(part) if is_doubtful else part for part, is_doubtful in split_doubts(line))
    return f"{SAFE_MARK} {''.join(parts)}"


def split_doubts(line: TextRow) -> Iterator[tuple[str, bool]]:
    """Yield the parts that make up a line's text, each with whether it is doubtful."""
    end = 0
    for piece in line.pieces:
        words = written(piece).lstrip(" ")
        start = line.text.index(words, end)
        yield line.text[end:start], False
        yield words, not piece.safe_to_copy
        end = start + len(words)


def _can_enclose(line: TextRow) -> bool:
    """Whether most of a line is safe, and brackets would show plainly which part is not."""
    doubtful = [piece.text for piece in line.pieces if not piece.safe_to_copy]
    is_mostly_safe = 2 * sum(map(len, doubtful)) < sum(len(piece.text) for piece in line.pieces)
    is_plain = _OPENING not in line.text and _CLOSING not in line.text
    return is_mostly_safe and is_plain and len(doubtful) <= _MOST_ENCLOSED
