"""Rows for the files that some changes touch, and for their lines, within one read's limits."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from citevault.errors import NotADocument
from citevault.readers.builtin.git.changes import Change, earlier_names, later_names
from citevault.readers.builtin.git.checkout import Checkout, is_named_by
from citevault.readers.builtin.git.contents import Contents
from citevault.readers.builtin.git.diff import Diff, Line, diff_of

MOST_FILES = 30
MOST_LINES = 100

Row = dict[str, object]


def is_hidden(checkout: Checkout, change: Change, later: Mapping[str, list[str]]) -> bool:
    names = [*change.names, *later.get(change.name, [])]
    return any(map(checkout.hides, names))


def in_named_path(checkout: Checkout, changes: list[Change]) -> list[Change]:
    path = checkout.named_path
    if not path or path == ".":
        return changes
    visible = [change for change in changes if not checkout.hides(change.name)]
    found = [
        change
        for change in visible
        for name in {change.name, change.old_name}
        if is_named_by(name, path) or name.startswith(f"{path}/")
    ]
    if not found:
        earlier = earlier_names(checkout)
        found = [change for change in visible if change.name in earlier]
    return list(dict.fromkeys(found))


class _FileDiff(NamedTuple):
    name: str
    label: str | None
    """That of its commit, if the rows are of several."""
    diff: Diff


class ChangedFiles:
    """The changed files that the caller may know of, with the diffs that may be shown.

    A row names a file as it is called now, since that is the name by which it can be taken out.
    """

    def __init__(
        self, checkout: Checkout, changes: list[Change], labels: Mapping[str, str] | None = None
    ) -> None:
        """With `labels`, which are by commits' ids, each row says which commit it is of."""
        self._checkout = checkout
        self._labels = labels or {}
        self._diffs: list[_FileDiff] = []
        self.rows: list[Row] = []
        self.missing: list[str] = []
        contents = Contents(checkout)
        first = changes[:MOST_FILES]
        later = {
            commit: later_names(checkout, commit, [c.name for c in first if c.commit == commit])
            for commit in {change.commit for change in first}
        }
        shown = [one for one in first if not is_hidden(checkout, one, later[one.commit])]
        for change in shown:
            self._add(contents, change, later[change.commit][change.name])
        if left_out := len(first) - len(shown):
            self.missing.append(f"Files that were taken out of the vault are left out: {left_out}.")
        if len(changes) > MOST_FILES:
            self.missing.append(
                f"Only {MOST_FILES} of {len(changes):,} changed files are shown. Name a path."
            )

    @property
    def missing_lines(self) -> list[str]:
        """What `line_rows` leaves out."""
        count = sum(len(_not_blank(file.diff)) for file in self._diffs)
        if count <= MOST_LINES:
            return []
        return [f"Only {MOST_LINES} of {count:,} changed lines are shown. Name a path."]

    def masked(self, text: str) -> str:
        for file in self._diffs:
            text = file.diff.masked(text)
        return text

    def line_rows(self) -> Iterator[Row]:
        """Yield the changed lines. Each file gets an equal share, and what smaller ones leave."""
        shares = {}
        room = MOST_LINES
        sizes = sorted((len(_not_blank(file.diff)), at) for at, file in enumerate(self._diffs))
        for done, (size, at) in enumerate(sizes):
            shares[at] = min(size, room // (len(sizes) - done))
            room -= shares[at]
        for at, (name, label, diff) in enumerate(self._diffs):
            for line, opens_hunk in _not_blank(diff)[: shares[at]]:
                heading = diff.heading_of(line) if opens_hunk else None
                yield {
                    "file": name,
                    "line": line.number,
                    "commit": label,
                    "under": heading and self.masked(heading),
                    "diff": ("+" if line.is_added else "-") + self.masked(line.text),
                }

    def _add(self, contents: Contents, change: Change, later: list[str]) -> None:
        label = self._labels.get(change.commit)
        name = later[-1] if later else change.name
        row: Row = {"file": name, "commit": label, "change": change.kind}
        if change.old_name != change.name:
            row["from"] = change.old_name
        if name != change.name:
            row["then named"] = change.name
        if change.is_submodule:
            row["submodule at"] = change.blob
        self.rows.append(row)
        try:
            diff = diff_of(self._checkout, contents, change, later)
        except NotADocument as error:
            self.missing.append(f"The lines of {name} are not shown. {error.message}")
            return
        added = sum(line.is_added for line in diff.lines)
        row["lines added"] = added or None
        row["lines removed"] = (len(diff.lines) - added) or None
        self._diffs.append(_FileDiff(name, label, diff))


def _not_blank(diff: Diff) -> list[tuple[Line, bool]]:
    """List the changed lines that have text, each with whether it is the first of its hunk."""
    return [
        (line, at == 0)
        for hunk in diff.hunks
        for at, line in enumerate(line for line in hunk if line.text.strip())
    ]
