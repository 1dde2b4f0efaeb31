"""Exact, checkable text about an image, for agents that cannot see."""

from foveal.api import Foveal, analyze, analyze_async
from foveal.errors import (
    AccessDeniedError,
    CancelledError,
    ClipboardError,
    DamagedImageError,
    DeadlineError,
    EmptyImageError,
    FovealError,
    ImageNotFoundError,
    InvalidImageError,
    LimitError,
    LockedFileError,
    OcrUnavailableError,
    SettingsError,
    StoreError,
    UnavailableError,
    UnsupportedFormatError,
    UsageError,
)
from foveal.result import Result
from foveal.schema.design import Design, Style
from foveal.schema.evidence import Evidence, ImageInfo, Observation, Relation
from foveal.schema.request import Request
from foveal.settings import Settings, load_settings
from foveal.version import __version__

__all__ = [
    "AccessDeniedError",
    "CancelledError",
    "ClipboardError",
    "DamagedImageError",
    "DeadlineError",
    "Design",
    "EmptyImageError",
    "Evidence",
    "Foveal",
    "FovealError",
    "ImageInfo",
    "ImageNotFoundError",
    "InvalidImageError",
    "LimitError",
    "LockedFileError",
    "Observation",
    "OcrUnavailableError",
    "Relation",
    "Request",
    "Result",
    "Settings",
    "SettingsError",
    "StoreError",
    "Style",
    "UnavailableError",
    "UnsupportedFormatError",
    "UsageError",
    "__version__",
    "analyze",
    "analyze_async",
    "load_settings",
]
