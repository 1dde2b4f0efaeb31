"""Python in a process of its own, on which the system imposes real faults."""

import ctypes
import os
import subprocess
import sys

import pytest

from tests.bridges.program import ROOT

if sys.platform != "linux":
    pytest.skip("The limits are set as Linux sets them.", allow_module_level=True)
import resource

_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE = 24, 1


def limited(*arguments, **limits):
    """`limits` are named as in `resource`, without RLIMIT_. File modes bind it, even as root."""
    prctl = ctypes.CDLL(None).prctl

    def restrict():
        prctl(_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE, 0, 0, 0)
        for name, most in {"CORE": 0, **limits}.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (most, most))

    variables = {"PYTHONPATH": str(ROOT), "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run(
        [sys.executable, "-B", *arguments],
        preexec_fn=restrict,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=600,
    )
