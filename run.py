"""Run `foveal` from this checkout, installing it into `.venv` first if need be.

python3 run.py analyze docs/screenshot.png
"""

import sys

from scripts.environment import hand_over, prepare

if __name__ == "__main__":
    prepare()
    # -P: a numpy.py or click.py in the user's folder must not stand in for the real one.
    hand_over("-P", "-m", "foveal", *sys.argv[1:])
