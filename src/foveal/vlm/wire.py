"""Writes and parses the three wire formats: Chat Completions, Anthropic Messages and Ollama's."""

import base64
import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from foveal.vlm.faults import ModelFault, classify
from foveal.vlm.profiles import Profile
from foveal.vlm.prompt import Prompt
from foveal.vlm.uploads import Upload

Json = dict[str, Any]
Ending = Literal["stop", "length", "refusal"]

CHAT_PATHS = {"openai": "/chat/completions", "anthropic": "/messages", "ollama": "/api/chat"}
_ANTHROPIC_VERSION = "2026-10-21"
_ENDINGS: dict[str, Ending] = {
    "length": "length",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "content_filter": "refusal",
    "refusal": "refusal",
    "safety": "refusal",
    "recitation": "refusal",
    "sensitive": "refusal",
}
# After these, no part of the reply may be used.
_BROKEN_ENDINGS = {
    "error": "service_error",
    "network_error": "service_error",
    "insufficient_system_resource": "service_error",
    "schema_enforcement_failed": "malformed",
}
# Ollama loads the model again whenever the context's size changes, so it moves in large steps.
_CONTEXT_STEP = 8192
_TOKENS_AN_IMAGE = 2200
# GLM puts these around whatever it takes for the answer, even inside JSON.
_BOX_TOKENS = re.compile(r"<\|(?:begin|end)_of_box\|>")


@dataclass
class Completion:
    """A model's raw reply, in the same form for every wire format."""

    text: str = ""
    reasoning: str = ""
    ending: Ending = "stop"
    input_tokens: int = 0
    output_tokens: int = 0


def key_headers(profile: Profile, key: str | None) -> dict[str, str]:
    """Return the headers that authenticate a call in this wire format."""
    if profile.wire == "anthropic":
        return {"anthropic-version": _ANTHROPIC_VERSION} | ({"x-api-key": key} if key else {})
    return {"authorization": f"Bearer {key}"} if key else {}


def write_body(
    profile: Profile, model: str, prompt: Prompt, uploads: Sequence[Upload], cap: int
) -> tuple[Json, Json]:
    """Return the fields that the request needs, and those that it can do without."""
    images = [(one.media_type, base64.b64encode(one.data).decode()) for one in uploads]
    schema = prompt.schema if profile.structure != "none" else None
    body: Json = {"model": model, "stream": False}
    optional = dict(profile.extras)
    message: Json = {"role": "user", "content": prompt.text}
    if profile.wire == "ollama":
        message["images"] = [data for _, data in images]
        tokens = len(prompt.text.encode()) / 2.5 + _TOKENS_AN_IMAGE * len(images) + cap
        sizes = {
            profile.cap_field: cap,
            "num_ctx": math.ceil(tokens / _CONTEXT_STEP) * _CONTEXT_STEP,
        }
        body["options"] = {**optional.pop("options", {}), **sizes}
        optional |= {"format": schema} if schema else {}
    else:
        body[profile.cap_field] = cap
        for name, fields in (_structure(profile, schema) if schema else {}).items():
            optional[name] = optional.get(name, {}) | fields
        if images:
            blocks = [_image_block(profile, *image) for image in images]
            message["content"] = [*blocks, {"type": "text", "text": prompt.text}]
    return body | {"messages": [message]}, optional


def _structure(profile: Profile, schema: Json) -> Json:
    if profile.wire == "anthropic":
        return {"output_config": {"format": {"type": "json_schema", "schema": schema}}}
    if profile.structure == "object":
        return {"response_format": {"type": "json_object"}}
    named = {"name": "sight", "strict": True, "schema": schema}
    return {"response_format": {"type": "json_schema", "json_schema": named}}


def _image_block(profile: Profile, media_type: str, data: str) -> Json:
    if profile.wire == "anthropic":
        return {
            "type": "image",
            "source": {"type": "base64", "media_type": media_type, "data": data},
        }
    url = f"data:{media_type};base64,{data}"
    return {"type": "image_url", "image_url": {"url": url, **profile.image_fields}}


def read_body(text: str) -> Completion:
    """Parse a whole reply, or a stream of events that came although none was asked for."""
    events = list(_events(text))
    reply, understood, ended = Completion(), False, False
    for event in events:
        choice = get_path(event, "choices", 0)
        if (
            get_path(event, "error")
            or get_path(choice, "error")
            or get_path(event, "success") is False
        ):
            raise read_error(200, json.dumps(choice if get_path(choice, "error") else event))
        message = (
            get_path(choice, "message") or get_path(choice, "delta") or get_path(event, "message")
        )
        message = message or get_path(event, "delta") or event
        understood |= bool(choice) or any(
            get_path(message, key) is not None for key in ("content", "text")
        )
        reply.text += _text(get_path(message, "content")) + _text(get_path(message, "text"))
        thoughts = (
            get_path(message, key) for key in ("reasoning_content", "reasoning", "thinking")
        )
        reply.reasoning += _text(next(filter(None, thoughts), ""))
        ending = (
            get_path(choice, "finish_reason")
            or get_path(message, "stop_reason")
            or get_path(event, "done_reason")
        )
        ended |= bool(ending)
        # Gemini adds its own word after a colon.
        ending = str(ending).lower().partition(":")[0]
        if ending in _BROKEN_ENDINGS:
            raise ModelFault(_BROKEN_ENDINGS[ending], "it stopped in mid-reply", again=True)
        reply.ending = _ENDINGS.get(ending, reply.ending)
        if get_path(message, "refusal"):
            reply.ending = "refusal"
        _count_tokens(reply, get_path(event, "usage") or get_path(message, "usage") or event)
    reply.text = _BOX_TOKENS.sub("", reply.text)
    if not understood:
        raise (
            ModelFault("wrong_url") if text.lstrip()[:1] == "<" else ModelFault("empty", again=True)
        )
    if events[1:] and not ended and "[DONE]" not in text[-20:]:
        reply.ending = "length"
    return reply


def read_error(
    status: int, text: str, wait: float | None = None, rate_limit_codes: Sequence[str] = ()
) -> ModelFault:
    """Parse a service's error body into a `ModelFault`."""
    body = next(_events(text), None)
    error = get_path(body, "error") or body
    words = error if isinstance(error, str) else ""
    for key in ("message", "msg", "detail"):
        words = words or _text(get_path(error, key))
    if raw := _text(get_path(error, "metadata", "raw")):  # What OpenRouter's provider said.
        words += f": {raw}"
    if body is None and not text.lstrip().startswith("<"):
        words = text
    code = str(get_path(error, "code"))
    if status == 200 and len(code) == 3 and code.isdecimal():
        status = int(code)
    details = get_path(error, "details")
    for detail in details if isinstance(details, list) else []:  # Gemini sends no header.
        with suppress(ValueError):
            wait = float(str(get_path(detail, "retryDelay")).removesuffix("s"))
    if status == 429 and code in rate_limit_codes:
        return ModelFault("rate_limit", f"{status}: {words}", True, wait)
    codes = " ".join(str(get_path(error, key) or "") for key in ("code", "type", "param"))
    return classify(status, words.strip(), codes, wait)


def get_path(value: Any, *path: str | int) -> Any:
    """Return the value at the path, or None. No service is trusted to keep to its own format."""
    for step in path:
        if isinstance(step, str):
            value = value.get(step) if isinstance(value, Mapping) else None
        else:
            value = value[step] if isinstance(value, list) and step < len(value) else None
    return value


def _events(text: str) -> Iterator[Any]:
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError):
        for line in text.split("\n"):
            with suppress(ValueError, RecursionError):
                yield json.loads(line.removeprefix("data:"))
    else:
        yield from whole if isinstance(whole, list) else [whole]


def _text(content: object) -> str:
    if isinstance(content, list):
        return "".join(one for block in content if isinstance(one := get_path(block, "text"), str))
    return content if isinstance(content, str) else ""


def _count_tokens(reply: Completion, usage: object) -> None:
    def count(*names: str) -> int:
        return next(
            (number for name in names if isinstance(number := get_path(usage, name), int)), 0
        )

    reply.input_tokens = (
        count("prompt_tokens", "input_tokens", "prompt_eval_count") or reply.input_tokens
    )
    reply.output_tokens = (
        count("completion_tokens", "output_tokens", "eval_count") or reply.output_tokens
    )
