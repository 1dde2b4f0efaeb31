"""Decoding recordings: orientation, damage and limits."""

import struct
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import foveal
from foveal.images import limits
from foveal.images.containers import is_whole_mp4, is_whole_webm, played_seconds
from foveal.images.formats import open_document
from foveal.images.recording import is_sampled
from foveal.images.resolve import Original
from tests.recordings import TOAST, animation, form, video

NOISE = [Image.effect_noise((96, 64), 20 + n).convert("RGB") for n in range(30)]
UPRIGHT = struct.pack(">9i", 2**16, 0, 0, 0, 2**16, 0, 0, 0, 2**30)
TURNED = struct.pack(">9i", 0, 2**16, 0, -(2**16), 0, 0, 0, 0, 2**30)


def encoded(folder, kind):
    is_video = kind in ("mp4", "mov", "webm")
    return video(folder / f"a.{kind}", NOISE) if is_video else animation(NOISE, kind)


def samples(data):
    with closing(open_document(Original(data))) as document:
        return [(sample.number, round(sample.time, 2)) for sample in document.samples()]


def test_a_phones_video_is_turned_upright(tmp_path):
    frames = [form().rotate(90, expand=True)] * 3 + [form(toast=TOAST).rotate(90, expand=True)] * 3
    before, _, after = video(tmp_path / "phone.mov", frames).rpartition(UPRIGHT)
    result = foveal.analyze(before + TURNED + after, mode="ocr")
    assert (result.images[0].width, result.images[0].height) == (640, 360)
    assert f"0.3 s: appeared: {TOAST}" in result.to_text()


def test_a_trimmed_video_starts_where_it_was_cut(tmp_path):
    data = bytearray(encoded(tmp_path, "mov"))
    number = struct.Struct(">I")
    (rate,) = number.unpack_from(data, data.rindex(b"mvhd") + 16)
    (media_rate,) = number.unpack_from(data, data.rindex(b"mdhd") + 16)
    number.pack_into(data, data.rindex(b"tkhd") + 24, rate * 5 // 2)
    struct.pack_into(">II", data, data.rindex(b"elst") + 12, rate * 5 // 2, media_rate // 2)
    assert samples(bytes(data)) == [(n + 1, n / 10) for n in range(25)]


def test_ten_frames_a_second_and_the_last_are_looked_at(tmp_path):
    found = samples(video(tmp_path / "a.mp4", NOISE, rate=60))
    assert found == [(1, 0), (7, 0.1), (13, 0.2), (19, 0.3), (25, 0.4), (30, 0.48)]


@settings(derandomize=True, max_examples=30)
@given(st.floats(0, 1800), st.lists(st.integers(1, 120), min_size=12, max_size=12))
def test_whatever_shows_for_a_tenth_of_a_second_is_sampled(start, lengths):
    unseen = 0.0
    for length in (milliseconds / 1000 for milliseconds in lengths):
        unseen = 0 if is_sampled(start, start + length) else unseen + length
        start += length
        assert unseen < 0.101


@settings(derandomize=True, max_examples=100)
@given(st.binary(max_size=64))
def test_any_bytes_are_judged(data):
    assert played_seconds(b"\0\0\0\0moov" + data) is None
    assert {is_whole_mp4(data), is_whole_webm(data)} <= {True, False}


@pytest.mark.parametrize("kind", ["mp4", "mov", "webm", "GIF", "WEBP", "PNG"])
def test_a_cut_off_recording_is_never_half_read(tmp_path, capfd, kind):
    data = encoded(tmp_path, kind)
    capfd.readouterr()
    for share in (0.1, 0.5, 0.9):
        with pytest.raises(foveal.DamagedImageError, match="damaged"):
            samples(data[: int(len(data) * share)])
    assert not capfd.readouterr().err


def test_a_video_whose_frames_are_lost_is_damaged(tmp_path):
    data = encoded(tmp_path, "mp4")
    start, end = len(data) // 2, data.rindex(b"moov") - 4
    with pytest.raises(foveal.DamagedImageError, match=r"from frame \d+ of 30"):
        samples(data[:start] + bytes(end - start) + data[end:])


@pytest.mark.parametrize("kind", ["mp4", "GIF"])
def test_a_long_recording_is_refused_but_for_its_frames(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(limits, "MAX_RECORDED_SECONDS", 1)
    monkeypatch.setenv("FOVEAL_OCR", "none")
    with pytest.raises(foveal.LimitError, match="minutes a recording"):
        foveal.analyze(data := encoded(tmp_path, kind), mode="ocr")
    assert foveal.analyze(data, pages=[30], mode="ocr").images[0].page == 30


def test_a_video_may_be_larger_than_an_image():
    limits.check_bytes(limits.MAX_VIDEO_BYTES, "It", head := b"\0\0\0\x14ftypqt  ")
    with pytest.raises(foveal.LimitError, match="256 MB a video"):
        limits.check_bytes(limits.MAX_VIDEO_BYTES + 1, "It", head)
