"""Reads from a video's container what OpenCV does not tell: whether it is cut off, or trimmed."""

from collections.abc import Iterator

_LONG_BOX, _OPEN_BOX = 1, 0
_BOX_HEADER = 8


def is_whole_mp4(data: bytes) -> bool:
    """Whether no box of the media runs past the end. Some phones add a trailer of their own."""
    boxes = _boxes(memoryview(data))
    return all(is_whole for kind, _, is_whole in boxes if kind in (b"mdat", b"moov", b"moof"))


def played_seconds(data: bytes) -> float | None:
    """Return how long an MP4's picture plays after any trimming, if its header says."""
    for movie in _inside(memoryview(data), b"moov"):
        headers = (header for trak in _inside(movie, b"trak") for header in _inside(trak, b"tkhd"))
        # A track's header ends in its size, which is 0 for sound.
        track = next((header for header in headers if any(header[-8:])), None)
        if track and (clock := next(_inside(movie, b"mvhd"), None)):
            # Version 1 of either has longer fields.
            ticks = int.from_bytes(track[28:36] if track[0] else track[20:24])
            rate = int.from_bytes(clock[20:24] if clock[0] else clock[12:16])
            return ticks / rate if ticks and rate else None
    return None


def _inside(data: memoryview, wanted: bytes) -> Iterator[memoryview]:
    return (content for kind, content, _ in _boxes(data) if kind == wanted)


def _boxes(data: memoryview) -> Iterator[tuple[bytes, memoryview, bool]]:
    """Yield the type and content of each box, and whether all of it is there."""
    at = 0
    while at + _BOX_HEADER <= len(data):
        size, kind = int.from_bytes(data[at : at + 4]), bytes(data[at + 4 : at + 8])
        start = at + _BOX_HEADER
        if size == _LONG_BOX:
            size, start = int.from_bytes(data[start : start + 8]), start + 8
        at = len(data) if size == _OPEN_BOX else max(at + size, start)
        yield kind, data[start:at], at <= len(data)


def is_whole_webm(data: bytes) -> bool:
    """Whether the elements end with the file. A browser's have no size, and are entered."""
    at = 0
    while at < len(data):
        at += _integer_length(data[at])
        if at >= len(data):
            return False
        length = _integer_length(data[at])
        unknown = (1 << 7 * length) - 1
        size = int.from_bytes(data[at : at + length]) & unknown
        at += length + (0 if size == unknown else size)
    return at == len(data)


def _integer_length(first_byte: int) -> int:
    return 9 - first_byte.bit_length()
