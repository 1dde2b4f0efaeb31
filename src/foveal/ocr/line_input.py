"""The line model's input and alphabet. Training and reading share this file."""

import cv2
import numpy as np
from numpy.typing import NDArray

HEIGHT = 24
FRAME_WIDTH = 2
"""The model scores every class once for each this many columns of its input."""
STRIDE = 4
"""The width of its input is a multiple of this."""
MARGIN = 8
"""Blank columns on either side of the input."""

# Classes that are no character. The first three are given to every frame that they cover.
ICON, CJK, UNKNOWN_SCRIPT, BORDER = "\ue000", "\ue001", "\ue002", "\ue003"
ASCII = "".join(map(chr, range(0x21, 0x7F)))
SYMBOLS = "€£¥₽₹¢©®™°±×÷≈≠≤≥§µ²·•—–«»“”‘’→←¿¡№"
ACCENTED = "äöüßéèêàâçñáíóúôîïëùûãõåøæœìòýčšžřěůłąęśćńżźğışőűășțÄÖÜÉÈÀÇÁÍÓÚÅØČŠŽŁŚİ"
CYRILLIC = "бвгджзийклмнптфцчшщъыьэюяєґБГДЖЗИЙЛПУФЦЧШЩЪЫЬЭЮЯЄ"
ALPHABET = f"\0 {ICON}{CJK}{UNKNOWN_SCRIPT}{BORDER}{ASCII}{SYMBOLS}{ACCENTED}{CYRILLIC}"
"""The first class is CTC's blank."""
CYRILLIC_TWINS, LATIN_TWINS = "аеёорсухіїАВЕКМНОРСТХІ", "aeëopcyxiïABEKMHOPCTXI"
"""Letters that are drawn alike share a class, and the rest of the word tells which is meant."""

_CHANNEL_WEIGHTS = np.array([[0.3, 0.48, 0.22]], np.float32)
_FAINTEST_INK, _MOST_GAIN = 24, 3
_GAIN_WINDOW = (41, 1)


def prepare(crop: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Turn an RGB crop of a line into the model's input: ink on black, HEIGHT rows high.

    Ink is the distance from the background colour. Its contrast is evened out along the line, so
    that a faint word beside a bright one looks the same.
    """
    height, width = crop.shape[:2]
    sample = crop[:: max(height // 12, 1), :: max(width // 40, 1)].reshape(-1, 3)
    background = sample[np.argsort(sample.sum(1), kind="stable")[len(sample) // 2]]
    distance = cv2.absdiff(crop, (*background.tolist(), 0))  # type: ignore[call-overload]
    method = cv2.INTER_AREA if height > 1.3 * HEIGHT else cv2.INTER_CUBIC
    size = (max(round(width * HEIGHT / height), 1), HEIGHT)
    ink = cv2.resize(cv2.transform(distance, _CHANNEL_WEIGHTS), size, interpolation=method)
    peaks = ink[3:-3].max(0, keepdims=True)
    peaks = cv2.blur(cv2.dilate(peaks, np.ones(_GAIN_WINDOW[::-1], np.uint8)), _GAIN_WINDOW)
    floor = max(int(peaks.max()) / _MOST_GAIN, _FAINTEST_INK)
    gain = np.float32(240) / np.maximum(peaks.astype(np.float32), floor)
    return np.asarray(cv2.copyMakeBorder(cv2.convertScaleAbs(ink * gain), 0, 0, MARGIN, MARGIN, 0))
