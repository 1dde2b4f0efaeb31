"""What people call the icons that the reader of controls names by their shape."""

import re

from foveal.evidence import Observation

# By the shape's name: what it is also called, and the characters that OCR takes it for.
_SYMBOLS = {
    "close": (r"dismiss|cross|clear|remove|[x×✕✖]", "xX×✕✖╳"),
    "plus": (r"add|new(?: tab)?|create|zoom in|increase|\+", "+＋"),
    "minus": (r"minimi[sz]e|zoom out|decrease|[-−]", "−"),
    "menu": (r"(?:open |main |navigation )*(?:menu(?: bar)?|drawer)|hamburger(?: menu)?", "≡☰"),
    "more": (r"more (?:options|actions)|overflow|ellipsis|kebab|(?:three[ -])?dots?|menu", "⋮⋯"),
    "back": (r"(?:go|navigate) back|navigate up|previous|(?:left|back) arrow", "←<‹"),
    "forward": (r"go forward|next|(?:right|forward) arrow", "→>›"),
    "chevron up": (r"(?:page |scroll |move )?up|up arrow|collapse", "↑"),
    "chevron down": (r"(?:page |scroll |move )?down|down arrow|expand", "↓▼▾"),
    "arrow up": (r"move up|up arrow", ""),
    "arrow down": (r"move down|down arrow", ""),
    "search": (r"find|magnif\w+(?: glass)?", ""),
    "settings": (r"gear|cog(?:wheel)?|preferences", "⚙"),
    "check": (r"tick|check ?mark|done|confirm", "✓✔√"),
    "star": (r"favou?rites?|bookmark", "☆★"),
    "heart": (r"like|favou?rites?", "♡♥"),
}


def symbols_called(label: str) -> set[str]:
    return {
        name
        for name, (words, _) in _SYMBOLS.items()
        if re.fullmatch(f"{name}|{words}", label, re.I)
    }


def symbol_of(seen: Observation) -> str | None:
    if seen.role in ("icon", "button") and seen.text in _SYMBOLS:
        return seen.text
    read = (name for name, (_, signs) in _SYMBOLS.items() if seen.text in set(signs))
    return next(read, None)
