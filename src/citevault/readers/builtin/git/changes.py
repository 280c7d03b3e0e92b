"""Which files a commit changed, and what they were named before and after it."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from citevault.readers.builtin.git.checkout import Checkout
from citevault.regexes import lazy_regex

# Stated in full, since a repository's settings could change each, and two would run a program.
DIFF_OPTIONS = ("--no-ext-diff", "--no-textconv", "--no-color", "-O/dev/null")
RAW = (*DIFF_OPTIONS, "--raw", "-z", "--no-abbrev", "--relative", "--root")
LOG_RAW = ("log", *RAW, "--no-notes", "--ignore-missing", "--format=%H")
_KINDS = {"A": "added", "D": "deleted", "R": "renamed", "C": "copied"}
_SUBMODULE = "160000"
_NO_BLOB = lazy_regex("0+")


class Change(NamedTuple):
    commit: str
    kind: str
    old_name: str
    name: str
    old_blob: str | None
    blob: str | None
    is_submodule: bool
    other_names: tuple[str, ...] = ()
    """Those that the file had on the way, if the change spans several commits."""

    @property
    def names(self) -> set[str]:
        return {self.old_name, self.name, *self.other_names}


def changes_of(checkout: Checkout, commit: str) -> list[Change]:
    """List a commit's changes. Those of a merge are what it brought to its first parent."""
    options = ("-1", "-M", "--diff-merges=first-parent", commit, "--")
    return logged_changes(checkout, *options)


def changes_between(checkout: Checkout, start: str, end: str) -> list[Change]:
    """List what `end` has changed in all since it parted from `start`.

    The two ends alone show neither a file's names in between, by which it may have been taken
    out, nor the rename of a file that was then rewritten. The commits show both.
    """
    listed = _parse(checkout.git("diff", *RAW, "-M", f"{start}...{end}", "--"))
    changes = {change.name: change._replace(commit=end) for change in listed}
    names_of: dict[str, tuple[str, ...]] = {}
    renames = ("--reverse", "--topo-order", "-M", "--diff-filter=R")
    for rename in logged_changes(checkout, *renames, end, f"^{start}", "--"):
        names_of[rename.name] = (*names_of.pop(rename.old_name, (rename.old_name,)), rename.name)
    for names in names_of.values():
        for name in changes.keys() & names:
            known = changes[name].other_names
            changes[name] = changes[name]._replace(other_names=(*known, *names))
        first = changes.get(names[0])
        last = changes.get(names[-1])
        if first and last and first.kind == "deleted" and last.kind == "added":
            del changes[first.name]
            changes[last.name] = last._replace(
                kind="renamed", old_name=first.name, old_blob=first.old_blob
            )
    return list(changes.values())


def logged_changes(checkout: Checkout, *options: str) -> list[Change]:
    """List the changes of the commits that `git log` gives with these options."""
    return list(_parse(checkout.git(*LOG_RAW, *options)))


def earlier_names(checkout: Checkout) -> list[str]:
    """List the names that the named file had before it was renamed, the latest first."""
    path = checkout.named_path
    if not path or (checkout.path / path).is_dir():
        return []
    names = []
    for change in logged_changes(checkout, "--follow", "--diff-filter=RC", "HEAD", "--", path):
        if change.kind != "renamed":  # git also follows a copy, whose original is another file
            break
        names.append(change.old_name)
    return names


def later_names(checkout: Checkout, commit: str, names: Collection[str]) -> dict[str, list[str]]:
    """Map the names of a commit's files to those that they were given later, in order."""
    later: dict[str, list[str]] = {name: [] for name in names}
    if not names:
        return later
    options = ("--reverse", "--topo-order", "--full-history", "--no-renames", "--diff-filter=D")
    gone_in: dict[str, str] = {}
    for change in logged_changes(checkout, *options, "HEAD", f"^{commit}", "--", *names):
        gone_in.setdefault(change.name, change.commit)
    for step in set(gone_in.values()):
        renamed = {
            change.old_name: change.name
            for change in changes_of(checkout, step)
            if change.kind == "renamed" and gone_in.get(change.old_name) == step
        }
        further = later_names(checkout, step, renamed.values())
        for old, new in renamed.items():
            later[old] = [new, *further[new]]
    return later


def _parse(output: str) -> Iterator[Change]:
    """Parse commits' ids, each followed by entries such as ":MODE MODE BLOB BLOB R90" OLD NEW."""
    fields = iter(output.split("\0")[:-1])
    commit = ""
    for field in fields:
        entry = field.strip()
        if not entry.startswith(":"):
            commit = entry
            continue
        old_mode, mode, old_blob, blob, status = entry[1:].split()
        old_name = next(fields)
        yield Change(
            commit=commit,
            kind=_KINDS.get(status[0], "modified"),
            old_name=old_name,
            name=next(fields) if status[0] in "RC" else old_name,
            old_blob=None if _NO_BLOB.fullmatch(old_blob) else old_blob,
            blob=None if _NO_BLOB.fullmatch(blob) else blob,
            is_submodule=_SUBMODULE in (old_mode, mode),
        )
