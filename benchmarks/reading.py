"""Speed and memory against their targets: python -m benchmarks.reading [PART...]"""

import sys
import tempfile
from pathlib import Path

from benchmarks.modes import compare_modes
from benchmarks.peers import compare_with_peers
from benchmarks.programs import program_shots
from benchmarks.recording import time_a_recording
from benchmarks.repeats import time_a_second_question, time_the_next, time_the_same
from benchmarks.scaling import measure_scaling
from benchmarks.timing import Report, read_afresh

PARTS = {
    "scaling": measure_scaling,  # First, since a child's peak memory starts at its parent's size.
    "peers": compare_with_peers,
    "modes": compare_modes,
    "next": time_the_next,
    "question": time_a_second_question,
    "same": time_the_same,
    "recording": time_a_recording,
}


def main(wanted: list[str]) -> str | None:
    if unknown := set(wanted) - set(PARTS):
        return f"There is no part {unknown.pop()}. Choose from {', '.join(PARTS)}."
    report = Report()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        program_shots()["Admin page"].image.save(folder / "warm.png")
        for part in (part for part in PARTS if part in wanted or not wanted):
            if part != "scaling":
                # As in real use, Foveal is the first to load onnxruntime.
                read_afresh(folder / "warm.png")
            PARTS[part](report, folder)
    return f"Missed: {'; '.join(report.missed)}." if report.missed else None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
