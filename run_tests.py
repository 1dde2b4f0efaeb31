"""Run the tests, installing what they need into `.venv` first.

`--all` adds the tests marked `heavy`. Other arguments go to pytest; `-n0` keeps to one process.
"""

import os
import sys

from scripts.environment import ROOT, hand_over, prepare

if __name__ == "__main__":
    prepare(dev=True)
    os.chdir(ROOT)
    selection = [] if "--all" in sys.argv else ["-m", "not heavy"]
    others = [word for word in sys.argv[1:] if word != "--all"]
    hand_over("-m", "pytest", "--numprocesses=2", "--dist=loadfile", *selection, *others)
