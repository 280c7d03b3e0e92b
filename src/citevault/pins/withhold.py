"""Keep from everyone but the owner what the pins say of files that are no current sources.

Pins are read from the folder, which has files that were never added, or were removed.
"""

from dataclasses import replace

from citevault.context import Context
from citevault.evidence.findings import Finding
from citevault.evidence.source import Citation
from citevault.pins.checkout import Checkout
from citevault.pins.views import PinnedStatement
from citevault.sources.visibility import WITHHELD, Hidden


def statements(
    context: Context, checkout: Checkout, found: list[PinnedStatement]
) -> list[PinnedStatement]:
    """Drop the statements of hidden files, and blank the evidence that is in hidden ones."""
    visible = _Visible(context, checkout)
    return [
        each
        if all(map(visible.has_citation, [*each.citations, *each.nearest]))
        else replace(each, citations=[], nearest=[], reason=each.reason and WITHHELD)
        for each in found
        if visible.has_file(each.file)
    ]


def findings(context: Context, checkout: Checkout, found: list[Finding]) -> list[Finding]:
    """Drop the findings of hidden files, and blank the evidence that is in hidden ones."""
    visible = _Visible(context, checkout)
    return [
        each
        if all(map(visible.has_citation, filter(None, [each.old, each.new])))
        else replace(each, message=WITHHELD, old=None, new=None)
        for each in found
        if visible.has_file(each.file or "")
    ]


class _Visible:
    """The files and sources that the context's principal may know of."""

    def __init__(self, context: Context, checkout: Checkout) -> None:
        self._folder = checkout.folder
        self._paths_and_names: set[str] | None = None
        with context.db.read() as tx:
            if Hidden(tx, context.principal.visibilities).applies:
                rows = tx.rows(
                    "SELECT path, name, kind FROM sources"
                    " WHERE state = 'current' AND visibility = 'shared'"
                )
                self._paths_and_names = {
                    str(self._folder / name) if kind == "page" else path or name
                    for path, name, kind in rows
                } | {f"name {name}" for _, name, _ in rows}

    def has_file(self, path: str) -> bool:
        return self._has(str(self._folder / path))

    def has_citation(self, cited: Citation) -> bool:
        return self._has(cited.path or f"name {cited.source}")

    def _has(self, key: str) -> bool:
        return self._paths_and_names is None or key in self._paths_and_names
