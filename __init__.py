"""Hermes loads the repository as a plugin through this file. The plugin is in adapters/hermes."""

import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path


def register(ctx: object) -> None:
    # Not at the top: pytest imports this file too.
    from .adapters.hermes import register

    register(ctx)


# To pytest, and to a script in the folder above, a clone named foveal would hide the real package.
if __name__ == "foveal":
    _spec = PathFinder.find_spec("foveal", [str(Path(__file__).with_name("src"))])
    assert _spec and _spec.loader
    sys.modules["foveal"] = module_from_spec(_spec)
    _spec.loader.exec_module(sys.modules["foveal"])
