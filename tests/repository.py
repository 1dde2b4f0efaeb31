"""The working tree as a repository, for installers that take only what is committed."""

import subprocess

from tests.bridges.program import ROOT


def commit_working_tree(folder):
    """Make `folder` a checkout of all that git does not ignore, and return it."""
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    subprocess.run([*git, "init", "-q", folder], check=True)
    for words in (["add", "-A"], ["commit", "-qm", "Foveal"]):
        places = [f"--git-dir={folder / '.git'}", f"--work-tree={ROOT}"]
        subprocess.run([*git, *places, *words], cwd=ROOT, check=True)
    subprocess.run([*git, "reset", "-q", "--hard"], cwd=folder, check=True)
    return folder
