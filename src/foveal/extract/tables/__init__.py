"""Finds tables, ruled or not, and turns their text into rows of cells."""

from foveal.extract.tables.reader import extract_tables

__all__ = ["extract_tables"]
