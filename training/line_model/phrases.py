"""Text to draw: interface phrases, prose, code, identifiers and numbers, in several scripts."""

import functools
import itertools
import json
import random
import re
import string
from pydoc_data.topics import topics

from foveal.ocr.line_input import ACCENTED, ASCII, CYRILLIC, CYRILLIC_TWINS, SYMBOLS
from training.line_model.assets import ASSETS
from training.texts import LOOK_ALIKES, OPERATORS, source_line

LANGUAGES = {
    "en": ("en",),
    "latin": ("de", "fr", "es", "pt", "it", "pl", "cs", "tr", "sv", "da", "hu", "ro", "de", "fr"),
    "cyrillic": ("ru", "ru", "ru", "ru", "uk", "bg"),
    "cjk": ("zh", "zh", "ja"),
    "unknown": ("ko", "ko", "vi", "vi", "ar", "he", "th", "hi", "el", "ta", "bn"),
}
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
_UNITS = "% % % ms s m h d K k M B KB MB GB kB MiB GiB px x °C ° req/s fps µs m² pt"
_EXTENSIONS = "py js ts tsx json md txt html css yml go rs java c h png sh log xml vue csv lock"
_ACRONYMS = "AI API CI CLI CPU GUI ID IDE IO IP ISO KPI OK PID SQL UI URI URL UUID"
_UNKNOWN_LETTERS = "αβγδεθλπρσφωΔΣΩðþāēīđħ"
_PLACEHOLDER = re.compile(r"%\(\w+\)\w|%\w|\{\w*\}|<[^>]*>|[\u200b-\u200f\u202a-\u202e\xad]")


@functools.cache
def _phrases() -> dict[str, list[str]]:
    listed = json.loads((ASSETS / "phrases.json").read_text())
    listed["prose"] = re.split(r"(?<=\.)\s", " ".join(topics.values()))
    return {
        language: [text for one in phrases if (text := " ".join(_PLACEHOLDER.sub("", one).split()))]
        for language, phrases in listed.items()
    }


@functools.cache
def _common_words() -> list[str]:
    return re.findall(r"[A-Za-z]{2,}", " ".join(_phrases()["en"] + _phrases()["prose"][::8]))


def make_text(rng: random.Random, language: str, length: int) -> str:
    """Return about `length` characters in one of the catalogues' languages, mixed with tokens."""
    kind, text = rng.random(), ""
    if length == 1 and kind < 0.3:
        return rng.choice("++±±--−*=×#%{}" + 2 * string.digits + string.ascii_uppercase)
    if 0.93 < kind <= 0.99:
        # Lone characters, which would otherwise nearly always be icons.
        lone = 3 * string.digits + string.ascii_letters + "+++***<>=&-/|"
        return " ".join(_some(rng, lone, rng.choice((1, 1, 2))) for _ in range(length // 3 + 1))
    if kind > 0.99:
        return "".join(rng.choice("^^^~") * rng.randint(1, length) for _ in range(2))
    while len(text) < length:
        if language != "en" and rng.random() < 0.8:
            part = _excerpt(rng, rng.choice(_phrases()[language]), length)
            if rng.random() < 0.12 and language in LANGUAGES["cyrillic"]:
                part = _some(rng, CYRILLIC + CYRILLIC_TWINS, 8) if kind < 0.4 else part.upper()
        elif kind < 0.2 and rng.random() < 0.85:
            part = _excerpt(rng, rng.choice(_phrases()[rng.choice(("en", "prose"))]), length)
            part = part.upper() if kind < 0.02 else part.title() if kind < 0.06 else part
        elif kind < 0.36:
            part = _excerpt(rng, source_line(rng), length)
        elif kind < 0.5 and rng.random() < 0.8:
            part = _word(rng).upper() if kind < 0.385 else _word(rng).capitalize()
        else:
            part = _token(rng)
        text += f" {part}"
    return " ".join(text[: round(1.5 * length) + 6].split())


def _excerpt(rng: random.Random, text: str, length: int) -> str:
    words = text.split()
    start = rng.randrange(len(words)) if len(text) > 2 * length and rng.random() < 0.6 else 0
    ends = itertools.accumulate(len(word) + 1 for word in words[start:])
    return " ".join(words[start : start + 1 + sum(end < length for end in ends)])


def _word(rng: random.Random) -> str:
    if rng.random() < 0.6:
        return rng.choice(_common_words())
    return rng.choice(_phrases()["words"]).removesuffix("'s" if rng.random() < 0.9 else "")


def _some(rng: random.Random, characters: str, most: int) -> str:
    return "".join(rng.choices(characters, k=rng.randint(1, most)))


def _identifier(rng: random.Random) -> str:
    words = [_word(rng).lower() for _ in range(rng.randint(1, 3))]
    if rng.random() < 0.25:
        short = rng.choice(
            ("id", "Id", "ID", "IO", "UI", "AI", "API", "URL", "In", "Is", "CI", "I")
        )
        words.insert(rng.choice((0, len(words), len(words))), short)
    camel = "".join(word[0].upper() + word[1:] for word in words)
    snake = "_".join(words)
    forms = (camel, camel, camel[0].lower() + camel[1:], snake, snake.upper(), "-".join(words))
    return rng.choice((*forms, *forms, ".".join(words), f"__{words[0]}__", f"_{snake}"))


def _number(rng: random.Random) -> str:
    value = rng.random() * 10 ** rng.choice((0, 1, 1, 2, 2, 3, 4, 5, 7))
    text = format(
        round(value, rng.choice((-1, 0, 1, 2, 2))),
        rng.choice((",.0f", ".0f", ",.2f", ".1f", ".3f", ".0f")),
    )
    if rng.random() < 0.12:
        text = text.translate(str.maketrans(",.", rng.choice((".,", " ,"))))
    before = rng.choice(
        ("",) * 14 + ("-", "-", "+", "$", "$", "$", "€", "£", "¥", "#", "-$", "~", "<")
    )
    after = rng.choice(("", " ")) + rng.choice(_UNITS.split()) if rng.random() < 0.35 else ""
    return before + text + after


def _date(rng: random.Random) -> str:
    year, month, day = rng.randint(1970, 2035), rng.randint(1, 12), rng.randint(1, 31)
    time = ":".join(f"{rng.randrange(n):02}" for n in (24, 60, 60)[: rng.randint(2, 3)])
    name, half = _MONTHS.split()[month - 1], rng.choice(("AM", "PM", "am", "pm"))
    iso = f"{year}-{month:02}-{day:02}"
    forms = (iso, f"{iso} {time}", f"{iso}T{time}Z", f"{month}/{day}/{year}", time)
    forms += (f"{day:02}.{month:02}.{year}", f"{name} {day}, {year}", f"{day} {name}")
    return rng.choice((*forms, f"{time.removeprefix('0')} {half}"))


def _path(rng: random.Random) -> str:
    slash = rng.choice("////\\")
    start = (
        "C:\\" if slash == "\\" else rng.choice(("", "", "", "/", "./", "~/", "https://", "../"))
    )
    parts = [rng.choice((_word, _word, _identifier))(rng) for _ in range(rng.randint(1, 3))]
    ends = ("", f".{rng.choice(_EXTENSIONS.split())}", f"?{_word(rng)}={rng.randrange(99)}&")
    line = f":{rng.randrange(400)}" if rng.random() < 0.15 else ""
    return start + slash.join(parts) + rng.choices(ends, (3, 6, 1))[0] + line


def _token(rng: random.Random) -> str:
    word, number = functools.partial(_word, rng), rng.randrange
    brackets = ("()", "()", "()", "[]", "{}", "<>", '""', '""', "''", "''", "``", "“”", "‘’", "«»")
    cron = ("*", "*", "*", str(number(10)), str(number(60)), f"*/{number(30)}", "0")
    makers = (
        (3, lambda: _some(rng, ASCII, 7)),
        (2, lambda: _some(rng, string.ascii_letters + string.digits, 10)),
        (1, lambda: _some(rng, "".join(rng.sample(LOOK_ALIKES, 2)), 5)),
        (2, lambda: _some(rng, "0123456789abcdef", 14)),
        (2, lambda: f"{_some(rng, string.ascii_uppercase, 4)}{rng.choice('- -_')}{number(9999)}"),
        (2, lambda: _some(rng, string.ascii_uppercase, 5)),
        (1, lambda: rng.choice(_ACRONYMS.split())),
        # A round first letter is otherwise taken for a radio button or a magnifier.
        (1.5, lambda: rng.choice("OOOCCDGQ0o") + word()[1:].lower()),
        (
            0.8,
            lambda: (
                _some(rng, "0123456789", 3)
                + rng.choice(".,:")
                + rng.choice(("1", "11", "88", "1x"))
            ),
        ),
        (
            2,
            lambda: (
                rng.choice(("", "v"))
                + ".".join(str(number(10 ** number(1, 3))) for _ in range(number(2, 5)))
            ),
        ),
        (9, lambda: _number(rng)),
        (3, lambda: str(number(10 ** number(1, 4)))),
        (3, lambda: _date(rng)),
        (3, lambda: _path(rng)),
        (1, lambda: f"{word()}@{word()}.{rng.choice(('com', 'org', 'io'))}".lower()),
        (5, lambda: _identifier(rng) + rng.choice(("", "", "", "()", "()", "();", ":", "[]", ","))),
        (5, lambda: word() + rng.choice(("", "", "", *",.:;!?*", "...", "…", "'s", "’s"))),
        (3, lambda: rng.choice((_word, _number, _identifier))(rng).join(rng.choice(brackets))),
        (1.5, lambda: rng.choice(("-", "--", "/", "$", "@", "#", ".", "+")) + word()),
        (2, lambda: rng.choice(("", word())) + rng.choice(OPERATORS.split())),
        (0.5, lambda: " ".join(rng.choices(cron, k=5))),
        (0.4, lambda: rng.choice("^^~-=*._") * number(2, 9)),
        (3.5, lambda: rng.choice("-+-+/|&=:·•–—>" + string.punctuation)),
        (1.5, lambda: rng.choice(SYMBOLS) + rng.choice(("", str(number(100))))),
        (0.8, lambda: rng.choice(_UNKNOWN_LETTERS) + rng.choice(("", "", word()[:3]))),
        (0.2, lambda: rng.choice("¿¡") + word().capitalize()),
        (1.5, lambda: rng.choice(ACCENTED).join((word()[:3], word()[-2:]))),
    )
    weights, choices = zip(*makers, strict=True)
    token: str = rng.choices(choices, weights)[0]()
    return token
