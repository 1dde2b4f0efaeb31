"""Rewords advice with the names that settings have on the page."""

import re

from foveal.bridges.wording import reword
from foveal.settings.editing import fixed_by
from foveal.settings.environment import VARIABLES

_LABELS = {
    "backend": "Backend",
    "model": "Model",
    "base_url": "URL",
    "api_key": "Key",
    "ocr": "OCR",
}
_REFUSED = re.compile(rf"The setting ({'|'.join(_LABELS)})(?: \(from .*\))? cannot be used")


def with_field_names(message: str, where: str = "") -> str:
    """Return the message with a field's name for each variable, unless that variable is set."""
    names = {
        VARIABLES[name][0]: f"the {label} field{where}"
        for name, label in _LABELS.items()
        if not fixed_by(name)
    }
    message = _REFUSED.sub(lambda found: f"The {_LABELS[found[1]]} field cannot be used", message)
    return reword(message, names)
