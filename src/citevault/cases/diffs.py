"""A patch for each changed file of a repository, and where its lines stand in the new file."""

import os
import re
import shlex
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from citevault.cases.canonical import validate_count
from citevault.cases.profiles import Limits
from citevault.cases.request import CaseSource
from citevault.errors import InvalidInput, TooLarge
from citevault.evidence.escaping import printable
from citevault.sources import skips
from citevault.sources.git_readonly import Repository

SECONDS = 30
OUTPUT_BYTES = 2_000_000
CONTEXT_LINES = 12
_DIFF = (
    *("diff", "--no-ext-diff", "--no-textconv", "-M", "--no-relative", "--no-color"),
    *("--submodule=short", "--ignore-submodules=dirty", "--src-prefix=a/", "--dst-prefix=b/"),
)
_UNTRACKED = ("ls-files", "--others", "--exclude-standard", "--full-name", "-z")
_HUNK = re.compile(r"@@ -\S+ \+(\d+)")


@dataclass(frozen=True)
class Diff:
    files: list[tuple[str, str, bytes]]
    """Each one's name, path and patch."""
    base: str
    patch: str
    omissions: list[str]


def take(folder: Path, typed: str, limits: Limits, given: Collection[Path]) -> Diff:
    """`given` are the files that the case has besides."""
    named, paths = _parsed(typed)
    # As in a log or a pull request, A..B is what B adds: not what A has gained since.
    revisions = [re.sub(r"(?<!\.)\.\.(?!\.)", "...", revision) for revision in named]
    here = Repository(folder, SECONDS, OUTPUT_BYTES)
    top = Path(os.fsdecode(here.run("rev-parse", "--show-toplevel")).removesuffix("\n"))
    whole = Repository(top, SECONDS, OUTPUT_BYTES)
    changed = _changed(here.run(*_DIFF, "--numstat", "-z", *revisions, "--", *paths))
    if not changed:
        hint = "Paths are literal. A file that git does not track is in no diff: use --source."
        raise InvalidInput(f"The diff {typed} is empty.", hint)
    taken = [names for names, is_text in changed if is_text and not any(map(_is_secret, names))]
    if not taken and not given:
        raise InvalidInput(f"The diff {typed} has only binary or secret files.")
    try:
        validate_count(taken, "changed files", limits.sources)
    except TooLarge as error:
        raise TooLarge(error.message, 'Name some: --diff "main..HEAD -- src tests".') from error
    patch = (*_DIFF, f"-U{CONTEXT_LINES}", *revisions, "--")
    files = [(printable(n[-1]), str(top / n[-1]), _hunks(whole.run(*patch, *n))) for n in taken]
    left_out = [names[-1] for names, _ in changed if names not in taken]
    omissions = _omitted("binary or secret files", left_out, limits)
    commits = here.run("rev-parse", "--revs-only", *revisions).decode().split()
    if len(commits) == 1:  # the other side is the working tree
        others = (here if paths else whole).run(*_UNTRACKED, "--", *paths)
        new = [name for name in os.fsdecode(others).split("\0")[:-1] if top / name not in given]
        omissions += _omitted("files that git does not track", new, limits)
    base = next((commit[1:] for commit in commits if commit.startswith("^")), commits[0])
    return Diff(files, base, " ".join(named), omissions)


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


def _changed(numstat: bytes) -> list[tuple[list[str], bool]]:
    """Each file's name, after its old one if it was renamed, and whether it is text."""
    fields, changed = iter(os.fsdecode(numstat).split("\0")[:-1]), []
    for field in fields:
        added, _, name = field.split("\t", 2)
        changed.append(([name] if name else [next(fields), next(fields)], added != "-"))
    return changed


def _is_secret(name: str) -> bool:
    return bool(skips.by_name(Path(name).name, is_folder=False, named=True))


def _omitted(what: str, names: list[str], limits: Limits) -> list[str]:
    said = f"The diff leaves out {what}: {', '.join(map(printable, names))}"
    if len(said.encode()) > limits.criterion_bytes:
        said = f"The diff leaves out {len(names):,} {what}."
    return [said] if names else []
