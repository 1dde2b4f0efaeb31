"""Matches words to the icons that the controls extractor names by their shape."""

import re

from foveal.schema.elements import BoxedElement, Control

# Other words for each shape, and the characters that OCR takes it for. A word describes the
# shape, or is its name in Material Icons or Octicons; what it does depends on the program.
_ICONS = {
    "close": (r"cross|[x×✕✖]", "xX×✕✖╳"),
    "plus": (r"add|\+", "+＋"),
    "minus": (r"[-−]", "−"),
    "menu": (r"hamburger", "≡☰"),
    "more": (r"ellipsis|kebab|(?:three[ -])?dots", "⋮⋯"),
    "back": (r"(?:left|back) arrow", "←<‹"),
    "forward": (r"(?:right|forward) arrow", "→>›"),
    "chevron up": (r"up arrow", "↑"),
    "chevron down": (r"down arrow", "↓▼▾"),
    "arrow up": (r"up arrow", ""),
    "arrow down": (r"down arrow", ""),
    "search": (r"magnif\w+(?: glass)?", ""),
    "settings": (r"gear|cog(?:wheel)?", "⚙"),
    "check": (r"done|tick|check ?mark", "✓✔√"),
    "star": (r"[☆★]", "☆★"),
    "heart": (r"favou?rite|[♡♥]", "♡♥"),
}


def icons_called(label: str) -> set[str]:
    """Return the names of the icons that `label` describes."""
    return {
        name for name, (words, _) in _ICONS.items() if re.fullmatch(f"{name}|{words}", label, re.I)
    }


def icon_of(element: BoxedElement) -> str | None:
    """Return the name of the icon that an element is, or that OCR read as a character."""
    is_pressed = isinstance(element, Control) and element.role in ("icon", "button")
    if is_pressed and element.text in _ICONS:
        return element.text
    return next((name for name, (_, signs) in _ICONS.items() if element.text in set(signs)), None)
