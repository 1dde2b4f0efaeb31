"""Make `.venv` ready for a host's plugin: `python3 -m scripts.set_up`, in the checkout."""

import sqlite3
from contextlib import closing

from scripts.environment import VENV, prepare

_LONGEST_WAIT_SECONDS = 1800

if __name__ == "__main__":
    VENV.mkdir(exist_ok=True)
    # Two hosts may start at once. SQLite's lock works on every system, and dies with its holder.
    with closing(sqlite3.connect(VENV / "setup.lock", timeout=_LONGEST_WAIT_SECONDS)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        prepare()
