"""The `foveal setup` command."""

import json
import os

import click

from foveal.bridges.cli.streams import emit
from foveal.bridges.hosts import claude, codex, hermes, opencode
from foveal.bridges.hosts.launch import MCP_NAME
from foveal.bridges.hosts.registration import Change, Registration
from foveal.bridges.hosts.skill import Skill

_HOSTS = {
    "claude": claude.registration,
    "codex": codex.registration,
    "opencode": opencode.registration,
    "hermes": hermes.registration,
}


@click.command("setup")
@click.argument("host", type=click.Choice(list(_HOSTS), case_sensitive=False))
@click.option("--undo", is_flag=True, help="Take Foveal's entry and skill out again.")
@click.option("--dry-run", is_flag=True, help="Show the change, and write nothing.")
def command(host: str, undo: bool, dry_run: bool) -> None:
    """Register Foveal's tools in an agent's settings for good, and install its skill.

    Only Foveal's own entry changes, and the file is backed up first.
    """
    registration = _HOSTS[host](os.environ)
    change = registration.removing() if undo else registration.adding()
    skill = Skill(registration.skills)
    if skill.is_edited:
        emit(f"{skill.path} was edited, and is left alone. Delete it if you do not want it.")
    changes_skill = not skill.is_edited and (skill.is_present if undo else not skill.is_current)
    if not (change or changes_skill):
        emit(f"Foveal is {'not' if undo else 'already'} in {registration.path}. Nothing changed.")
        return
    if change:
        _show(registration, change)
    if changes_skill:
        emit(f"{'-' if undo else '+'} the skill {skill.path}")
    if dry_run:
        emit("Nothing was written.")
        return
    if change and (backup := registration.apply(change)):
        emit(f"The old file is kept as {backup}")
    if changes_skill and undo:
        skill.remove()
    elif changes_skill:
        skill.install()
    emit(f"Done. Restart {host} for it to take effect.")
    if not undo:
        emit(f"To take it back: foveal setup {host} --undo")
        if host != "hermes":
            emit(f"For pasted images on a text-only model: foveal run -- {host}")


def _show(registration: Registration, change: Change) -> None:
    """Print the fields that change.

    Only our own are spelled out: the user's, and the lines around, may hold keys.
    """
    emit(f"{registration.path}, under {registration.section}.{MCP_NAME}:")
    for name in change.old_entry | change.new_entry:
        if change.old_entry.get(name) == change.new_entry.get(name):
            continue
        for sign, entry in (("-", change.old_entry), ("+", change.new_entry)):
            if name in entry:
                is_ours = name in registration.entry | registration.defaults
                shown = json.dumps(entry[name], ensure_ascii=False) if is_ours else "(hidden)"
                emit(f"{sign} {name}: {shown}")
