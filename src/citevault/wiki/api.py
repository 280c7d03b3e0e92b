"""The wiki's public methods. Each checks authority, and imports only the parts that it needs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from citevault.context import Context
from citevault.errors import InvalidInput
from citevault.evidence.findings import Check
from citevault.progress import Progress, silent
from citevault.review.inbox import checked_reason, shown_findings
from citevault.settings import StrPath, absolute
from citevault.sources.visibility import Hidden
from citevault.wiki import disputes, edit, files, graph, pinned_claims, staleness, views, withhold
from citevault.wiki.edit import Changed, Editor
from citevault.wiki.folders import COMPILE_LIMIT
from citevault.wiki.pages import Guard, Page
from citevault.wiki.text import names

if TYPE_CHECKING:
    from citevault.wiki.audit.published import Audit
    from citevault.wiki.compile.report import Compilation
    from citevault.wiki.packs.export import Pack
    from citevault.wiki.proposals import Proposal, ProposedClaim


class Wiki:
    """A vault's pages. A page is named by its id, its path, its title or `namespace/title`."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._require = context.principal.require
        self._visible = context.principal.visibilities

    def compile(
        self,
        *,
        topic: str | None = None,
        scope: str = "all",
        limit: int = COMPILE_LIMIT,
        quote: bool = False,
        dry_run: bool = False,
        auto_approve: bool = False,
        progress: Progress = silent,
    ) -> Compilation:
        """Sync, and draft the pages that are due. `quote` leaves the models out."""
        from citevault.wiki.compile import report, run

        self._require("compile")
        warnings: list[str] = []
        options = report.Options(
            topic=topic and names.masked(topic, "the topic", warnings),
            scope=scope,
            limit=limit,
            quote=quote,
            dry_run=dry_run,
            auto_approve=auto_approve,
        )
        compilation = run.compile_wiki(self._context, options, progress)
        compilation.warnings += warnings
        with self._context.db.read() as tx:
            return withhold.compilation(Hidden(tx, self._visible), compilation)

    def propose(
        self,
        title: str,
        claims: Sequence[ProposedClaim],
        *,
        namespace: str = "self",
        aliases: Sequence[str] = (),
        page_hash: str | None = None,
        auto_approve: bool = False,
    ) -> Proposal:
        """Submit a page for review. `page_hash` is that of the page which it replaces."""
        from citevault.wiki.proposals import propose

        self._require("propose")
        proposal = propose(
            self._context,
            title,
            claims,
            namespace=namespace,
            aliases=aliases,
            presented_hash=page_hash,
            auto_approve=auto_approve,
        )
        with self._context.db.read() as tx:  # it may carry a reviewer's edits of an earlier draft
            hidden = Hidden(tx, self._visible)
            return replace(
                proposal,
                claims=hidden.without(proposal.claims),
                findings=shown_findings(hidden, proposal.findings),
                warnings=hidden.without(proposal.warnings),
            )

    def pages(self, *, scope: str = "all") -> views.PageList:
        """List the published pages, each with its state."""
        warnings = self._refresh()
        with self._context.db.read() as tx:
            return views.PageList(views.listing(tx, scope), warnings)

    def page(self, page: str) -> views.PageView:
        """Return a page's text, claims, links and contradictions."""
        warnings = self._refresh()
        with self._context.db.read() as tx:
            found = withhold.find(tx, Hidden(tx, self._visible), page)
            view = views.view(tx, found, self._visible, warnings)
        return pinned_claims.cited(self._context, view)

    def history(self, page: str) -> views.History:
        """List a page's revisions, oldest first."""
        self._import_edits()
        with self._context.db.read() as tx:
            hidden = Hidden(tx, self._visible)
            return withhold.history(tx, hidden, withhold.find(tx, hidden, page))

    def diff(self, page: str, *, old: int | None = None, new: int | None = None) -> views.Diff:
        """Compare two revisions of a page. By default, show what the latest one changed."""
        self._import_edits()
        with self._context.db.read() as tx:
            hidden = Hidden(tx, self._visible)
            return withhold.diff(tx, hidden, withhold.find(tx, hidden, page), old, new)

    def graph(self, *, page: str | None = None, depth: int = 1) -> graph.Graph:
        """Return the pages and memories, and the links between them.

        Given a `page`, return only those within `depth` links of it.
        """
        self._import_edits()
        if not 1 <= depth <= graph.MOST_DEPTH:
            raise InvalidInput(f"The depth is {depth}.", f"Give 1 to {graph.MOST_DEPTH}.")
        with self._context.db.read() as tx:
            whole = graph.whole(tx, self._visible)
            if page is None:
                return whole
            found = withhold.find(tx, Hidden(tx, self._visible), page)
        return graph.around(whole, found.id, depth)

    def audit(self, *, scope: str = "all", progress: Progress = silent) -> Audit:
        """Run the passes over the published pages, and mark the contradictions found."""
        from citevault.wiki.audit.published import audit

        self._require("compile")
        return audit(self._context, scope, progress)

    def export(self, path: StrPath | None = None) -> Pack:
        """Write a pack, with the whole text of each cited source. By default into `packs/`."""
        from citevault.wiki.packs.export import export

        self._context.principal.require_owner("export a pack")
        return export(self._context, absolute(path) if path else None, self._refresh())

    def rollback(self, page: str, *, revision: int | None = None) -> Changed:
        """Restore an earlier revision as a new one. It also restores an archived page."""
        self._validate_change(page)
        with self._context.db.read() as tx:
            hidden = Hidden(tx, self._visible)
            withhold.require_restorable(tx, hidden, withhold.find(tx, hidden, page), revision)
        return edit.change(
            self._context, "Roll back", lambda editor: editor.rollback(page, revision)
        )

    def rename(self, page: str, title: str) -> Changed:
        """Give a page a new title. Links follow, and the old title becomes an alias."""
        warnings: list[str] = []
        title = names.masked(title, "the title", warnings)
        changed = self._change("Rename to", lambda editor: editor.rename(page, title), page)
        return replace(changed, warnings=[*warnings, *changed.warnings])

    def merge(self, page: str, *, into: str) -> Changed:
        """Make a page a section of another, and archive it."""
        return self._change("Merge into", lambda editor: editor.merge(page, into), page, into)

    def archive(self, page: str) -> Changed:
        """Take a page out of the wiki. `rollback` restores it."""
        return self._change("Archive", lambda editor: editor.archive(page), page)

    def guard(self, page: str, guard: Guard) -> Changed:
        """Set who may write a page."""
        return self._change("Set the guard of", lambda editor: editor.guard(page, guard), page)

    def resolve(self, contradiction: str, reason: str, *, stands: str = "both") -> Changed:
        """Decide a dispute. `stands` is "first", "second", "both", or a side's page or source."""
        warnings: list[str] = []
        reason = checked_reason(reason, warnings)
        changed = self._change(
            "Resolve a dispute in", lambda editor: editor.resolve(contradiction, stands, reason)
        )
        return replace(changed, warnings=[*warnings, *changed.warnings])

    def _change(self, message: str, action: Callable[[Editor], Page], *named: str) -> Changed:
        self._validate_change(*named)
        return edit.change(self._context, message, action)

    def _validate_change(self, *named: str) -> None:
        """Refuse one who may not change pages, or who names a page that is hidden from them."""
        self._require("review")
        self._context.principal.require_person("change a page directly")
        files.refresh(self._context)  # a page that was just written by hand may be named
        with self._context.db.read() as tx:
            for typed in named:
                withhold.find(tx, Hidden(tx, self._visible), typed)

    def _import_edits(self) -> list[str]:
        self._require("read")
        return files.refresh(self._context)

    def _refresh(self) -> list[str]:
        """Import edited pages, and read changed cited sources again. Returns warnings."""
        warnings = self._import_edits()
        staleness.refresh(self._context)
        return warnings


def check(wiki: Wiki, progress: Progress) -> Check:
    """Sync, and find the published claims whose sources have changed. For `Vault.check`."""
    warnings = wiki._import_edits() + files.sync_all(wiki._context, progress)
    with wiki._context.db.read() as tx:
        return Check(views.stale_claims(tx), warnings)


def findings(wiki: Wiki) -> Check:
    """Return the stale claims and open contradictions, without a sync. For `Vault.findings`."""
    warnings = wiki._refresh()
    with wiki._context.db.read() as tx:
        return Check(views.stale_claims(tx) + disputes.all_open(tx), warnings)
