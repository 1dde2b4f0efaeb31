"""Tables, ruled or not: from the scene's text and the edges around it to rows of cells."""

from foveal.readers.pixels.tables.reader import read_tables

__all__ = ["read_tables"]
