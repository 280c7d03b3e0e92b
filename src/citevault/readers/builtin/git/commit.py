"""Read one commit: its message, its files and its diff."""

from collections.abc import Mapping

from citevault.readers.builtin.git import messages
from citevault.readers.builtin.git.changed_files import (
    MOST_FILES,
    MOST_LINES,
    ChangedFiles,
    in_named_path,
    is_hidden,
)
from citevault.readers.builtin.git.changes import changes_of, later_names
from citevault.readers.builtin.git.checkout import SHALLOW, Checkout, Commit
from citevault.readers.operation import Observed, ReadFailed
from citevault.sources.visibility import WITHHELD

MOST_PIECES = 20
ROWS = 1 + MOST_PIECES + MOST_FILES + MOST_LINES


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

    chosen = in_named_path(checkout, changes)
    if checkout.named_path and not chosen:
        notes.append(f"It did not change {checkout.named_path}.")
    files = ChangedFiles(checkout, chosen)
    missing += [*files.missing, *files.missing_lines]

    pieces = messages.pieces_of(checkout, commit._replace(body=files.masked(commit.body)))
    if pieces and withholds_body(checkout, commit):
        pieces = [WITHHELD]
    if len(pieces) > MOST_PIECES:
        missing.append(f"Only {MOST_PIECES} of the message's {len(pieces):,} parts are shown.")
    rows: list[Mapping[str, object]] = [
        messages.row_of(checkout, commit._replace(subject=files.masked(commit.subject))),
        *({"message": piece} for piece in pieces[:MOST_PIECES]),
        *files.rows,
        *files.line_rows(),
    ]
    return Observed(rows, notes=notes, missing=missing, folder=checkout.folder)


def withholds_body(checkout: Checkout, commit: Commit) -> bool:
    """Whether the commit changed only files that the caller may not know of."""
    if checkout.is_owner:
        return False
    changes = changes_of(checkout, commit.id)
    return bool(changes) and all(
        is_hidden(checkout, change, later_names(checkout, commit.id, [change.name]))
        for change in changes
    )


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
