"""Name the files among the pages that are no page, and are never read, changed or deleted.

They are a sync client's conflict copies, and second files with a page's id.
"""

from citevault.sources.conflict_copies import is_conflict_copy
from citevault.store import Transaction
from citevault.wiki.folders import IS_PAGE_PATH


def paths(tx: Transaction) -> list[str]:
    """Return the files in the pages' folders that belong to no live page."""
    rows = tx.rows(
        f"SELECT path FROM vault_files WHERE {IS_PAGE_PATH}"
        " EXCEPT SELECT path FROM pages WHERE live EXCEPT SELECT path FROM outbox"
    )
    return sorted(row[0] for row in rows)


def explain(path: str) -> tuple[str, str]:
    """Say what the file is, and what to do about it."""
    if is_conflict_copy(path):
        hint = "Move what you want from it into the page, and delete it."
        return f"{path} is a sync client's conflict copy, and is not read.", hint
    hint = "Delete it, or delete its `id` line to make it a page of its own."
    return f"{path} has the id of another page's file, and is not read.", hint
