"""The start of an adapter: one function to register as a tool in your host. See ADAPTERS.md."""

import json
import os
import subprocess

TIMEOUT_SECONDS = 120


class ToolError(Exception):
    """Report this as a failed call, in whatever way your host has."""


def vision_translate(image_path: str, question: str = "", max_objects: int | None = None) -> str:
    """Text to give to the model as it is."""
    program = os.environ.get("FOVEAL_CLI", "foveal")
    request = {
        "protocol": 1,
        "image": {"path": image_path},
        "question": question,
        "options": {"max_objects": max_objects},
    }
    try:
        # On standard input, a model's words can never be taken for flags.
        done = subprocess.run(
            [program, "protocol"],
            input=json.dumps(request).encode(),
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
        )
        reply = json.loads(done.stdout)
    except subprocess.TimeoutExpired:
        raise ToolError(f"Foveal gave no answer in {TIMEOUT_SECONDS} s.") from None
    except (OSError, ValueError) as error:
        raise ToolError(f"{program} did not run ({error}). Set FOVEAL_CLI to its path.") from None

    if reply["status"] == "error":
        raise ToolError(f"{reply['error']['code']}: {reply['error']['message']}")
    if reply["status"] == "unavailable":
        why = reply["unavailable"]
        rest = reply.get("context") or f"{why['message']} Do not guess what the image shows."
        return f"vision unavailable (reason: {why['reason']})\n{rest}"
    return str(reply["context"])
