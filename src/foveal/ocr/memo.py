"""Memoises the networks' outputs, so that no line is read twice.

The key is a hash of the exact input, so a hit equals what a fresh reading would give.
"""

import hashlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np
from numpy.typing import NDArray

from foveal.imaging.arrays import Pixels

Answer = NDArray[np.float32]
_MOST_CHARACTERS = 1_500_000
_answers: ContextVar[tuple[dict[str, str], dict[str, str]] | None] = ContextVar(
    "answers", default=None
)


@contextmanager
def memoising(kept: dict[str, str]) -> Iterator[None]:
    """Use `kept` as the memo meanwhile. Afterwards it holds the entries used, and older that fit.

    Keeping all that were used lets a reading that ran out of time go on at the next try.
    """
    used: dict[str, str] = {}
    token = _answers.set((kept, used))
    try:
        yield
    finally:
        _answers.reset(token)
    older = [pair for pair in kept.items() if pair[0] not in used]
    kept.clear()
    kept.update(used)
    room = _MOST_CHARACTERS - sum(len(key) + len(answer) for key, answer in used.items())
    for key, answer in older:
        if (room := room - len(key) - len(answer)) < 0:
            break
        kept[key] = answer


def memoised(question: str, pixels: Pixels, ask: Callable[[], Answer]) -> Answer:
    """Return `ask()` as a flat array. It may depend on nothing but the question and the pixels."""
    answer = memoised_bytes(question, pixels, lambda: ask().astype("<f4").tobytes())
    return np.frombuffer(answer, "<f4").copy()


def memoised_bytes(question: str, pixels: Pixels, ask: Callable[[], bytes]) -> bytes:
    kept, used = _answers.get() or ({}, {})
    digest = hashlib.sha256(f"{question}{pixels.shape}".encode())
    digest.update(np.ascontiguousarray(pixels).data)
    key = digest.hexdigest()[:32]
    answer = used.get(key, kept.get(key))
    if answer is None:
        answer = b64encode(ask()).decode()
    used[key] = answer
    return b64decode(answer)
