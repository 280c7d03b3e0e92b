"""Ask git which of the vault's files it has, to tell a deletion from a switch of branch."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from citevault.store.git import SECONDS


def ever_committed(vault: Path, folders: Sequence[str], revision: str) -> set[str]:
    """The paths in these folders that any commit up to `revision` had. "--all" is every branch."""
    log = ["log", "--name-only", "--relative", "--no-renames", "--full-history", "--format="]
    # A branch that has no commit yet has no log.
    return listed_paths(vault, folders, [*log, revision]) or set()


def listed_paths(vault: Path, folders: Sequence[str], command: Sequence[str]) -> set[str] | None:
    """The paths that a git command lists in these folders. None if git cannot tell."""
    if not any((folder / ".git").exists() for folder in (vault, *vault.parents)):
        return None
    try:
        listed = subprocess.run(
            ["git", "--no-optional-locks", *command, "-z", "--", *folders],
            cwd=vault,
            check=True,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=SECONDS,
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return None
    return {path.strip("\n") for path in listed.decode(errors="replace").split("\0")}
