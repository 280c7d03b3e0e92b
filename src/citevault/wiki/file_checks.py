"""Where the wiki's files and the database disagree. It is what `doctor` asks."""

from collections.abc import Iterator
from pathlib import Path

from citevault.store import Transaction
from citevault.wiki import footnote_binding, stray_drafts


def disagreements(tx: Transaction, vault: Path) -> Iterator[tuple[str, str, str]]:
    """Each with its path, what is wrong and what to do.

    It follows `files.refresh`, whose warnings name unreadable files and copies of pages.
    """
    for path in stray_drafts.paths(tx, vault):
        yield path, *stray_drafts.explain(tx, path)
    for path, source in sorted(footnote_binding.without_source(tx)):
        hint = "Add its folder under the name that it had, or run `citevault compile`."
        yield path, f"It cites {source}, which is not in the vault.", hint
