"""Withhold the archived pages and earlier revisions that rest on a hidden source.

A live page is always shown whole: it is what makes the lines that it cites public.
"""

from dataclasses import replace

from citevault.errors import Forbidden, InvalidInput, NotFound
from citevault.sources.visibility import WITHHELD, Hidden
from citevault.store import Transaction
from citevault.wiki import pages, views
from citevault.wiki.compile.report import Compilation
from citevault.wiki.pages import Page, Revision
from citevault.wiki.text import diffs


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
    raise pages.not_found(typed, pages.live(tx))


def history(tx: Transaction, hidden: Hidden, page: Page) -> views.History:
    """List every revision, without the notes and overridden findings that are hidden."""
    whole = views.history(tx, page)
    if not hidden.applies:
        return whole
    entries = []
    for entry, revision in zip(whole.revisions, pages.history(tx, page), strict=True):
        if _is_withheld(hidden, page, revision):
            entries.append(replace(entry, note=WITHHELD, overridden=[]))
        else:
            note = WITHHELD if hidden.is_told_by(entry.note) else entry.note
            entries.append(replace(entry, note=note, overridden=hidden.without(entry.overridden)))
    return replace(whole, revisions=entries)


def diff(
    tx: Transaction, hidden: Hidden, page: Page, old: int | None, new: int | None
) -> views.Diff:
    """Compare two revisions, leaving out one that is withheld."""
    whole = views.diff(tx, page, old, new)
    after = pages.revision(tx, page, whole.new)
    if _is_withheld(hidden, page, after):
        return replace(whole, diff=f"Revision {whole.new}: {WITHHELD}")
    if whole.old and _is_withheld(hidden, page, pages.revision(tx, page, whole.old)):
        added = diffs.between(None, after.content, f"revision {whole.old}", f"revision {whole.new}")
        return replace(whole, diff=f"{added}\nRevision {whole.old}: {WITHHELD}")
    return whole


def compilation(hidden: Hidden, report: Compilation) -> Compilation:
    """Take what is hidden out of a compile's report, which covers every pending draft."""
    return replace(
        report,
        drafts=hidden.without(report.drafts),
        skipped=[
            topic for topic in hidden.without(report.skipped) if not hidden.title(topic.title)
        ],
        failed=[topic for topic in hidden.without(report.failed) if not hidden.title(topic.title)],
        planned=[title for title in report.planned if not hidden.title(title)],
        warnings=hidden.without(report.warnings),
    )


def restorable(tx: Transaction, hidden: Hidden, page: Page) -> list[int]:
    """Return the numbers of the revisions that the reader may restore, and that would change it."""
    return [
        revision.number
        for revision in pages.history(tx, page)
        if not (page.live and revision.content.hash == page.hash)
        and not _is_withheld(hidden, page, revision)
    ]


def require_restorable(tx: Transaction, hidden: Hidden, page: Page, number: int | None) -> None:
    """Refuse a rollback that would publish hidden lines again."""
    if not hidden.applies:
        return
    if number is None:  # the default is the last revision that said something else
        wanted = [r for r in pages.history(tx, page) if r.content.hash != page.hash][-1:]
    else:
        wanted = [pages.revision(tx, page, number)]
    for revision in wanted:
        if _is_withheld(hidden, page, revision):
            raise Forbidden(
                f"Revision {revision.number} rests on a source that was taken out.",
                "Only the vault's owner may restore it.",
            )


def _is_withheld(hidden: Hidden, page: Page, revision: Revision) -> bool:
    if page.live and revision.number == page.revision:
        return False
    return hidden.is_told_by(list(revision.content.cited.values()))
