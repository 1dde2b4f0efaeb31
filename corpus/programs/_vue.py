"""Vue, for the libraries that are built on it."""

import json
from html import escape

PACKAGES = {"vue": "3.5.48"}
SCRIPT = "/npm/vue/dist/vue.global.prod.js"
BODY = '<div id="app"></div>'


def bind(**properties: object) -> str:
    """Attributes that give a component typed values."""
    return " ".join(
        f':{name.replace("_", "-")}="{escape(json.dumps(value))}"'
        for name, value in properties.items()
    )
