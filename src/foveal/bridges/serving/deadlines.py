"""Deadlines that fall before a host gives up, so that what was measured still reaches it."""

import math

from foveal.deadline import Deadline
from foveal.settings import Settings

# Codex and Hermes end a tool call then, whatever progress it reports.
_USUAL_HOST_SECONDS = 300
_LONGEST_MARGIN = 30
_MODEL_WAITS_A_TURN = 2


def for_tool_call(settings: Settings, host_seconds: float | None = None) -> Deadline:
    """Return the deadline of a tool call.

    `host_seconds` is the host's limit. A user who sets `timeout` is taken to know their host.
    """
    if host_seconds is None:
        host_seconds = math.inf if "timeout" in settings.sources else _USUAL_HOST_SECONDS
    return Deadline(min(settings.timeout, host_seconds - min(host_seconds / 4, _LONGEST_MARGIN)))


def for_paste(settings: Settings, host_seconds: float | None, waited: float) -> Deadline:
    """Return the deadline of a pasted image.

    `waited` is the time that the turn has spent on its other images.
    """
    left_of_turn = max(_MODEL_WAITS_A_TURN * settings.paste_timeout - waited, 0)
    model_seconds = min(settings.paste_timeout, left_of_turn)
    return Deadline(for_tool_call(settings, host_seconds).seconds, model_seconds)
