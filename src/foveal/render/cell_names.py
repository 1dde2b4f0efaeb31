"""Puts a spreadsheet's column letters and row numbers around its cells, as on the screen."""

from foveal.schema.evidence import Observation


def with_cell_names(table: Observation) -> Observation:
    """Return the table with the letters as its head, and the numbers as its first column."""
    if not (table.rows and table.column_letters and table.row_numbers):
        return table
    numbered = zip(table.row_numbers, table.rows, strict=False)
    rows = (("", *table.column_letters), *((number, *row) for number, row in numbered))
    doubtful = tuple((row + 1, column + 1) for row, column in table.doubtful_cells or ())
    return table.model_copy(update={"rows": rows, "doubtful_cells": doubtful or None})
