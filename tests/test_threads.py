"""The host program gets OpenCV's threads back."""

import cv2

import foveal
from foveal.imaging.threads import single_threaded_opencv
from tests.drawing import draw_text


def test_overlapping_uses_restore_the_count_once_both_end():
    before, first, second = cv2.getNumThreads(), single_threaded_opencv(), single_threaded_opencv()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert cv2.getNumThreads() == 1
    second.__exit__(None, None, None)
    assert cv2.getNumThreads() == before


def test_a_reading_leaves_the_count_as_it_was():
    before = cv2.getNumThreads()
    assert foveal.analyze(draw_text("Harbour office")).to_text() == "Harbour office"
    assert cv2.getNumThreads() == before
