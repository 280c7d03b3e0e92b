"""Ask git whether the wiki's files were changed by a person, or by a checkout or a pull."""

import subprocess
from collections.abc import Collection
from pathlib import Path

from citevault.store.git import SECONDS, is_in_repository
from citevault.wiki.folders import FOLDERS


def is_as_committed(vault: Path, paths: Collection[str]) -> bool:
    """Whether the vault is in a git repository, and none of these has an uncommitted change."""
    changed = _paths(vault, "ls-files", "--modified", "--deleted", "--others")
    return changed is not None and changed.isdisjoint(paths)


def only_on_other_branches(vault: Path, paths: Collection[str]) -> set[str]:
    """Return those of the paths that git has, but not in the history of what is checked out."""
    if not paths:
        return set()
    log = ("log", "--name-only", "--relative", "--no-renames", "--format=")
    anywhere = set(paths) & (_paths(vault, *log, "--all") or set())
    if not anywhere:
        return set()
    # A branch that has no commit yet has no log.
    return anywhere - (_paths(vault, *log, "HEAD") or set())


def _paths(vault: Path, *arguments: str) -> set[str] | None:
    """What a git command lists in the wiki's folders. None if git cannot tell."""
    if not is_in_repository(vault):
        return None
    try:
        listed = subprocess.run(
            ["git", "--no-optional-locks", *arguments, "-z", "--", *FOLDERS],
            cwd=vault,
            check=True,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=SECONDS,
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return None
    return {path.strip("\n") for path in listed.decode(errors="replace").split("\0")}
