"""Take a git diff as one patch for each changed file, with all of the file as its context."""

import os
import re
import shlex
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from citevault.cases.canonical import validate_count
from citevault.cases.profiles import Limits
from citevault.errors import InvalidInput, TooLarge
from citevault.evidence.code.trees import grammar_of
from citevault.evidence.escaping import printable
from citevault.sources import skips
from citevault.sources.git_readonly import Repository

SECONDS = 30
OUTPUT_BYTES = 2_000_000
CONTEXT_LINES = 12
"""What is shown around a change, whatever definition it is in."""
_DIFF = (
    "diff",
    "--no-ext-diff",
    "--no-textconv",
    "-M",
    "--no-relative",
    "--no-color",
    "--submodule=short",
    "--ignore-submodules=dirty",
    "--src-prefix=a/",
    "--dst-prefix=b/",
)
_UNTRACKED = ("ls-files", "--others", "--exclude-standard", "--full-name", "-z")


@dataclass(frozen=True)
class FilePatch:
    name: str
    path: str
    patch: bytes
    is_whole: bool
    """Whether it has every line of the file, as it does unless that is too large."""
    functions: bytes
    """In a language that has no parser here, the patch with what git takes for whole functions."""


@dataclass(frozen=True)
class Diff:
    files: list[FilePatch]
    base: str
    """The commit that the changes start from."""
    revisions: str
    """As the user wrote them."""
    left_out: dict[str, list[str]]
    """The names of the files that have no patch, by the reason."""


@dataclass(frozen=True)
class _Change:
    names: list[str]
    """The file's name, after its old name if it was renamed."""
    is_text: bool

    @property
    def name(self) -> str:
        return self.names[-1]

    @property
    def is_included(self) -> bool:
        return self.is_text and not any(_is_secret(name) for name in self.names)


def take(folder: Path, argument: str, limits: Limits, other_files: Collection[Path]) -> Diff:
    """Take the diff that `argument` names, such as "main..HEAD -- src".

    `other_files` are the case's other sources, which are not reported as left out.
    """
    written_revisions, paths = _parse(argument)
    # As in a log or a pull request, A..B is what B adds: not what A has gained since.
    revisions = [re.sub(r"(?<!\.)\.\.(?!\.)", "...", revision) for revision in written_revisions]
    git_here = Repository(folder, SECONDS, OUTPUT_BYTES)
    top = Path(os.fsdecode(git_here.run("rev-parse", "--show-toplevel")).removesuffix("\n"))
    git_at_top = Repository(top, SECONDS, OUTPUT_BYTES)

    changes = _parse_numstat(git_here.run(*_DIFF, "--numstat", "-z", *revisions, "--", *paths))
    if not changes:
        hint = "Paths are literal. A file that git does not track is in no diff: use --source."
        raise InvalidInput(f"The diff {argument} is empty.", hint)
    included = [change for change in changes if change.is_included]
    if not included and not other_files:
        raise InvalidInput(f"The diff {argument} has only binary or secret files.")
    try:
        validate_count(included, "changed files", limits.sources)
    except TooLarge as error:
        raise TooLarge(error.message, 'Name some: --diff "main..HEAD -- src tests".') from error
    files = [_patch_of(git_at_top, revisions, change) for change in included]

    excluded = [printable(change.name) for change in changes if not change.is_included]
    too_large = [file.name for file in files if not file.is_whole]
    left_out = {"binary or secret files": excluded, "the rest of very large files": too_large}
    commits = git_here.run("rev-parse", "--revs-only", *revisions).decode().split()
    if len(commits) == 1:  # the other side is the working tree
        git = git_here if paths else git_at_top
        names = os.fsdecode(git.run(*_UNTRACKED, "--", *paths)).split("\0")[:-1]
        untracked = [name for name in names if top / name not in other_files]
        left_out["files that git does not track"] = [printable(name) for name in untracked]
    base = next((commit[1:] for commit in commits if commit.startswith("^")), commits[0])
    return Diff(files=files, base=base, revisions=" ".join(written_revisions), left_out=left_out)


def _patch_of(git: Repository, revisions: list[str], change: _Change) -> FilePatch:
    arguments = (*revisions, "--", *change.names)
    is_whole = True
    try:
        # No file whose patch is within the limit has more lines than this.
        patch = git.run(*_DIFF, f"-U{OUTPUT_BYTES}", *arguments)
    except TooLarge:
        patch = git.run(*_DIFF, f"-U{CONTEXT_LINES}", *arguments)
        is_whole = False
    functions = b""
    if is_whole and not grammar_of(change.name):
        functions = git.run(*_DIFF, "--function-context", "-U0", *arguments)
    return FilePatch(
        name=printable(change.name),
        path=str(git.path / change.name),
        patch=_hunks(patch),
        is_whole=is_whole,
        functions=_hunks(functions),
    )


def _parse(argument: str) -> tuple[list[str], list[str]]:
    """Split "REVISIONS -- PATHS" into its revisions and its paths."""
    try:
        # On Windows a backslash divides a path, and escapes nothing.
        words = shlex.split(argument.replace(os.sep, "/"))
    except ValueError:
        words = []
    separator = words.index("--") if "--" in words else len(words)
    revisions = words[:separator]
    paths = words[separator + 1 :]
    # git would read a word that starts with a dash as an option.
    are_names = all(revision and not revision.startswith("-") for revision in revisions)
    if not 1 <= len(revisions) <= 2 or "\0" in argument or not are_names:
        hint = 'Write it as main..HEAD, as HEAD for uncommitted work, or as "HEAD -- src".'
        raise InvalidInput(f"{argument[:80]!r} does not name revisions.", hint)
    return revisions, paths


def _hunks(patch: bytes) -> bytes:
    """Drop the header lines before the files' names, which only cost tokens."""
    return patch[patch.find(b"\n--- ") + 1 :]


def _parse_numstat(numstat: bytes) -> list[_Change]:
    fields = iter(os.fsdecode(numstat).split("\0")[:-1])
    changes = []
    for field in fields:
        added, _, name = field.split("\t", 2)
        # For a rename the name is empty, and the old and new names follow as two more fields.
        names = [name] if name else [next(fields), next(fields)]
        changes.append(_Change(names, is_text=added != "-"))
    return changes


def _is_secret(name: str) -> bool:
    return bool(skips.by_name(Path(name).name, is_folder=False, named=True))
