"""Read the commits that added, changed or removed a line with some text in it."""

import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice

from citevault.errors import NotADocument
from citevault.readers.builtin.git import messages
from citevault.readers.builtin.git.changes import (
    Change,
    changes_of,
    earlier_names,
    later_names,
    logged_changes,
)
from citevault.readers.builtin.git.checkout import SHALLOW, Checkout
from citevault.readers.builtin.git.contents import Contents
from citevault.readers.builtin.git.diff import diff_of
from citevault.readers.operation import ROWS, Observed

Row = dict[str, object]


def read(checkout: Checkout) -> Observed:
    """Give a row for each commit and file, the oldest first.

    Git only proposes candidates. A row, and any word that there are more, depends on the masked
    lines alone, so a caller cannot test guesses at a secret or at a file that was taken out.
    """
    # A name is often written as `parse()`, which its definition does not match.
    text = checkout.arguments["text"].removesuffix("()") or "()"
    literal = re.sub(r"[\\.^$*+?()\[{|]", r"\\\g<0>", text)
    options = ("-M", "--reverse", "--date-order", f"-G{literal}", "HEAD")
    candidates = logged_changes(checkout, *options, *checkout.pathspec(earlier_names(checkout)))
    row_of = cache(_Matcher(checkout, text).row_of)

    def rows_of(changes: Iterator[Change], most: int) -> list[Row]:
        return list(islice(filter(None, map(row_of, changes)), most))

    rows = rows_of(iter(candidates), ROWS + 1)
    missing = [SHALLOW] if checkout.is_shallow else []
    if len(rows) > ROWS:
        half = ROWS // 2
        rows = rows[:half] + rows_of(reversed(candidates), half)[::-1]
        missing.append(f"Only the first {half} and the last {half} changes are shown. Name a path.")
    notes = checkout.subfolder_notes
    if len(rows) > 1:
        notes.append("The oldest change comes first.")
    return Observed(rows, notes=notes, missing=missing, folder=checkout.folder)


class _Matcher:
    def __init__(self, checkout: Checkout, text: str) -> None:
        self._checkout = checkout
        self._contents = Contents(checkout)
        self._changes_of = cache(partial(changes_of, checkout))
        self._explained: set[str] = set()
        # MAX_SIZE is not in OLD_MAX_SIZE. Only ASCII counts, since some scripts have no spaces.
        before = r"\b" if re.match(r"\w", text, re.ASCII) else ""
        after = r"\b" if re.match(r"\w", text[-1], re.ASCII) else ""
        self._pattern = re.compile(before + re.escape(text) + after, re.ASCII)

    def row_of(self, candidate: Change) -> Row | None:
        """Describe how a change touched the text. None if it did not, or may not be shown."""
        checkout = self._checkout
        # Kept to a path, git takes a file that was moved there for a new one.
        change = next(
            (one for one in self._changes_of(candidate.commit) if one.name == candidate.name), None
        )
        if not change:
            return None
        later = later_names(checkout, change.commit, [change.name])[change.name]
        if any(map(checkout.hides, [change.old_name, change.name, *later])):
            return None
        try:
            diff = diff_of(checkout, self._contents, change, later)
        except NotADocument:
            return None
        found = [
            line
            for line in diff.lines
            if self._pattern.search(line.text) and self._pattern.search(diff.masked(line.text))
        ]
        if not found:
            return None
        added = next((line for line in found if line.is_added), None)
        removed = next((line for line in found if not line.is_added), None)
        [commit] = checkout.commits("--no-walk", change.commit, "--")
        row: Row = {
            "file": later[-1] if later else change.name,
            "line": (added or found[0]).number,
            "then named": change.name if later else None,
            "removed": removed and diff.masked(removed.text),
            "added": added and diff.masked(added.text),
            "more lines": len([line for line in found if line not in (added, removed)]) or None,
            **messages.row_of(checkout, commit),
        }
        row["subject"] = diff.masked(str(row["subject"]))
        if commit.id not in self._explained:
            row["message"] = diff.masked(messages.opening_of(checkout, commit))
            self._explained.add(commit.id)
        return row
