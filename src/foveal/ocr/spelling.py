"""Corrects look-alike characters where the other one spells nothing."""

import re
from dataclasses import replace

from foveal.ocr.ctc import Symbol, spell
from foveal.ocr.line_input import CYRILLIC

UNDECIDED = 0.6
LOOK_ALIKES = "Il1Oo0"
_CODE = re.compile(r"\S*(\d[IlO]|[IlOo]\d|[a-z]-[O0]\d|[Il]{2}\b(?<![a-z]ll)(?<!\b[A-HJ-Z]ll))\S*")
_LOPSIDED_SPACE = re.compile(r"(?<=[A-Za-z]\+) (?=[\w+])|(?<=[A-Za-z]) (?=\+[A-Za-z])")
_SPACE_IN_A_NUMBER = re.compile(r"(?<=\d) (?=\d)")
_CLEAR_SPACE, _DOUBTFUL_SPACE = 0.98, 0.85
_CONTRACTION = re.compile(r"(?<=[A-Za-z]['’])[Il]{2}\b(?![-'’])")
# `I` and `l` are one shape in many fonts. After these letters, only camel case has `Id` or `In`.
_CAMEL_CASE_I = re.compile(
    r"(?<=[A-Za-z][bcdfghkmnpstvwxz])l(?=ds?(?![a-z])|n[a-z]{2})"
    r"|(?:(?<=[a-z][a-z]er)|(?<=[a-z][a-vx-z]or)|(?<=[a-z][cdglnprstuvz]e))l(?=ds?(?![a-z]))"
)
_L_AFTER_A_CAPITAL = re.compile(r"(?<=\b[BCFGPS])I(?=[aeiouy][a-z]{2})|(?<=\b[EO])I(?=[a-z]{3})")
_ACRONYM_I = re.compile(r"(?:(?<=\b[A-Z]{2})|(?<=[a-z]A)|(?<=\b[AU])|(?<=\bC)(?!l\.))l(?![\w'’-])")
_SIX_IN_A_WORD = re.compile(
    rf"(?<=[{CYRILLIC}aeopcyx]{{2}})6(?![\d%])|(?<![\w.,])6(?=[{CYRILLIC}aeopcyx]{{4}})"
)


def doubt_look_alikes(symbols: list[Symbol]) -> list[Symbol]:
    """Return the symbols, with the look-alikes of codes in doubt, since spelling cannot tell."""
    places = {n for match in _CODE.finditer(spell(symbols)) for n in range(*match.span())}
    return [
        replace(one, probability=min(one.probability, UNDECIDED))
        if n in places and one.text in LOOK_ALIKES
        else one
        for n, one in enumerate(symbols)
    ]


def doubt_spaces(symbols: list[Symbol]) -> list[Symbol]:
    """Return the symbols, with a space in doubt if wide figures or a sign may have left it."""
    text = spell(symbols)
    places = {match.start() for match in _LOPSIDED_SPACE.finditer(text)}
    places |= {
        match.start()
        for match in _SPACE_IN_A_NUMBER.finditer(text)
        if symbols[match.start()].probability < _CLEAR_SPACE
    }
    return [
        replace(one, probability=min(one.probability, _DOUBTFUL_SPACE)) if n in places else one
        for n, one in enumerate(symbols)
    ]


def correct_spelling(text: str) -> str:
    """Return the line model's text, before Cyrillic is restored, with such characters exchanged."""
    text = _L_AFTER_A_CAPITAL.sub("l", _CAMEL_CASE_I.sub("I", text))
    text = _ACRONYM_I.sub("I", text)
    if not text.isupper():
        text = _CONTRACTION.sub("ll", text)
    is_cyrillic = sum(one in CYRILLIC for one in text) > 2
    return _SIX_IN_A_WORD.sub("б", text) if is_cyrillic else text
