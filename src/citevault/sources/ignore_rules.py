"""Read the patterns by which git ignores files."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

GITIGNORE = ".gitignore"
LISTED = "It is listed in"
REPOSITORY_EXCLUDES = ".git/info/exclude"
GIT_SECONDS = 10


class Rule(NamedTuple):
    folder: str
    patterns: GitIgnoreSpec
    reason: str
    """Why a path that it matches is skipped."""

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """True to ignore the path, False to keep it, and None if no pattern speaks of it."""
        if path == self.folder:
            return None
        relative = path[len(self.folder) :].lstrip(os.sep) + ("/" if is_folder else "")
        return self.patterns.check_file(relative).include


def reason_to_ignore(rules: Sequence[Rule], path: str, is_folder: bool) -> str | None:
    """The last rule that speaks of the path decides."""
    for rule in reversed(rules):
        verdict = rule.verdict(path, is_folder)
        if verdict is not None:
            return rule.reason if verdict else None
    return None


def in_folder(folder: str, file_names: Sequence[str]) -> list[Rule]:
    """The rules that begin in a folder, weakest first. With no `file_names` there are none."""
    files = {name: Path(folder, name) for name in file_names}
    if file_names and os.path.lexists(Path(folder, ".git")):
        files = _of_repository(folder) | files
    return [
        Rule(folder, _patterns(file), f"{LISTED} {name}.")
        for name, file in files.items()
        if file.is_file()
    ]


def above(path: str, file_names: Sequence[str]) -> Iterator[Rule]:
    """A repository's rules reach into its subfolder, unless they ignore that very folder."""
    top = work_tree(Path(path))
    for folder in reversed(Path(path).parents):
        if top and folder.is_relative_to(top):
            rules = in_folder(str(folder), file_names)
            yield from (rule for rule in rules if not rule.verdict(path, is_folder=True))


def work_tree(path: Path) -> Path | None:
    """The top folder of the git repository that a path lies in."""
    for folder in (path, *path.parents):
        if os.path.lexists(folder / ".git"):
            return folder
    return None


def _of_repository(top: str) -> dict[str, Path]:
    """The user's own ignore file and the repository's, each under the name to show."""
    settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    own = _ask_git(top, "config", "--path", "core.excludesFile") or settings / "git" / "ignore"
    excludes = REPOSITORY_EXCLUDES
    if Path(top, ".git").is_file():  # a linked work tree or a submodule keeps it elsewhere
        excludes = _ask_git(top, "rev-parse", "--git-path", "info/exclude") or excludes
    return {"git's global ignore file": Path(top, own), REPOSITORY_EXCLUDES: Path(top, excludes)}


def _ask_git(folder: str, *arguments: str) -> str:
    """Git's answer, or nothing if it has none or is not installed."""
    try:
        done = subprocess.run(
            ["git", "-C", folder, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=GIT_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return os.fsdecode(done.stdout).rstrip("\n")


def _patterns(file: Path) -> GitIgnoreSpec:
    lines = file.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    return GitIgnoreSpec.from_lines(filter(_is_pattern, lines))


def _is_pattern(line: str) -> bool:
    """Git passes over a malformed line, where pathspec refuses the whole file."""
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True
