"""Repositories made by the real git, which is shown none of the user's settings."""

import os
import subprocess

from support import write

_SETTINGS = (
    "user.name=A",
    "user.email=a@example.org",
    "init.defaultBranch=main",
    "gc.auto=0",
    "maintenance.auto=no",
    "core.longpaths=true",
)


def git(root, *arguments, check=True):
    nowhere = str(root / "no-home")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"HOME": nowhere, "XDG_CONFIG_HOME": nowhere, "GIT_CONFIG_NOSYSTEM": "1"}
    # With one date for all commits, hashes never vary, and dates give no hint of the order.
    environment |= dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2026-01-01T00:00:00Z")
    command = ["git", *(word for setting in _SETTINGS for word in ("-c", setting)), *map(str, arguments)]
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True)
    assert not (check and done.returncode), done.stderr
    return done.stdout.decode()


def commit(root, files=None):
    """Writes some files and commits all there are, ignored or not, in a new repository if need be."""
    root.mkdir(parents=True, exist_ok=True)
    if not (write(root, files or {}) / ".git").exists():
        git(root, "init", "--template=")
    git(root, "add", "--all", "--force")
    git(root, "commit", "--allow-empty", "-m", "Change")
    return root
