"""The Foveal plugin for Hermes Agent. It runs in Hermes' Python, on the standard library alone."""

import argparse
import atexit
import json
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from . import host
from .process import LONGEST_SILENCE_SECONDS, WarmProcess
from .program import ROOT, PluginError, environment, find_foveal

TOOLSET = "vision_translation"
# Hermes has a vision_analyze of its own.
INSPECT_TOOL = "vision_inspect"
_DEFAULT_OBJECTS = 12
# How Hermes' terminal and gateways name an attachment to a model that cannot see.
_ATTACHMENT = re.compile(r"vision_analyze (?:with|using) image_url: (.+?)(?: ~)?\]$", re.MULTILINE)
# What Foveal's advice calls each setting here.
_OWN_NAMES = {
    f"FOVEAL_{name.upper()}": f"{name} (`hermes foveal config set {name} …`)"
    for name in ("api_key", "backend", "base_url", "model", "ocr", "paste_timeout", "timeout")
}
_AUXILIARY_NAMES = {
    f"FOVEAL_{name.upper()}": f"auxiliary.vision.{name} in Hermes' config.yaml"
    for name in ("api_key", "base_url", "model")
}

_foveal = WarmProcess(find_foveal, environment)
atexit.register(_foveal.stop)


def register(ctx: Any) -> None:
    """Register the tools, the attachment hook and the `foveal` command with Hermes."""
    for schema, handler in zip(_schemas(), (_translate, _inspect), strict=True):
        ctx.register_tool(schema["name"], TOOLSET, schema, handler, emoji="👁️")
    ctx.register_hook("pre_llm_call", _read_attachments)
    ctx.register_cli_command("foveal", "Run a Foveal command", _take_arguments, _run_command)


def _schemas() -> list[dict[str, Any]]:
    written = (ROOT / "adapters" / "dsh" / "schema.json").read_text(encoding="utf-8")
    tools = json.loads(written.replace("vision_analyze", INSPECT_TOOL))["tools"]
    parameters = tools["vision_translate"]["parameters"]
    fields = parameters["properties"]
    parameters["required"] = ["image_path"]
    parameters["properties"] = {
        "image_path": fields["image"],
        "question": fields["question"],
        "max_objects": {**fields["max_objects"], "default": _DEFAULT_OBJECTS},
    }
    return [{"name": name, **tools[name]} for name in ("vision_translate", INSPECT_TOOL)]


def _translate(arguments: dict[str, Any], **call: Any) -> str:
    given = {name: value for name, value in arguments.items() if value is not None}
    return _use("vision_translate", {"max_objects": _DEFAULT_OBJECTS, **given}, call)


def _inspect(arguments: dict[str, Any], **call: Any) -> str:
    return _use("vision_analyze", arguments, call)


def _use(
    tool: str, arguments: dict[str, Any], call: dict[str, Any], pasted: float | None = None
) -> str:
    offer = host.vision_model()
    about = {
        "cwd": host.working_folder(call.get("task_id")),
        "settings": {"names": _OWN_NAMES},
        "offer": offer and {**offer, "names": _AUXILIARY_NAMES},
        "tool": INSPECT_TOOL,
        "timeout": LONGEST_SILENCE_SECONDS,
        "pasted": pasted,
    }
    try:
        return _foveal.call(tool, arguments, about, host.is_interrupted)
    except PluginError as error:
        # The shape by which Hermes knows a failed call.
        return json.dumps({"error": str(error)}, ensure_ascii=False)


def _read_attachments(user_message: object = "", **turn: Any) -> dict[str, str] | None:
    """Return the readings of a message's attachments, as context for the turn.

    By itself, Hermes gives a text-only model prose about an attachment at best.
    """
    named = _ATTACHMENT.findall(user_message) if isinstance(user_message, str) else []
    start = time.monotonic()
    readings = [
        f"Foveal's reading of {path}. To look closer, call {INSPECT_TOOL}.\n"
        + _use("vision_analyze", {"images": [path]}, turn, time.monotonic() - start)
        for path in dict.fromkeys(named)
        if host.may_be_attached(Path(path), turn.get("platform"))
    ]
    return {"context": "\n\n".join(readings)} if readings else None


def _take_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs=argparse.REMAINDER, help="such as: doctor, config")


def _run_command(given: argparse.Namespace) -> None:
    try:
        command = [*find_foveal(show_progress=True), *(given.words or ["--help"])]
        sys.exit(subprocess.call(command, env=environment()))
    except (PluginError, OSError) as error:
        sys.exit(str(error))
