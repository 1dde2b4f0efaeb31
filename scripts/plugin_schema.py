"""Write down the core's tools and choices, which the plugins declare before Foveal is running.

.venv/bin/python -m scripts.plugin_schema
"""

import json
from typing import get_args

from foveal.bridges.mcp.tools import list_tools
from foveal.settings import Settings
from scripts.environment import ROOT

PATH = ROOT / "adapters" / "dsh" / "schema.json"


def schema() -> str:
    tools = {
        tool.name: {"description": tool.description, "parameters": tool.input_schema}
        for tool in list_tools()
    }
    choices = {
        name: [one for one in get_args(Settings.model_fields[name].annotation) if one != "mock"]
        for name in ("backend", "ocr")
    }
    return json.dumps({"tools": tools, "choices": choices}, indent=2) + "\n"


if __name__ == "__main__":
    PATH.write_text(schema(), newline="\n")
