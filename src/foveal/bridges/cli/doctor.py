"""The `foveal doctor` command."""

import sys

import click

from foveal.bridges.cli.streams import emit
from foveal.bridges.readiness import run_checks
from foveal.render.quoting import to_json


@click.command("doctor")
@click.option("--json", "as_json", is_flag=True, help="Print the checks as JSON.")
def command(as_json: bool) -> None:
    """Check the install, and say how to fix what is wrong."""
    checks = []
    for check in run_checks():
        checks.append(check)
        if not as_json:
            emit(f"{check.status:<5} {check.name:<13} {check.detail}")
    if as_json:
        emit(to_json([check._asdict() for check in checks], indent=2))
    if any(check.status == "fail" for check in checks):
        sys.exit(1)
