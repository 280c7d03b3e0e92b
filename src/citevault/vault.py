"""The one object that every door calls. It checks authority and wires the parts together.

Parts are imported by the methods that use them, so that a cold search loads only its own.
"""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from citevault import search
from citevault.access import OWNER, Principal
from citevault.context import Context
from citevault.encoders import Encoders
from citevault.index.filters import Filter
from citevault.index.hits import Search, as_search
from citevault.index.search import Index, Mode
from citevault.jobs.queue import Queue
from citevault.maintenance import startup, vault_folder
from citevault.memory import BRIEF_BUDGET, recall
from citevault.progress import Progress, silent
from citevault.settings import Settings, StrPath, absolute
from citevault.sources import freshness
from citevault.store import Actor
from citevault.store.clock import parse_time
from citevault.store.open_database import open_database
from citevault.wiki import files

if TYPE_CHECKING:
    from citevault.access.tokens import Tokens
    from citevault.ask.answer import Answer
    from citevault.ask.operations_api import Operations
    from citevault.cases.api import Cases
    from citevault.checker.verify import Verification
    from citevault.conflicts.api import Conflicts
    from citevault.conversations.api import Conversations
    from citevault.evidence.findings import Check
    from citevault.jobs.api import Jobs
    from citevault.llm.log import CallRecord, Log
    from citevault.llm.roles import ModelList, Models
    from citevault.maintenance.backup import Backup, Restored
    from citevault.maintenance.copy_database import Migrated
    from citevault.maintenance.doctor import Diagnosis
    from citevault.maintenance.keeper import Keeper
    from citevault.memory.api import Memories
    from citevault.memory.brief import Brief
    from citevault.pins.api import Pins
    from citevault.prompts.api import Prompts
    from citevault.review.handler import Handler
    from citevault.review.inbox import Inbox
    from citevault.sources.api import Sync
    from citevault.sources.open_version import Reading
    from citevault.sources.removal import Removal
    from citevault.sources.status import Status
    from citevault.store.activity_log import Activity
    from citevault.wiki.api import Wiki

CONTEXT_BUDGET = 24_000
HISTORY_BUDGET = 3_000


class Vault:
    """Get one from `Vault.open`. It may be shared between threads."""

    def __init__(
        self, settings: Settings, principal: Principal, encoders: Encoders | None = None
    ) -> None:
        self._settings = settings
        self._principal = principal
        self._encoders = encoders or Encoders(settings.encoders)
        self._db = open_database(settings)
        self._index = Index(self._db, self._encoders)
        self._closing = ExitStack()
        self._queue = Queue(self._db)
        self._closing.callback(self._queue.close)
        self._origin: Vault | None = None
        self._context = Context(self._db, settings, self._encoders, principal, lambda: self._models)
        startup.prepare(self._context)

    @classmethod
    def open(
        cls, path: StrPath | None = None, *, create: bool = False, config: StrPath | None = None
    ) -> Self:
        """Open a vault as its owner. With no path, it is the one the command line would use."""
        vault = cls(vault_folder.settings_for(path, config, create=create), OWNER)
        files.finish_flush(vault._context)
        return vault

    @property
    def path(self) -> Path:
        return self._settings.vault

    @property
    def wiki(self) -> Wiki:
        """Compile, read and look after the pages."""
        from citevault.wiki.api import Wiki

        return Wiki(self._context)

    @property
    def conflicts(self) -> Conflicts:
        """Find where the sources disagree, and record what a person decides."""
        from citevault.conflicts.api import Conflicts

        return Conflicts(self._context)

    @property
    def review(self) -> Inbox:
        """What awaits a person's approval."""
        from citevault.ask.inquiry import review_handler as plans
        from citevault.cases import hooks
        from citevault.memory import review_handler as memories
        from citevault.pins import proposals as pins
        from citevault.review.inbox import Inbox
        from citevault.wiki import review_handler as pages

        handlers: dict[str, Handler] = {
            "page": pages.PageHandler(self._context, hooks.draft_objections),
            "memory": memories.MemoryHandler(self._context),
            "plan": plans.PlanHandler(),
            "pin": pins.PinHandler(self._context),
        }
        return Inbox(self._db, self._principal, handlers)

    @property
    def memory(self) -> Memories:
        """Remember, list, correct and forget."""
        from citevault.maintenance.purge import Purge
        from citevault.memory.api import Memories

        return Memories(self._context, partial(Purge, self._context))

    @property
    def pins(self) -> Pins:
        """Bind the statements of one's own files to their evidence."""
        from citevault.pins.api import Pins

        return Pins(self._context, partial(search.evidence, self._context, self._index))

    @property
    def conversations(self) -> Conversations:
        """The conversations that `ask` kept for this principal."""
        from citevault.conversations.api import Conversations

        return Conversations(self._context)

    @property
    def operations(self) -> Operations:
        """The reads that `ask` composes."""
        from citevault.ask.operations_api import Operations
        from citevault.readers import register

        return Operations(register.build_registry(self._context, self._index, None))

    @property
    def jobs(self) -> Jobs:
        """Ask for long work in the background, and follow it."""
        from citevault.cases import hooks
        from citevault.jobs.api import Jobs

        return Jobs(self._context, self._queue, partial(hooks.job_summary, self._context))

    @property
    def cases(self) -> Cases:
        """Investigate a frozen question, and look after the record."""
        from citevault.cases.api import Cases

        return Cases(self._context, self._queue)

    @property
    def prompts(self) -> Prompts:
        """List, compare, tune and adopt the instructions that models are given."""
        from citevault.prompts.api import Prompts

        return Prompts(self._context, self._index)

    @property
    def tokens(self) -> Tokens:
        """Who may use the server."""
        from citevault.access.tokens import Tokens

        return Tokens(self._db, self._principal)

    def close(self) -> None:
        self._closing.close()
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def add(
        self,
        *paths: StrPath,
        namespace: str | None = None,
        doc_type: str | None = None,
        exclude: str | Sequence[str] = (),
        encoding: str | None = None,
        embed: bool = True,
        progress: Progress = silent,
    ) -> Sync:
        """Index folders or files where they lie. The options are remembered for each.

        A web address is fetched and kept, in `world`. Only adding it again fetches it again.
        """
        from citevault.sources import api, roots, withhold

        self._principal.require("ingest")
        options = roots.Options(
            namespace=namespace, doc_type=doc_type, encoding=encoding, excludes=_listed(exclude)
        )
        synced = api.add_paths(self._context, paths, options, embed=embed, progress=progress)
        synced = replace(synced, warnings=[*synced.warnings, *recall.refresh(self._context)])
        return withhold.shown_sync(self._context, synced)

    def sync(self, *, embed: bool = True, progress: Progress = silent) -> Sync:
        """Follow the edits, moves and deletions in all that was added."""
        from citevault.sources import api, withhold

        self._principal.require("ingest")
        warnings = search.refresh(self._context)
        synced = api.sync_all(self._context, embed=embed, progress=progress)
        # Afterwards, since a pull brings a note together with the memory that cites it.
        warnings += recall.import_files(self._context)
        synced = replace(synced, warnings=[*synced.warnings, *warnings])
        return withhold.shown_sync(self._context, synced)

    def check(self, *files: StrPath, progress: Progress = silent) -> Check:
        """Sync, and find the pinned statements, claims and memories whose sources have changed.

        With `files`, only what those affect is reported.
        """
        from citevault.maintenance import check
        from citevault.memory import staleness
        from citevault.wiki import api

        found = api.check(self.wiki, progress)
        warnings = found.warnings + recall.refresh(self._context)
        findings = found.findings + staleness.findings(self._context) + check.of_pins(self._context)
        return replace(
            found, findings=check.affecting(findings, self.path, files), warnings=warnings
        )

    def findings(self) -> Check:
        """What is stale or disputed, as it stands: with no sync, and no model."""
        from citevault.maintenance import check
        from citevault.memory import staleness
        from citevault.wiki import api

        found = api.findings(self.wiki)
        others = staleness.findings(self._context) + check.of_stale_pins(self._context)
        return replace(found, findings=found.findings + others)

    def remove(
        self, source: str, *, purge: bool = False, dry_run: bool = False, digest: str | None = None
    ) -> Removal:
        """Take out a source or a folder of them. `purge` also erases its retained text.

        It is the source that has the name now, unless `digest` names a version of an earlier one.
        """
        from citevault.maintenance.purge import remove

        self._principal.require("ingest")
        if purge:
            self._principal.require_owner("purge sources")
        return remove(self._context, source, purge=purge, dry_run=dry_run, digest=digest)

    def read(
        self,
        source: str,
        *,
        lines: tuple[int, int | None] | None = None,
        digest: str | None = None,
        max_chars: int | None = None,
        from_path: StrPath | None = None,
    ) -> Reading:
        """A source's text: now, or in the version that a citation's digest names."""
        from citevault.sources import open_version

        self._principal.require("read")
        with self._for_path(from_path, silent) as (vault, _):
            return open_version.read(
                vault._db,
                vault._settings,
                self._visible,
                source,
                lines=lines,
                digest=digest,
                max_chars=max_chars,
            )

    def status(self, source: str | None = None) -> Status:
        """Every file with its state as of the last sync, or those under one name."""
        from citevault.sources.status import status

        self._principal.require("read")
        return status(self._db, self._settings, self._encoders, self._visible, source)

    def brief(self, *, project: str | None = None, budget: int = BRIEF_BUDGET) -> Brief:
        """The memories to start work with, and an outline of the vault, in `budget` tokens."""
        from citevault.maintenance import briefing

        self._principal.require("read")
        warnings = search.refresh(self._context)
        found = briefing.brief(self._context, project, budget)
        return replace(found, warnings=[*warnings, *found.warnings])

    def search(
        self,
        query: str,
        *,
        top_k: int = 10,
        mode: Mode = "auto",
        scope: str = "all",
        path: str | None = None,
        tags: str | Sequence[str] = (),
        project: str | None = None,
        as_of: str | None = None,
    ) -> Search:
        """The best passages. `path` is a source or a folder of them; every tag must be present.

        `project` keeps to its memories, and `as_of` to the memories that were live at that date.
        """
        self._principal.require("read")
        date = parse_time(as_of, "date") if as_of else None
        within = Filter(
            visibilities=self._visible,
            scope=scope,
            path=self._source_name(path),
            tags=_listed(tags),
            project=project,
            as_of=date,
        )
        found = search.hits(self._context, self._index, query, within, mode=mode, top_k=top_k)
        return as_search(found)

    def ask(
        self,
        question: str = "",
        *,
        from_path: StrPath | None = None,
        session_id: str | None = None,
        project: str | None = None,
        context_budget: int = CONTEXT_BUDGET,
        history_budget: int = HISTORY_BUDGET,
        quote: bool = False,
        save: bool = False,
        reviewer: bool | None = None,
        deep: bool = False,
        plan: bool = False,
        resume: str | None = None,
        path: str | None = None,
        progress: Progress = silent,
    ) -> Answer:
        """A short, cited answer: written and checked if there is a chat model, else quoted.

        `from_path` answers from that path alone, and `quote` leaves the model out.
        `path` keeps to one source or folder that was added.
        `reviewer=False` does without the second opinion on the model's doubtful claims.
        `session_id` names a conversation. `project` leaves out other projects' memories.
        `save` proposes the answer as a page. `deep` reads in rounds, `plan` then proposes a plan,
        and `resume` goes on with an inquiry: its id, or "last".
        """
        from citevault.ask import api
        from citevault.readers import register

        asked = api.AskOptions(
            text=question,
            session_id=session_id,
            context_budget=context_budget,
            history_budget=history_budget,
            quote=quote,
            save=save,
            reviewer=reviewer,
            deep=deep,
            plan=plan,
            resume=resume,
        )
        api.validate(self._context, asked, from_path=from_path is not None, within=bool(path))
        if path:
            name = self._indexed_name(path) or path
            registry = register.within(self._context, self._index, project, name)
            return api.ask(self._context, registry, asked, progress)
        if from_path is None:
            registry = register.build_registry(self._context, self._index, project)
            return api.ask(self._context, registry, asked, progress)
        with self._for_path(from_path, progress) as (side, gaps):
            registry = register.of_path(side._context, side._index, gaps)
            return api.ask(self._context, registry, asked, progress)

    def verify(
        self,
        text: str,
        *,
        against: str | None = None,
        origin: StrPath | None = None,
        reviewer: bool | None = None,
        progress: Progress = silent,
    ) -> Verification:
        """A verdict for each claim in the text. The file it came from, `origin`, is no evidence."""
        from citevault.checker.verify import verify

        self._principal.require("read")
        search.refresh(self._context)
        within = Filter(
            visibilities=self._visible,
            path=self._indexed_name(against),
            without=[str(absolute(origin))] if origin else [],
        )
        find = partial(search.evidence, self._context, self._index, within)
        models = self._models if self._uses_reviewer(reviewer) else None
        return verify(self._db, self._encoders, find, text, reviewer=models, progress=progress)

    def doctor(self, *, repair: bool = False) -> Diagnosis:
        """Check the vault's parts against each other. `repair` rebuilds those that are derived."""
        from citevault.maintenance.doctor import examine

        self._principal.require_operator("examine the vault")
        return examine(self._context, repair=repair)

    def backup(self, file: StrPath) -> Backup:
        """Save the whole vault in one file, while others go on using it."""
        from citevault.maintenance import backup

        self._principal.require_owner("make a backup")
        return backup.make(self._context, absolute(file))

    @staticmethod
    def restore(file: StrPath, path: StrPath) -> Restored:
        """Make a vault of a backup, in a folder that has no database. Nothing is overwritten."""
        from citevault.maintenance import backup

        return backup.restore(absolute(file), absolute(path))

    def migrate(self, database: str, *, progress: Progress = silent) -> Migrated:
        """Copy all its rows into an empty database. This vault goes on using its own."""
        from citevault.maintenance import copy_database

        self._principal.require_owner("copy the database")
        return copy_database.migrate(self._context, database, progress)

    def keeper(self, *, take_over: str | None = None) -> Keeper:
        """The node that has the added folders and the Markdown. Given a name, it is now this."""
        from citevault.maintenance import keeper

        self._principal.require_owner("see or change the keeper")
        if take_over is None:
            return keeper.keeper(self._context)
        return keeper.take_over(self._context, take_over)

    def activity(self, *, limit: int = 20) -> Activity:
        """What was done with tokens and in jobs. Only an operator sees that of others."""
        from citevault.sources import withhold
        from citevault.store import activity_log

        self._principal.require("read")
        with self._db.read() as tx:
            activity = activity_log.recent(tx, self._principal.confined_to, limit)
        return withhold.shown_activity(self._context, activity)

    def models(self, *, test: bool = False) -> ModelList:
        """Each role's language model, as its server has it now.

        None is run or loaded, unless `test` asks for one tiny call to each.
        """
        self._principal.require_operator("see the models")
        return self._models.statuses(test=test)

    def log(self, *, limit: int = 20) -> Log:
        """The latest calls to language models. Only an operator sees those of others."""
        from citevault.llm import log
        from citevault.sources import withhold

        self._principal.require("read")
        found = log.recent(self._db, self._principal.confined_to, self._visible, limit)
        return withhold.shown_log(self._context, found)

    def call_record(self, call: int) -> CallRecord:
        """One call of the log, with its request and response."""
        from citevault.llm import log
        from citevault.sources import withhold

        self._principal.require("read")
        found = log.record(self._db, self._principal.confined_to, self._visible, call)
        return withhold.shown_call(self._context, found)

    @cached_property
    def _models(self) -> Models:
        from citevault.llm.roles import Models

        if self._origin:
            return self._origin._models.acting(self._db, self._principal.name, self._settings)
        models = Models(self._db, self._settings, self._principal.name)
        self._closing.callback(models.close)
        return models

    def _uses_reviewer(self, asked: bool | None) -> bool:
        wanted = self._settings.checker.reviewer if asked is None else asked
        if wanted:
            self._settings.require_model("reviewer")
        return bool(wanted)

    @property
    def _visible(self) -> tuple[str, ...]:
        return self._principal.visibilities

    def _source_name(self, typed: str | None) -> str | None:
        if typed is None:
            return None
        from citevault.sources import resolve_name

        return resolve_name.resolve_afresh(self._db, self._settings, typed, self._visible)

    def _indexed_name(self, typed: str | None) -> str | None:
        name = self._source_name(typed)
        if name:
            freshness.require_current(self._db, self._settings, name)
        return name

    @contextmanager
    def _for_path(
        self, path: StrPath | None, progress: Progress
    ) -> Iterator[tuple[Vault, list[str]]]:
        """Yield this vault or, given a path, an up-to-date index of that alone; and warnings."""
        if path is None:
            yield self, search.refresh(self._context)
            return
        from citevault.sources import path_index

        self._principal.require_owner("ask from a path")
        settings = path_index.settings_for(self._db, self._settings, path)
        with Vault(settings, self._principal, self._encoders) as vault:
            yield vault, path_index.fill(self._db, vault._db, settings, path, progress)


def acting(
    vault: Vault,
    principal: Principal,
    actor: Actor | None = None,
    *,
    settings: Settings | None = None,
) -> Vault:
    """A view of the vault for another principal. It shares the connections, models and vectors,
    and needs no closing. Other `settings` may differ only in the roles that agents play.
    """
    origin = vault._origin or vault
    view = copy.copy(origin)
    vars(view).pop("_models", None)
    view._origin, view._principal = origin, principal
    view._settings = settings or origin._settings
    view._db = origin._db.acting(actor or Actor(principal.name, principal.generation))
    view._context = replace(
        origin._context,
        db=view._db,
        settings=view._settings,
        principal=principal,
        models=lambda: view._models,
    )
    return view


def context_of(vault: Vault) -> Context:
    """A vault's context, for citevault's own long-running parts."""
    return vault._context


def queue_of(vault: Vault) -> Queue:
    """A vault's job queue, for citevault's own long-running parts."""
    return vault._queue


def _listed(values: str | Sequence[str]) -> Sequence[str]:
    return [values] if isinstance(values, str) else values
