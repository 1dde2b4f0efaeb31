"""Decoding the line model's output, from probabilities alone."""

import itertools

import numpy as np
import pytest

from foveal.ocr.ctc import decode, likelihood, spell
from foveal.ocr.cyrillic import restore_cyrillic
from foveal.ocr.line_input import ALPHABET
from foveal.ocr.spelling import correct_spelling


def frames(*rows):
    """A frame for each row, which is a sure character or the probabilities of several."""
    probabilities = np.zeros((len(rows), len(ALPHABET)), np.float32)
    for frame, row in zip(probabilities, rows, strict=True):
        for character, probability in ({row: 1} if isinstance(row, str) else row).items():
            frame[ALPHABET.index(character)] = probability
        frame[0] = max(1 - frame.sum(), 0)
    return probabilities


def spaced(*rows):
    return frames({}, *(part for row in rows for part in (row, {}, {})))


@pytest.mark.parametrize("seed", range(3))
def test_the_likelihoods_of_all_texts_sum_to_one(seed):
    shares = np.random.default_rng(seed).dirichlet([2, 2, 2], 4)
    probabilities = frames(*({"a": a, "b": b} for a, b, _ in shares))
    texts = ("".join(text) for n in range(5) for text in itertools.product("ab", repeat=n))
    assert sum(likelihood(probabilities, text) for text in texts) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("word", ["Items", "list"])
def test_spelling_breaks_a_tie_between_look_alikes(word):
    assert spell(decode(spaced({"I": 0.5, "l": 0.5}, *word[1:]))) == word


def test_spelling_does_not_overrule_what_is_plain_to_see():
    assert spell(decode(spaced({"l": 0.999, "I": 0.001}, *"tems"))) == "ltems"


def test_no_digit_is_likelier_than_another():
    symbols = decode(spaced(*"20", {"8": 0.55, "2": 0.45}, "4"))
    assert spell(symbols) == "2084"
    assert symbols[2].probability == pytest.approx(0.55, abs=0.01)


def test_a_character_spread_thinly_over_frames_is_found():
    thin = [{"7": 0.45}] * 3
    assert spell(decode(frames("1", {}, {}, *thin, {}, {}, "2"))) == "172"


def test_a_digit_that_may_be_doubled_is_in_doubt():
    symbols = decode(frames("1", {}, {}, "0", {"0": 0.4}, "0", {}, {}, "4"))
    assert min(symbol.probability for symbol in symbols) < 0.8


@pytest.mark.parametrize(
    ("read", "meant"),
    [
        ("Oшибкa cepвepa", "Ошибка сервера"),
        ("файл c Docker", "файл с Docker"),
        ("a copy", "a copy"),
    ],
)
def test_letters_drawn_alike_take_the_script_of_their_word(read, meant):
    assert restore_cyrillic(read) == meant


@pytest.mark.parametrize(
    ("read", "meant"),
    [
        ("Tenantld: 7", "TenantId: 7"),
        ("newlnput", "newInput"),
        ("CIose the OIder CImage", "Close the Older CImage"),
        ("userld, fileld, authorlds", "userId, fileId, authorIds"),
        ("upheld underworld fields", "upheld underworld fields"),
        ("the OpenAl APl and Ul", "the OpenAI API and UI"),
        ("Al tools, All of 5 ml", "AI tools, All of 5 ml"),
        ("println the world", "println the world"),
    ],
)
def test_camel_case_tells_a_capital_i_from_an_l(read, meant):
    assert correct_spelling(read) == meant


def test_doubtful_specks_far_apart_are_decoded_without_a_search():
    noise = {".": 0.3, ",": 0.3}
    assert spell(decode(frames({"a": 0.9, "o": 0.1}, *[noise] * 2500, "b"))) == "ab"
