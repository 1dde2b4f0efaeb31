"""The names that others need to know. The model holds the full list."""

OTHER = "(other)"
"""The model's class for an icon with none of its meanings."""
NO_ICON = "(no icon)"
"""Its class for letters, and for scraps of larger things."""

VERDICTS = frozenset({"check", "close", "warning"})
"""The icons that say passed, failed or doubtful wherever they stand."""
STATUS_GLYPHS = VERDICTS | {"check circle", "close circle", "error", "info", "blocked"}
STATUS_GLYPHS |= {"dot", "circle", "spinner", "clock"}
"""The icons that may tell the state of the row that they stand in."""
