"""Recordings of drawn frames. A scene is a function from seconds to a frame."""

import io

import cv2
import numpy as np
from PIL import Image, ImageDraw

from tests.drawing import MONO, SANS, font

TOAST = "Error 5091: card declined"
ADDRESS = "maria.lopez@example.com"
LOG = [f"[{n:02}/40] compiled src/part_{n * 37 % 101}.c in {n * 53 % 997} ms" for n in range(1, 41)]
_ARROW = [(0, 0), (0, 17), (4, 13), (7, 19), (9, 18), (7, 12), (12, 12)]


def draw_pointer(image, x, y):
    ImageDraw.Draw(image).polygon([(x + dx, y + dy) for dx, dy in _ARROW], "black", "white")


def form(typed="", caret=False, toast=None, pointer=None, status="Total: 42.00 EUR"):
    image, face = Image.new("RGB", (640, 360), "#f5f6fa"), font(SANS, 16)
    pen = ImageDraw.Draw(image)
    pen.text((40, 24), "Checkout", "#111111", font(SANS, 24))
    pen.text((40, 84), "Email address", "#333333", face)
    pen.rectangle((40, 110, 400, 146), "white", "#999999")
    pen.text((50, 118), typed, "black", face)
    if caret:
        x = 51 + face.getlength(typed)
        pen.line((x, 118, x, 138), "black")
    pen.text((40, 176), status, "#111111", face)
    if toast:
        pen.rounded_rectangle((300, 290, 620, 336), 6, "#b3261e")
        pen.text((320, 303), toast, "white", face)
    if pointer:
        draw_pointer(image, *pointer)
    return image


def idle(seconds):
    """A caret blinks, and the pointer crosses the text, resting on it now and then."""
    step = min(seconds % 2, 1) + seconds // 2
    return form("Oslo", seconds % 1 < 0.5, pointer=(round(330 - 120 * step), round(180 - step)))


def checkout(seconds):
    """An address is typed from 0.5 to 2.8 s, and a toast shows from 4.2 to 4.8 s."""
    typed = ADDRESS[: max(int((seconds - 0.4) * 10 + 1e-6), 0)]
    toast = TOAST if 4.2 <= round(seconds, 3) < 4.8 else None
    pointer = round(560 - 40 * seconds), round(60 + 30 * seconds)
    return form(typed, seconds % 1 < 0.5, toast, pointer)


def terminal(lines, rows=10):
    image, face = Image.new("RGB", (560, 20 * rows + 20), "#1e1e1e"), font(MONO, 14)
    for row, line in enumerate(lines[-rows:]):
        ImageDraw.Draw(image).text((10, 10 + 20 * row), line, "#d4d4d4", face)
    return image


def build(seconds):
    """From 0.5 s on, ten lines a second scroll by."""
    return terminal(["$ make all", *LOG[: max(int((seconds - 0.4) * 10 + 1e-6), 0)]])


def frames_of(scene, seconds, rate=10):
    return [scene(number / rate) for number in range(round(seconds * rate))]


def animation(frames, file_format="GIF", milliseconds=100):
    saved, (first, *rest) = io.BytesIO(), frames
    first.save(saved, file_format, save_all=True, append_images=rest, duration=milliseconds, loop=0)
    return saved.getvalue()


def video(path, frames, rate=10):
    """Return the frames as lossy MPEG-4 or VP8, by the suffix of `path`."""
    codec = cv2.VideoWriter.fourcc(*("VP80" if path.suffix == ".webm" else "mp4v"))
    writer = cv2.VideoWriter(str(path), codec, rate, frames[0].size)
    for frame in frames:
        writer.write(cv2.cvtColor(np.asarray(frame), cv2.COLOR_RGB2BGR))
    writer.release()
    return path.read_bytes()
