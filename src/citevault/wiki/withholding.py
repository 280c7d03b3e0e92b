"""Archived pages and earlier revisions that rest on a source which is hidden from the reader.

A live page is always shown whole: it is what makes the lines that it cites public.
"""

from citevault.errors import Forbidden, InvalidInput, NotFound
from citevault.sources.visibility import Hidden
from citevault.store import Transaction
from citevault.wiki import pages
from citevault.wiki.pages import Page, Revision


def find(tx: Transaction, hidden: Hidden, typed: str) -> Page:
    """Like `pages.find`, but a hidden page is refused like one that never existed."""
    try:
        page = pages.find(tx, typed)
    except NotFound:
        if not hidden.applies:
            raise
    except InvalidInput as several:
        if not hidden.is_told_by(several.hint):
            raise
    else:
        if not hidden.page(page.id):
            return page
    import difflib

    near = difflib.get_close_matches(typed, [page.title for page in pages.live(tx)])
    hint = f"Did you mean {' or '.join(near)}?" if near else "`citevault pages` lists them."
    raise NotFound(f"There is no page {typed!r}.", hint)


def is_withheld(hidden: Hidden, page: Page, revision: Revision) -> bool:
    if page.live and revision.number == page.revision:
        return False
    return hidden.is_told_by(list(revision.content.cited.values()))


def require_restorable(tx: Transaction, hidden: Hidden, page: Page, number: int | None) -> None:
    """Refuse a rollback that would publish hidden lines again."""
    if not hidden.applies:
        return
    if number is None:  # the default is the last revision that said something else
        wanted = [r for r in pages.history(tx, page) if r.content.hash != page.hash][-1:]
    else:
        wanted = [pages.revision(tx, page, number)]
    for revision in wanted:
        if is_withheld(hidden, page, revision):
            raise Forbidden(
                f"Revision {revision.number} rests on a source that was taken out.",
                "Only the vault's owner may restore it.",
            )
