"""The errors for a file that cannot be decoded, whatever its format."""

from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image

from foveal.errors import DamagedImageError, FovealError, InstallationError, LimitError
from foveal.images.limits import too_many_pixels


@contextmanager
def decoding(name: str, file_format: str) -> Iterator[None]:
    """Turn a decoder's exceptions, which may be of any type, into Foveal's errors."""
    try:
        yield
    except FovealError:
        raise
    except ImportError as error:
        raise InstallationError(error.name or "a decoder") from error
    except Image.DecompressionBombError as error:
        raise too_many_pixels(name) from error
    except MemoryError as error:
        raise LimitError(f"{name} does not fit in this machine's memory. Scale it down.") from error
    except Exception as error:
        raise damaged(name, file_format) from error


def damaged(name: str, file_format: str) -> DamagedImageError:
    """Return the error for a cut-off or damaged file."""
    return DamagedImageError(
        f"{name} is a cut-off or damaged {file_format} file. Save or download it again."
    )
