"""PROTOCOL v1, for adapters that spawn `python cli.py`. See PROTOCOL.md."""

import json
import runpy
import sys
from pathlib import Path

from scripts.environment import PYTHON, ROOT, hand_over


def _report_missing(error: ImportError) -> int:
    """An adapter is waiting, so nothing is installed now; and it can only read JSON."""
    message = f"Foveal is not installed ({error}). Run once: python3 run.py doctor, in {ROOT}"
    reply = {
        "protocol": 1,
        "core_version": runpy.run_path(str(ROOT / "src/foveal/version.py"))["__version__"],
        "status": "error",
        "error": {"code": "internal", "message": message},
        "checks": {"openrouter_key": False, "key_source": None, "core_import": False},
    }
    print(json.dumps(reply))
    return 1


if __name__ == "__main__":
    if PYTHON.exists() and Path(sys.executable).parent.resolve() != PYTHON.parent.resolve():
        hand_over(str(ROOT / "cli.py"), *sys.argv[1:])
    sys.path.insert(0, str(ROOT / "src"))
    try:
        from foveal.bridges.protocol import main
    except ImportError as error:
        sys.exit(_report_missing(error))
    sys.exit(main(sys.argv[1:]))
