"""Find where the wiki's files and the database disagree, for `doctor`."""

from collections.abc import Iterator
from pathlib import Path

from citevault.errors import UnreadableFile
from citevault.store import Transaction, edits
from citevault.wiki import footnote_binding, pages, stray_drafts
from citevault.wiki.redaction import PurgedVersions

REPAIR_HINT = "`citevault doctor --repair` rebuilds it."
"""`doctor --repair` writes a page's file again if its problem has this hint."""


def disagreements(tx: Transaction, vault: Path) -> Iterator[tuple[str, str, str]]:
    """Yield each problem's path, what is wrong and what to do.

    Call `files.refresh` first. Its warnings name unreadable files, copies and credentials.
    """
    for path in stray_drafts.paths(tx, vault):
        message, hint = stray_drafts.explain(tx, path)
        yield path, message, hint
    for path, source in sorted(footnote_binding.without_source(tx)):
        hint = "Add its folder under the name that it had, or run `citevault compile`."
        yield path, f"It cites {source}, which is not in the vault.", hint
    for path in _with_purged_sentences(tx, vault):
        yield path, "It has sentences of a purged source, which the vault leaves out.", REPAIR_HINT


def _with_purged_sentences(tx: Transaction, vault: Path) -> Iterator[str]:
    purged = PurgedVersions(tx)
    if not purged.digests:
        return
    for page in pages.live(tx):
        try:
            text = edits.read(vault, page.path).text
        except UnreadableFile:  # reported elsewhere
            continue
        if text != pages.text_of(tx, page) and purged.erased_from(text) != text:
            yield page.path
