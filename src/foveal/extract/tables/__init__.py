"""Tables, ruled or not: from the scene's text and the edges around it to rows of cells."""

from foveal.extract.tables.reader import extract_tables

__all__ = ["extract_tables"]
