"""The `git` reader: a repository's revision, history and worktree."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from citevault.access.principal import TAKEN_OUT
from citevault.context import Context
from citevault.readers.builtin.define import operation
from citevault.readers.operation import ROWS, Observed, Operation, ReadFailed, Request
from citevault.settings.parameters import Parameter
from citevault.settings.readers import Git
from citevault.sources.visibility import WITHHELD

LATEST = 10
_REPO = "git repo repository"
_FLAGS = {
    "since": "--since={} 00:00",
    "until": "--until={} 23:59:59",
    "text": "--grep={}",
    "author": "--author={}",
}
_CHANGES = {
    "M": "modified",
    "T": "modified",
    "A": "added",
    "D": "deleted",
    "U": "in conflict",
    "?": "untracked",
}


def operations(context: Context, reader: Git) -> list[Operation]:
    def read(action: Callable[[Git, Request], Observed], request: Request) -> Observed:
        observed = action(reader, request)
        if TAKEN_OUT in context.principal.visibilities:
            return observed
        return _without_taken_out(context, request, observed)

    return [
        operation(
            name="git_revision",
            description="The branch and the commit that the repository is on.",
            words=f"{_REPO} head sha hash version checked checkout current tag"
            " upstream ahead behind",
            read=partial(read, _revision),
        ),
        operation(
            name="git_history",
            description="What changed in the repository: its recent commits, and their authors.",
            words=f"{_REPO} log changelog changes committed landed merged pushed messages"
            " activity latest last new who lately happened",
            parameters={
                "limit": Parameter("integer", "How many.", minimum=1, maximum=ROWS),
                "since": Parameter("date", "The first day."),
                "until": Parameter("date", "The last day."),
                "text": Parameter("text", "Words in the message."),
                "author": Parameter("text", "A part of a name."),
                "path": Parameter("path", "A file or folder that they touch.", maximum=1000),
            },
            nothing="The repository has no commits.",
            read=partial(read, _history),
        ),
        operation(
            name="git_worktree",
            description="The uncommitted files in the repository: modified, staged or untracked.",
            words=f"{_REPO} working tree copy directory checkout dirty clean unstaged unsaved local"
            " edits edited status forgot",
            nothing="The worktree is clean: there are no uncommitted changes.",
            read=partial(read, _worktree),
        ),
    ]


def _without_taken_out(context: Context, request: Request, observed: Observed) -> Observed:
    """Leave out the files that only the vault's owner may know of, and subjects that name them."""
    from citevault.sources.taken_out_files import TakenOutFiles

    with context.db.read() as tx:
        taken_out = TakenOutFiles(tx, observed.folder)
        if "path" in request.arguments and taken_out.has(request.arguments["path"]):
            return replace(observed, rows=[], missing=[])  # as for a file that never existed
        rows = [
            {**row, "subject": WITHHELD}
            if taken_out.are_named_in(str(row.get("subject", "")))
            else row
            for row in observed.rows
            if "file" not in row or not taken_out.has(str(row["file"]))
        ]
    missing = list(observed.missing)
    if left_out := len(observed.rows) - len(rows):
        missing.append(f"Files that were taken out of the vault are left out: {left_out:,}.")
    return replace(observed, rows=rows, missing=missing)


def _git(reader: Git, request: Request, *arguments: str) -> str:
    from citevault.sources.git_readonly import Repository

    repository = Repository(reader.path, request.seconds, request.max_bytes)
    return repository.run(*arguments).decode(errors="backslashreplace")


def _subfolder_note(reader: Git, request: Request) -> list[str]:
    inside = _git(reader, request, "rev-parse", "--show-prefix").strip()
    return [f"Only the folder {inside} of the repository was looked at."] if inside else []


def _commits(reader: Git, request: Request, *options: str) -> list[dict[str, str]]:
    fixed = ("log", "-z", "--no-notes", "--ignore-missing", "--format=%h%x00%cI%x00%an%x00%s")
    values = _git(reader, request, *fixed, *options).split("\0")
    names = ("commit", "date", "author", "subject")
    return [dict(zip(names, values[at:], strict=False)) for at in range(0, len(values) - 1, 4)]


def _revision(reader: Git, request: Request) -> Observed:
    branch = _git(reader, request, "branch", "--show-current").strip()
    format_ = "--format=%(upstream:short) %(upstream:track)"
    upstream = _git(reader, request, "for-each-ref", format_, f"refs/heads/{branch}").strip()
    head = _git(
        reader, request, "log", "-1", "--ignore-missing", "--format=%H%x00%cI%x00%s", "HEAD", "--"
    )
    row = {
        "branch": branch or "none (detached)",
        "upstream": upstream if branch else "",
        "commit": "none yet",
    }
    if head:
        row.update(zip(("commit", "date", "subject"), head.strip().split("\0"), strict=False))
    return Observed([row], folder=str(reader.path))


def _history(reader: Git, request: Request) -> Observed:
    given = request.arguments
    limit = given.get("limit", ROWS if given else LATEST)
    options = [flag.format(given[name]) for name, flag in _FLAGS.items() if name in given]
    notes = _subfolder_note(reader, request)
    path = PurePath(given.get("path", "."))
    if path.is_absolute() or ".." in path.parts:
        raise ReadFailed("forbidden", "The path must lie below the reader's folder.")
    # With any path, git leaves out merges and commits that change no file.
    paths = [str(path)] if notes or "path" in given else []
    options += [f"--max-count={limit + 1}", "-i", "--fixed-strings", "HEAD", "--", *paths]
    found = _commits(reader, request, *options)
    missing = []
    if len(found) > limit and "limit" not in given:
        if given:
            missing.append(f"More than these {limit} commits match.")
        else:
            notes.append(f"These are the latest {limit} commits.")
    return Observed(found[:limit], notes=notes, missing=missing, folder=str(reader.path))


def _worktree(reader: Git, request: Request) -> Observed:
    # Looking into a submodule would run git under that one's own settings.
    fixed = ("--porcelain", "-z", "--no-renames", "--ignore-submodules=dirty")
    entries = _git(reader, request, "status", *fixed, "--untracked-files=normal", "--", ".")
    rows = [_changed_file(entry) for entry in entries.split("\0")[:-1]]
    up_to_top = _git(reader, request, "rev-parse", "--show-cdup").strip()
    top = os.path.normpath(reader.path / up_to_top)  # git names these files from there
    return Observed(rows, notes=_subfolder_note(reader, request), folder=top)


def _changed_file(entry: str) -> dict[str, str | None]:
    """Parse an entry of `git status`: a letter for the index, one for the worktree, and a path."""
    letters = entry[:2]
    if letters[0] in " ?":
        staged = "no"
    elif letters[1] == " ":
        staged = "yes"
    else:
        staged = "in part"
    change = "U" if "U" in letters else letters.strip()[0]
    return {"file": entry[3:], "change": _CHANGES.get(change), "staged": staged}
