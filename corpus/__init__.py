"""Screenshots of real programs, rendered in Chromium and labelled from the DOM."""

from corpus.making import make

__all__ = ["make"]
