"""A patch for each changed file of a repository, and where its lines stand in the new file."""

import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from citevault.cases.canonical import admit_count
from citevault.cases.profiles import Limits
from citevault.cases.request import CaseSource
from citevault.errors import InvalidInput, TooLarge
from citevault.sources import skips
from citevault.sources.repository import Repository
from citevault.sources.roots import printable

SECONDS = 30
OUTPUT_BYTES = 2_000_000
CONTEXT_LINES = 12
_DIFF = (
    *("diff", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-relative", "--no-color"),
    *("--submodule=short", "--ignore-submodules=dirty", "--src-prefix=a/", "--dst-prefix=b/"),
)
_HUNK = re.compile(r"@@ -\S+ \+(\d+)")


@dataclass(frozen=True)
class Diff:
    files: list[tuple[str, str, bytes]]
    """Each one's name, path and patch."""
    base: str
    patch: str
    omissions: list[str]


def take(folder: Path, typed: str, limits: Limits) -> Diff:
    revisions, paths = _parsed(typed)
    here = Repository(folder, SECONDS, OUTPUT_BYTES)
    top = Path(os.fsdecode(here.run("rev-parse", "--show-toplevel")).removesuffix("\n"))
    listed = here.run(*_DIFF, "--numstat", "-z", *revisions, "--", *paths).split(b"\0")[:-1]
    changed = [os.fsdecode(entry).split("\t", 2) for entry in listed]
    if not changed:
        hint = "A file that git does not track is in no diff: give it with --source."
        raise InvalidInput(f"The diff {typed} is empty.", hint)
    names = [
        name
        for added, _, name in changed
        if added != "-" and not skips.by_name(Path(name).name, is_folder=False, named=True)
    ]
    try:
        admit_count(names, "changed files", limits.sources)
    except TooLarge as error:
        raise TooLarge(error.message, 'Name some: --diff "main..HEAD -- src tests".') from error
    whole = Repository(top, SECONDS, OUTPUT_BYTES)
    patches = {n: whole.run(*_DIFF, f"-U{CONTEXT_LINES}", *revisions, "--", n) for n in names}
    files = [(printable(n), str(top / n), _hunks(patch)) for n, patch in patches.items()]
    left_out = [printable(name) for _, _, name in changed if name not in patches]
    commits = here.run("rev-parse", "--revs-only", *revisions).decode().split()
    base = next((commit[1:] for commit in commits if commit.startswith("^")), commits[0])
    return Diff(files, base, " ".join(revisions), _omissions(left_out, limits))


def lines_after(patch: CaseSource) -> dict[int, tuple[int, str]]:
    """By a patch's line: its number and text in the changed file. A removed line has none."""
    after, at = {}, None
    for number, line in patch.numbered.items():
        if hunk := _HUNK.match(line):
            at = int(hunk[1])
        elif at is not None and line[0] in " +\n":
            after[number] = at, line[1:]
            at += 1
    return after


def _parsed(typed: str) -> tuple[list[str], list[str]]:
    try:
        words = [*shlex.split(typed), "--"]
    except ValueError:
        words = ["--"]
    revisions, paths = words[: words.index("--")], words[words.index("--") + 1 : -1]
    if not 1 <= len(revisions) <= 2 or "\0" in typed or any(r[:1] in "-" for r in revisions):
        hint = 'Write it as main..HEAD, as HEAD for uncommitted work, or as "HEAD -- src".'
        raise InvalidInput(f"{typed[:80]!r} does not name revisions.", hint)
    return revisions, paths


def _hunks(patch: bytes) -> bytes:
    """Without the lines before the files' names, which only cost tokens."""
    return patch[patch.find(b"\n--- ") + 1 :]


def _omissions(names: list[str], limits: Limits) -> list[str]:
    said = f"The diff leaves out binary or secret files: {', '.join(names)}"
    if len(said.encode()) > limits.criterion_bytes:
        said = f"The diff leaves out {len(names):,} binary or secret files."
    return [said] if names else []
