"""The memory commands of a vault. Each method checks the caller's authority."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from citevault.context import Context
from citevault.errors import Conflict
from citevault.memory import (
    BRIEF_BUDGET,
    brief,
    files,
    propose,
    purge,
    recall,
    records,
    transitions,
    views,
)
from citevault.memory.remember import Remembered, remember
from citevault.memory.views import MemoryList
from citevault.review.inbox import shown_findings
from citevault.sources.find_quote import Quote
from citevault.sources.visibility import Hidden
from citevault.store import git

if TYPE_CHECKING:
    from citevault.memory.from_conversation import Learned

LISTED = 200


@dataclass(frozen=True)
class Forgotten:
    id: str
    state: records.State
    unreachable: list[str]
    """Where a purged text may still be."""
    warnings: list[str]


class Memories:
    """A vault's memories. Name one by its id, or by its name in a citation."""

    def __init__(self, context: Context, purge: Callable[[], purge.Purge]) -> None:
        self._context = context
        self._principal = context.principal
        self._start_purge = purge

    def remember(
        self,
        content: str,
        *,
        tags: str | Sequence[str] = (),
        project: str | None = None,
        citations: Sequence[Quote] = (),
        expires: str | None = None,
        private: bool = False,
        replaces: str | None = None,
        approve: bool = False,
    ) -> Remembered:
        """Propose it. A reviewer may `approve` it at once, unless its audit finds something."""
        self._principal.require("propose")
        if approve:
            self._principal.require("review")
        context = self._context
        record = propose.draft(
            context,
            content,
            tags=tags,
            project=project,
            private=private,
            expires=expires,
            replaces=replaces,
        )
        places = propose.locate_quotes(context, citations)
        record, warnings = propose.with_citations(context, record, places)
        remembered = self._without_hidden(remember(context, record, approve=approve))
        return replace(remembered, warnings=warnings + remembered.warnings)

    def correct(self, memory: str, content: str) -> Remembered:
        """Put other words in its place. A reviewer's correction is committed at once."""
        self._principal.require("propose")
        record = propose.draft(self._context, content, replaces=memory)
        with self._context.db.read() as tx:
            record = replace(record, expires_at=records.get(tx, record.replaces or "").expires_at)
        approve = "review" in self._principal.scopes
        return self._without_hidden(remember(self._context, record, approve=approve))

    def forget(self, memory: str, *, purge: bool = False) -> Forgotten:
        """Archive it. `purge` erases it, and what rests on it, from every index and file."""
        forgotten = self._purge(memory) if purge else self._archive(memory)
        committed = git.commit(self._context.settings.vault, f"Forget memory {forgotten.id}")
        return replace(forgotten, warnings=forgotten.warnings + committed)

    def list(
        self,
        *,
        state: str = "committed",
        project: str | None = None,
        tags: str | Sequence[str] = (),
        limit: int = LISTED,
        words: str = "",
    ) -> MemoryList:
        """List memories that have all the `words`, newest first. `state` may also be "all"."""
        warnings = self._refresh()
        wanted = [tags] if isinstance(tags, str) else tags
        found = views.listing(self._context, state, project, wanted, limit, words=words)
        return replace(found, warnings=[*warnings, *found.warnings])

    def history(self, memory: str) -> MemoryList:
        """List a memory with all that came before and after it, oldest first."""
        warnings = self._refresh()
        with self._context.db.read() as tx:
            hidden = Hidden(tx, self._principal.visibilities)
            named = records.find(tx, self._principal, memory)
            visible = [
                record
                for record in views.lineage(tx, named)
                if records.is_visible(record, self._principal)
                and not views.is_hidden(hidden, record)
            ]
        return MemoryList(views.shown(self._context, visible), [*warnings])

    def brief(self, *, project: str | None = None, budget: int = BRIEF_BUDGET) -> brief.Brief:
        """What to know at the start of some work, within a budget of tokens."""
        warnings = self._refresh()
        briefing = brief.brief(self._context, project, budget)
        return replace(briefing, warnings=[*warnings, *briefing.warnings])

    def learn(self, session_id: str, *, project: str | None = None, share: bool = False) -> Learned:
        """Propose the lasting facts of a conversation. They are private as it is, unless shared."""
        from citevault.memory.from_conversation import learn

        self._principal.require("propose")
        if share:
            self._principal.require_person("share what a conversation holds")
        return learn(self._context, session_id, project, share=share)

    def _without_hidden(self, remembered: Remembered) -> Remembered:
        """Take out of the findings what they quote from proposals that the caller may not see."""
        with self._context.db.read() as tx:
            hidden = Hidden(tx, self._principal.visibilities)
            return replace(remembered, findings=shown_findings(hidden, remembered.findings))

    def _refresh(self) -> Sequence[str]:
        self._principal.require("read")
        return recall.refresh(self._context)

    def _archive(self, memory: str) -> Forgotten:
        principal = self._principal
        principal.require("propose")
        with self._context.db.write() as tx:
            record = records.find(tx, principal, memory)
            if not records.is_only_its_authors(record, principal):
                principal.require("review")
            if record.is_active:
                transitions.end(tx, record, "forgotten", by=principal.name, at=tx.now())
            elif record.is_file_deleted:  # from now on, its file does not bring it back
                records.update(tx, record, ended_by=principal.name)
            elif record.state != "forgotten":
                hint = "--purge erases it."
                if record.successor:
                    hint = f"Memory {record.successor} took its place. {hint}"
                raise Conflict(f"Memory {record.id} is {record.state}.", hint)
        warnings = files.flush(self._context)
        return Forgotten(id=record.id, state="forgotten", unreachable=[], warnings=warnings)

    def _purge(self, memory: str) -> Forgotten:
        self._principal.require_owner("purge a memory")
        derived = self._start_purge()
        with self._context.db.write() as tx:
            record = records.find(tx, self._principal, memory, hidden_too=True)
            unreachable = purge.purge(tx, self._principal.name, record, derived)
        unreachable += derived.finish()
        return Forgotten(id=record.id, state="purged", unreachable=unreachable, warnings=[])
