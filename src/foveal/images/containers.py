"""Finds out whether a video file is cut off. FFmpeg plays what is there as if it were all."""

_LONG_BOX, _OPEN_BOX = 1, 0
_BOX_HEADER = 8


def is_whole_mp4(data: bytes) -> bool:
    """Whether no box of the media runs past the end. Some phones add a trailer of their own."""
    at = 0
    while at + _BOX_HEADER <= len(data):
        size, kind = int.from_bytes(data[at : at + 4]), data[at + 4 : at + 8]
        if size == _LONG_BOX:
            size = int.from_bytes(data[at + 8 : at + 16])
        if size == _OPEN_BOX:
            break
        at += max(size, _BOX_HEADER)
        if at > len(data) and kind in (b"mdat", b"moov", b"moof"):
            return False
    return True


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
