"""Words what the sentences about defects and about a mock-up have in common."""

_LONGEST_WORDS = 36


def quoted(text: str) -> str:
    """Return the start of an image's words on one line, between quotation marks."""
    words = " ".join(text.split())
    return f'"{words if len(words) <= _LONGEST_WORDS else words[: _LONGEST_WORDS - 1] + "…"}"'
