"""All that differs between services and between model families, as data."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal


@dataclass(frozen=True)
class Profile:
    """The wire format, limits and box notation of one model at one service."""

    wire: Literal["openai", "anthropic", "ollama"] = "openai"
    cap_field: str = "max_tokens"
    structure: Literal["grammar", "schema", "object", "none"] = "schema"
    """How JSON is enforced. A grammar is a schema that may also bound the length of lists."""
    extras: Mapping[str, Any] = field(default_factory=dict)
    """Fields that help, such as turning thinking off. Each is left out if it is refused."""
    image_fields: Mapping[str, str] = field(default_factory=dict)
    rate_limit_codes: tuple[str, ...] = ()
    """Error codes that mean "slow down" here, whatever they mean at other services."""
    max_images: int = 8
    max_text: int = 12_000
    """Characters of measured text in one prompt."""

    # Within these sizes the service resizes nothing, which would shift a box given in pixels.
    max_side: int = 2048
    max_short_side: int = 2048
    max_pixels: int = 1920 * 1080
    min_pixels: int = 0
    patch: int = 1

    box_key: str = "box"
    box_order: Literal["xyxy", "yxyx"] = "xyxy"
    box_scale: int | Literal["pixels"] = 1000


_THINKING_OFF = {"thinking": {"type": "disabled"}}
_SELF_HOSTED: dict[str, Any] = {"structure": "grammar", "max_images": 4, "max_text": 4000}
_LOW_TEMPERATURE = {"temperature": 0.2}

# Patterns for a service and a model, and what they change. Every row that fits applies, in order.
_ROWS: list[tuple[str, str, dict[str, Any]]] = [
    ("openrouter", "", {"cap_field": "max_completion_tokens"}),
    ("openrouter", "", {"extras": {"reasoning": {"effort": "none"}}}),
    ("openai", "", {"cap_field": "max_completion_tokens", "image_fields": {"detail": "high"}}),
    ("openai", r"gpt-(5\.\d|[6-9])", {"extras": {"reasoning_effort": "none"}}),
    ("anthropic", "", {"wire": "anthropic", "extras": _THINKING_OFF}),
    # From version 5 on, thinking cannot be turned off.
    ("anthropic", r"claude-[a-z]+-[5-9]\b", {"extras": {"output_config": {"effort": "low"}}}),
    ("gemini", "", {"extras": {"reasoning_effort": "low"}}),
    ("gemini", r"2\.5-flash", {"extras": {"reasoning_effort": "none"}}),
    ("dashscope", "", {"cap_field": "max_completion_tokens", "structure": "object"}),
    ("dashscope", "", {"extras": {"enable_thinking": False}}),
    ("dashscope", "", {"rate_limit_codes": ("insufficient_quota",)}),
    ("zai", "", {"structure": "none", "extras": _THINKING_OFF}),
    ("mimo", "", {"cap_field": "max_completion_tokens"}),
    ("mimo|deepseek", "", {"structure": "object", "extras": _THINKING_OFF}),
    ("ollama|llamacpp|lmstudio|vllm", "", _SELF_HOSTED),
    # Left to itself, Ollama drops what does not fit the context and says nothing.
    ("ollama", "", {"wire": "ollama", "cap_field": "num_predict"}),
    ("ollama", "", {"extras": {"think": False, "truncate": False, "options": _LOW_TEMPERATURE}}),
    ("llamacpp", "", {"extras": {"reasoning_effort": "none", **_LOW_TEMPERATURE}}),
    ("lmstudio", "", {"extras": _LOW_TEMPERATURE}),
    (
        "vllm",
        "",
        {"extras": {"chat_template_kwargs": {"enable_thinking": False}, **_LOW_TEMPERATURE}},
    ),
    (".*", "qwen|glm", {"box_key": "bbox_2d"}),
    (
        ".*",
        r"qwen-?2[._]5-?vl|mimo-vl",
        {
            "box_key": "bbox_2d",
            "box_scale": "pixels",
            "patch": 28,
            "min_pixels": 1150 * 28**2,
            "max_pixels": 1280 * 28**2,
        },
    ),
    (".*", "gemini|gemma", {"box_key": "box_2d", "box_order": "yxyx"}),
    (".*", "kimi|moondream", {"box_scale": 1}),
    (".*", "deepseek-(vl|ocr)", {"box_scale": 999}),
    (".*", r"llama-?3\.2.*vision", {"max_images": 1}),
    (
        ".*",
        "claude",
        {"box_scale": "pixels", "patch": 28, "max_side": 1568, "max_pixels": 1568 * 28**2},
    ),
    (".*", r"\bgpt-\d", {"box_scale": "pixels", "patch": 32, "max_pixels": 2500 * 32**2}),
    (".*", r"\bgpt-4", {"max_short_side": 768}),
    (".*", r"\bgpt-5(\.1)?(?![.\d])", {"box_scale": 1, "max_short_side": 768}),
]


def profile_for(service: str, model: str = "") -> Profile:
    """Return the profile of a model at a service."""
    profile = Profile()
    for services, models, changes in _ROWS:
        if re.fullmatch(services, service) and re.search(models, model, re.IGNORECASE):
            profile = replace(profile, **changes)
    return profile
