"""Rewords Foveal's advice with the names that settings have in the user's host."""

import re
from collections.abc import Mapping

from foveal.errors import FovealError
from foveal.result import Result

Names = Mapping[str, str]
"""From an environment variable to what the host calls that setting."""

# A vendor's variable is only offered as another way to give the same key.
_VARIABLE = re.compile(r"(?:\b[A-Z][A-Z_]+ or (?=FOVEAL_API_KEY))?(FOVEAL_[A-Z_]+)(=?)")


def reword(message: str, names: Names) -> str:
    """Return the message with each of Foveal's variables replaced by the host's name for it."""

    def renamed(found: re.Match[str]) -> str:
        return names[found[1]] + (": " if found[2] else "") if found[1] in names else found[0]

    return _VARIABLE.sub(renamed, message)


def reword_result(result: Result, names: Names) -> Result:
    """Return a copy with Foveal's own sentences reworded. The image's text stays as it is."""
    why = result.unavailable
    changes = {
        "uncertainties": [reword(doubt, names) for doubt in result.uncertainties],
        "unavailable": why and why.model_copy(update={"message": reword(why.message, names)}),
    }
    return result.model_copy(update=changes)


def names_for_paste(error: FovealError, names: Names) -> Names:
    """Return the names for a pasted image's error, whose model waits under `paste_timeout`."""
    if error.code != "unavailable":
        return names
    return {**names, "FOVEAL_TIMEOUT": reword("FOVEAL_PASTE_TIMEOUT", names)}
