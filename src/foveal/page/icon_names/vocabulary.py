"""The names that others need to know. The model holds the full list."""

OTHER = "(other)"
"""The model's class for an icon with none of its meanings."""
NO_ICON = "(no icon)"
"""Its class for letters, and for scraps of larger things."""

STATUS_GLYPHS = frozenset(
    {"check", "check circle", "close", "close circle", "warning", "error", "info", "blocked"}
    | {"dot", "circle", "spinner", "clock"}
)
"""The icons that may tell the state of the row that they stand in."""
