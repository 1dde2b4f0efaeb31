"""Makes text to draw: real source code, and random strings that spelling cannot guess."""

import functools
import random
import string
import sysconfig
from pathlib import Path

from foveal.ocr.cell_format import ACCENTED, ASCII, SYMBOLS

WIDE_FILLER = "\0"
"""Stands in the second cell of a wide character."""
LOOK_ALIKES = (
    "0O",
    "0O",
    "0Oo8BD",
    "1lI",
    "1lI|i!j",
    "'`\",.",
    ":;.,",
    "-_~=^",
    "()[]{}",
    "5S2Z6G9gq",
    "mnrwuv",
)
OPERATORS = "-> => == === != !== <= >= && || :: ++ -- ** // /* */ <- |> := ?. ?? ... </ /> <!-- __"
BORDERS = "┌─┬┐ ├─┼┤ └─┴┘ ┌─┬┐ ├─┼┤ └─┴┘ ╭─┬╮ ╰─┴╯ ╔══╗ ╚══╝ ━━━━ ────"
WIDE = ((0x4E00, 0x5400), (0x3041, 0x3094), (0x30A1, 0x30F4), (0xAC00, 0xAE00), (0x1F300, 0x1F5FF))
FOREIGN = ((0x430, 0x44F), (0x430, 0x44F), (0x3B1, 0x3B9), (0x5D0, 0x5EA))
RARE = ((0x100, 0x17E), (0x1EA0, 0x1EF9), (0x2200, 0x2211), (0x2600, 0x266F), (0xE0A0, 0xE0A2))


@functools.cache
def source_lines() -> list[list[str]]:
    """Return ASCII lines from the Python installation, one list for each kind of file."""
    kinds = []
    for pattern in ("*.py", "*.py", "*.h", "*.js", "*.json", "*.yaml", "*.sh", "METADATA"):
        roots = {Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib")}
        paths = sorted(path for root in roots for path in root.rglob(pattern) if path.is_file())
        lines: set[str] = set()
        for path in random.Random(len(kinds)).sample(paths, min(len(paths), 600)):
            text = path.read_text("utf-8", errors="replace").expandtabs(4)
            lines.update(line[:200].rstrip() for line in text.splitlines()[:600])
        if usable := sorted(line for line in lines if line.isascii() and line.isprintable()):
            kinds.append(usable)
    return [lines for lines in kinds if len(lines) > 1000]


def source_line(rng: random.Random) -> str:
    return rng.choice(rng.choice(source_lines()))


def make_line(rng: random.Random, width: int, foreign: bool) -> str:
    """Return one character for each of `width` cells."""
    kind = rng.random()
    if kind < 0.04:
        line = ""
    elif kind < 0.12:
        line = " " * rng.randrange(width // 2) + _mark(rng)
    else:
        line = " " * rng.choice((0, 0, 0, 1, 2, 4, 8))
        end = width if rng.random() < 0.75 else rng.randrange(width)
        while len(line) < end:
            if foreign and rng.random() < 0.3:
                line += _foreign(rng) + rng.choice(("", " "))
            elif kind < 0.5 and rng.random() < 0.8:
                line += source_line(rng).strip() + " "
            else:
                line += _token(rng) + rng.choice(("", " ", " ", " ", " ", "  ", "    "))
    return line[:width].ljust(width)


def _some(rng: random.Random, characters: str, most: int) -> str:
    return "".join(rng.choices(characters, k=rng.randint(1, most)))


def _mark(rng: random.Random) -> str:
    """Return what stands alone on a line: a closing bracket, an underline, a prompt."""
    if rng.random() < 0.5:
        return _some(rng, "{}[]();,$>|*/#-+~.\"'`:", 3)
    return "".join(rng.choice("^^~-=_*.#+─") * rng.randint(1, 18) for _ in range(rng.randint(1, 3)))


def _token(rng: random.Random) -> str:
    words = source_line(rng).split() or ["x"]
    number = rng.randrange
    makers = (
        (5, lambda: _some(rng, ASCII, 10)),
        (4, lambda: _some(rng, string.ascii_letters + string.digits, 16)),
        (4, lambda: _some(rng, "".join(rng.sample(LOOK_ALIKES, 2)), 8)),
        (2, lambda: _some(rng, "0123456789abcdef", 20)),
        (1, lambda: _some(rng, string.ascii_uppercase + string.digits, 12)),
        (3, lambda: rng.choice(".:-/,").join(_some(rng, string.digits, 4) for _ in range(3))),
        (2, lambda: f"{number(10 ** number(1, 5))}{rng.choice(('', '', '%', 'ms', 's', 'K'))}"),
        (5, lambda: rng.choice(words)),
        (1, lambda: rng.choice(words).upper()),
        (2, lambda: (quote := rng.choice("'\"`")) + rng.choice(words) + quote),
        (0.9, lambda: rng.choice(words).join(rng.choice(("‘’", "‘’", "‘’", "“”", "«»")))),
        (1, lambda: rng.choice(("-", "--", "/", "./", "~/", "$", "@")) + rng.choice(words)),
        (2, lambda: rng.choice(OPERATORS.split())),
        (1, lambda: _mark(rng)),
        (1.5, lambda: f" {rng.choice(SYMBOLS.translate(dict.fromkeys(map(ord, '“”‘’'))))} "),
        (0.7, lambda: _splice(rng, rng.choice(words), rng.choice(ACCENTED))),
        (0.7, lambda: _frame(rng)),
        (3, lambda: f" {rng.choice('-*-*' + string.punctuation)} "),
        (1.5, lambda: rng.choice(("├── ", "└── ", "│   ", "│ ", " │ ", "| ", "┃ ", "║ ", "+---"))),
        (0.1, lambda: "█" * number(3, 12) + "░" * number(8)),
    )
    weights, choices = zip(*makers, strict=True)
    token: str = rng.choices(choices, weights)[0]()
    return token


def _frame(rng: random.Random) -> str:
    """Return a border of a drawn table: a start, a line, junctions and an end."""
    start, line, junction, end = rng.choice(BORDERS.split())
    return start + junction.join(line * rng.randint(2, 5) for _ in range(rng.randint(1, 3))) + end


def _splice(rng: random.Random, word: str, character: str) -> str:
    at = rng.randint(0, len(word))
    return word[:at] + character + word[at:]


def _foreign(rng: random.Random) -> str:
    kind = rng.random()
    if kind < 0.5:
        span = rng.choice(WIDE)
        return "".join(chr(rng.randint(*span)) + WIDE_FILLER for _ in range(rng.randint(1, 6)))
    if kind < 0.75:
        span = rng.choice(FOREIGN)
        return " " + "".join(chr(rng.randint(*span)) for _ in range(rng.randint(4, 9))) + " "
    return _splice(rng, _some(rng, string.ascii_lowercase, 4), chr(rng.randint(*rng.choice(RARE))))
