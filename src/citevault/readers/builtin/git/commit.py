"""Read one commit: its message, its files and its diff."""

from collections.abc import Iterator, Mapping

from citevault.errors import NotADocument
from citevault.readers.builtin.git import messages
from citevault.readers.builtin.git.changes import Change, changes_of, earlier_names, later_names
from citevault.readers.builtin.git.checkout import SHALLOW, Checkout, Commit, is_named_by
from citevault.readers.builtin.git.contents import Contents
from citevault.readers.builtin.git.diff import Diff, Line, diff_of
from citevault.readers.operation import Observed, ReadFailed
from citevault.sources.visibility import WITHHELD

MOST_FILES = 30
MOST_PIECES = 20
MOST_LINES = 100
ROWS = 1 + MOST_PIECES + MOST_FILES + MOST_LINES

Row = dict[str, object]


def read(checkout: Checkout) -> Observed:
    """Give rows for the commit, its message, its files and then their lines, in that order."""
    commit = _chosen_commit(checkout)
    changes = changes_of(checkout, commit.id)
    if checkout.subfolder and not changes:
        raise ReadFailed("unavailable", f"That commit changed nothing in {checkout.subfolder}.")
    notes = checkout.subfolder_notes
    missing = []
    if len(commit.parents) > 1:
        notes.append("It is a merge. These are the changes that it brought to its first parent.")
    if not commit.parents and checkout.is_shallow:
        missing.append(SHALLOW)

    chosen = _in_named_path(checkout, changes)
    if checkout.named_path and not chosen:
        notes.append(f"It did not change {checkout.named_path}.")
    files = _Files(checkout, commit.id, chosen[:MOST_FILES])
    missing += files.missing
    if len(chosen) > MOST_FILES:
        missing.append(f"Only {MOST_FILES} of its {len(chosen):,} files are shown. Name a path.")
    lines = list(files.line_rows())
    if files.line_count > len(lines):
        missing.append(
            f"Only {len(lines)} of {files.line_count:,} changed lines are shown. Name a path."
        )

    pieces = messages.pieces_of(checkout, commit._replace(body=files.masked(commit.body)))
    if pieces and changes and all(files.is_hidden(change) for change in changes):
        pieces = [WITHHELD]
    if len(pieces) > MOST_PIECES:
        missing.append(f"Only {MOST_PIECES} of the message's {len(pieces):,} parts are shown.")
    rows: list[Mapping[str, object]] = [
        messages.row_of(checkout, commit._replace(subject=files.masked(commit.subject))),
        *({"message": piece} for piece in pieces[:MOST_PIECES]),
        *files.rows,
        *lines,
    ]
    return Observed(rows, notes=notes, missing=missing, folder=checkout.folder)


def withholds_body(checkout: Checkout, commit: Commit) -> bool:
    """Whether the commit changed only files that the caller may not know of."""
    if checkout.is_owner:
        return False
    changes = changes_of(checkout, commit.id)
    return bool(changes) and all(
        _is_hidden(checkout, change, later_names(checkout, commit.id, [change.name]))
        for change in changes
    )


def _is_hidden(checkout: Checkout, change: Change, later: Mapping[str, list[str]]) -> bool:
    names = [change.old_name, change.name, *later.get(change.name, [])]
    return any(map(checkout.hides, names))


def _chosen_commit(checkout: Checkout) -> Commit:
    """Find the commit that was named, or an author's latest one up to it."""
    revision = checkout.arguments["commit"]
    commit = checkout.commit_named(revision)
    author = checkout.arguments.get("latest_by")
    if author is None:
        return commit
    by_author = ("-i", "--fixed-strings", f"--author={author}")
    folder = ["."] if checkout.subfolder else []
    found = checkout.commits("-1", *by_author, commit.id, "--", *folder)
    if not found:
        raise ReadFailed("unavailable", f"No commit up to {revision} is by {author}.")
    return found[0]


def _in_named_path(checkout: Checkout, changes: list[Change]) -> list[Change]:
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


class _Files:
    """The changed files that the caller may know of, with the diffs that may be shown.

    A row names a file as it is called now, since that is the name by which it can be taken out.
    """

    def __init__(self, checkout: Checkout, commit: str, changes: list[Change]) -> None:
        self._checkout = checkout
        self._later = later_names(checkout, commit, [change.name for change in changes])
        self._diffs: list[tuple[str, Diff]] = []
        self.rows: list[Row] = []
        self.missing: list[str] = []
        contents = Contents(checkout)
        shown = [change for change in changes if not self.is_hidden(change)]
        for change in shown:
            self._add(contents, change)
        if left_out := len(changes) - len(shown):
            self.missing.append(f"Files that were taken out of the vault are left out: {left_out}.")

    def is_hidden(self, change: Change) -> bool:
        return _is_hidden(self._checkout, change, self._later)

    @property
    def line_count(self) -> int:
        return sum(len(_not_blank(diff)) for _, diff in self._diffs)

    def masked(self, text: str) -> str:
        for _, diff in self._diffs:
            text = diff.masked(text)
        return text

    def line_rows(self) -> Iterator[Row]:
        """Yield the changed lines. Each file gets an equal share, and what smaller ones leave."""
        shares = {}
        room = MOST_LINES
        sizes = sorted((len(_not_blank(diff)), at) for at, (_, diff) in enumerate(self._diffs))
        for done, (size, at) in enumerate(sizes):
            shares[at] = min(size, room // (len(sizes) - done))
            room -= shares[at]
        for at, (name, diff) in enumerate(self._diffs):
            for line, opens_hunk in _not_blank(diff)[: shares[at]]:
                heading = diff.heading_of(line) if opens_hunk else None
                yield {
                    "file": name,
                    "line": line.number,
                    "under": heading and self.masked(heading),
                    "diff": ("+" if line.is_added else "-") + self.masked(line.text),
                }

    def _add(self, contents: Contents, change: Change) -> None:
        later = self._later[change.name]
        name = later[-1] if later else change.name
        row: Row = {"file": name, "change": change.kind}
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
        row["lines removed"] = len(diff.lines) - added or None
        self._diffs.append((name, diff))


def _not_blank(diff: Diff) -> list[tuple[Line, bool]]:
    """List the changed lines that have text, each with whether it is the first of its hunk."""
    return [
        (line, at == 0)
        for hunk in diff.hunks
        for at, line in enumerate(line for line in hunk if line.text.strip())
    ]
