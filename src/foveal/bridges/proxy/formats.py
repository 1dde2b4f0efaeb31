"""Finds attachments in Chat Completions, Messages and Responses, and puts text in their place.

Only the places that a format defines are visited, so a tool's arguments or schema never change.
"""

import dataclasses
import mimetypes
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

Json = dict[str, Any]
_CACHE_MARKS = ("cache_control", "prompt_cache_breakpoint")
_CAPTIONS = ("filename", "title", "context")
_TEXT_FIELDS = ("text", "content", "output", "call_id", "tool_call_id", "tool_use_id")
_DATA_URL = re.compile(r"data:([^;,]*)", re.IGNORECASE)
_PDF_IN_BASE64 = "JVBERi0"
_READ_TYPES = (
    "image/",
    "video/",
    "application/pdf",
    "application/msword",
    "application/vnd.ms-excel",
    "application/vnd.ms-powerpoint",
    "application/vnd.openxmlformats-officedocument.",
    "application/vnd.oasis.opendocument.",
)
# Only some systems know the types of these.
_READ_NAME = re.compile(r"\.(docx|xlsx|pptx|od[tsp]|webm|mov)\Z", re.IGNORECASE)


@dataclass(frozen=True)
class Attachment:
    """An image, video or document in a request, with a function that replaces it by text."""

    source: str | None
    """A URL or base64. None where the request only names a file that the provider holds."""
    replace: Callable[[str], None]
    beside: str = ""
    """The text of the same message."""
    message: int = 0
    """The index of that message, among those of `messages_in`."""


Finder = Callable[[Json], Iterator[Attachment]]


def finder_for(path: str) -> Finder | None:
    """Return the function that finds a route's attachments, or None if it has no conversation."""
    path = path.rstrip("/")
    if path.endswith("/chat/completions"):
        return _in_chat
    if path.endswith(("/messages", "/messages/count_tokens")):
        return _in_messages
    if path.endswith(("/responses", "/responses/compact", "/responses/input_tokens")):
        return _in_responses
    return None


def messages_in(body: Json) -> list[Json]:
    """Return the conversation's messages, or in Responses its items."""
    return _objects(body.get("messages", body.get("input")))


def text_in(value: object) -> str:
    """Return a message's words and call ids, alike whether they come as a string or as parts."""
    if isinstance(value, dict):
        value = [value.get(name) for name in _TEXT_FIELDS]
    return "".join(map(text_in, value)) if isinstance(value, list) else _text(value) or ""


def _numbered(body: Json, find: Finder) -> Iterator[Attachment]:
    for index, message in enumerate(messages_in(body)):
        yield from (dataclasses.replace(found, message=index) for found in find(message))


def _in_chat(body: Json) -> Iterator[Attachment]:
    return _numbered(body, _in_chat_message)


def _in_chat_message(message: Json) -> Iterator[Attachment]:
    yield from _in_parts(message.get("content"), "text")
    for image in _objects(message.get("images")):
        yield Attachment(_image_source(image), partial(_move_to_content, message))


def _in_messages(body: Json) -> Iterator[Attachment]:
    return _numbered(body, lambda message: _in_parts(message.get("content"), "text"))


def _in_responses(body: Json) -> Iterator[Attachment]:
    variables = _object(_object(body.get("prompt")).get("variables"))
    yield from _in_parts(list(variables.values()), "input_text")
    yield from _numbered({"input": body.get("input")}, _in_item)


def _in_item(item: Json) -> Iterator[Attachment]:
    match item.get("type"):
        case "computer_call_output":
            source = _image_source(_object(item.get("output")))
            yield Attachment(source, partial(_become_message, item, "user"))
        case "image_generation_call" if result := _text(item.get("result")):
            yield Attachment(result, partial(_become_message, item, "assistant"))
        case "code_interpreter_call":
            for output in _objects(item.get("outputs")):
                if output.get("type") == "image":
                    yield Attachment(_text(output.get("url")), partial(_become_logs, output))
        case _:
            kind = "output_text" if item.get("role") == "assistant" else "input_text"
            yield from _in_parts(item.get("content"), kind)
            yield from _in_parts(item.get("output"), kind)


def _in_parts(content: object, text_type: str) -> Iterator[Attachment]:
    parts = _objects(content)
    beside = "".join(_text(part.get("text")) or "" for part in parts)
    for part in parts:
        replace = partial(_become_text, part, text_type)
        match part.get("type"):
            case "image" | "image_url" | "input_image":
                yield Attachment(_image_source(part), replace, beside)
            case "video" | "video_url" | "input_video":
                yield Attachment(_image_source(part, "video_url"), replace, beside)
            case "file" | "input_file":
                file = _object(part.get("file")) or part
                source = _text(file.get("file_data")) or _text(file.get("file_url"))
                if _is_visual(source, _text(file.get("filename"))):
                    yield Attachment(source, replace, beside)
            case "document" if _block_source(part) or _object(part.get("source")).get("file_id"):
                yield Attachment(_block_source(part), replace, beside)
            case "document":
                yield from _in_parts(_object(part.get("source")).get("content"), text_type)
            case "tool_result" | "mcp_tool_result":
                yield from _in_parts(part.get("content"), text_type)
            case "web_fetch_tool_result":
                document = _object(_object(part.get("content")).get("content"))
                if source := _block_source(document):
                    yield Attachment(source, partial(_become_text_document, document))


def _image_source(part: Json, field: str = "image_url") -> str | None:
    url = part.get(field)
    named = _text(url) or _text(_object(url).get("url"))
    return named or _block_source(part) or _text(part.get("data"))


def _block_source(block: Json) -> str | None:
    source = _object(block.get("source"))
    if source.get("type") == "base64":
        return _text(source.get("data"))
    return _text(source.get("url"))


def _is_visual(source: str | None, filename: str | None) -> bool:
    """Whether Foveal reads this kind of file. Others, such as CSV, are the provider's business."""
    source = source or ""
    is_link = source.startswith(("http://", "https://"))
    declared = _DATA_URL.match(source)
    path = filename or (source.partition("?")[0] if is_link else "")
    # Newer Pythons parse a whole path as a URL, and raise on a stray bracket.
    named, _ = mimetypes.guess_type(path.rpartition("/")[2])
    kinds = [kind.lower() for kind in (declared and declared[1], named) if kind]
    if path.lower().endswith((".csv", ".ts", ".mts")):
        return False  # Systems call these a workbook and videos.
    if _READ_NAME.search(path) or any(kind.startswith(_READ_TYPES) for kind in kinds):
        return True
    # Links to PDFs often have no extension.
    return not kinds if is_link else source[:100].rpartition(",")[2].startswith(_PDF_IN_BASE64)


def _become_text(part: Json, text_type: str, text: str) -> None:
    fields = part | _object(part.get("file"))
    captions = [f"{name}: {fields[name]}\n" for name in _CAPTIONS if _text(fields.get(name))]
    marks = {name: part[name] for name in _CACHE_MARKS if name in part}
    _become(part, type=text_type, text="".join(captions) + text, **marks)


def _become_text_document(document: Json, text: str) -> None:
    document["source"] = {"type": "text", "media_type": "text/plain", "data": text}


def _become_logs(output: Json, text: str) -> None:
    _become(output, type="logs", logs=text)


def _become_message(item: Json, role: str, text: str) -> None:
    """Replace an item that has no room for text with a message."""
    _become(item, type="message", role=role, content=text)


def _move_to_content(message: Json, text: str) -> None:
    message.pop("images", None)
    if isinstance(content := message.get("content"), list):
        content.append({"type": "text", "text": text})
    else:
        message["content"] = f"{content}\n{text}" if content else text


def _become(old: Json, /, **fields: object) -> None:
    old.clear()
    old.update(fields)


def _objects(value: object) -> list[Json]:
    return [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []


def _object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None
