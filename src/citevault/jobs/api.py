"""Jobs as a vault offers them. What can be refused at once is, and then nothing is written."""

from __future__ import annotations

import dataclasses
import json
import os
import time
from collections.abc import Callable, Mapping, Sequence
from typing import get_args

from citevault.context import Context
from citevault.errors import (
    CitevaultError,
    Conflict,
    InvalidInput,
    NotFound,
    TooMany,
    validate_limit,
    validate_text,
)
from citevault.evidence.escaping import printable
from citevault.evidence.source import digest_of
from citevault.index.filters import validate_scope
from citevault.jobs import attempt, records, views
from citevault.jobs.kinds import KINDS, Priority
from citevault.jobs.queue import Queue
from citevault.jobs.records import OPEN, Job, Json, State
from citevault.jobs.views import CaseSummary, JobList, Receipt
from citevault.sources import add, uploads
from citevault.sources.roots import Options
from citevault.store import Transaction, activity_log, liveness

MOST_OPEN = 1000
"""Of one principal."""
MOST_LISTED = 100_000
KEY_CHARS = TOPIC_CHARS = 200
POLL_SECONDS = 0.05
WORKER = "worker"
UNATTENDED = "No worker is running. `citevault serve` or `citevault worker` runs the jobs."


class Cancelled(CitevaultError):
    code = "cancelled"


class Jobs:
    """`serve`, `worker` and `mcp` run them. The same `key` with the same request is one job."""

    def __init__(
        self,
        context: Context,
        queue: Queue,
        summary: Callable[[Transaction, Job], CaseSummary | None],
    ) -> None:
        self._context, self._queue, self._summary = context, queue, summary
        self._db, self._principal = context.db, context.principal

    def ingest(
        self,
        what: str | os.PathLike[str] | Mapping[str, bytes],
        *,
        namespace: str | None = None,
        doc_type: str | None = None,
        exclude: Sequence[str] = (),
        encoding: str | None = None,
        replace: bool = True,
        priority: Priority = "normal",
        key: str | None = None,
    ) -> Receipt:
        """Index a path; or files by their names and bytes, which the vault then keeps.

        A file takes the place, and the options, of an earlier upload of its name. With `replace`
        false, all are refused if one would. The receipt's `uploads` says what each file was.
        """
        self._principal.require("ingest")
        options = Options(namespace, doc_type, encoding, exclude)
        given = {"namespace": namespace, "doc_type": doc_type, "encoding": encoding}
        if isinstance(what, Mapping):
            if exclude:
                raise InvalidInput("An upload takes no exclude.", "Send only the files you want.")
            named = uploads.names_for(self._principal.name, what)
            files = uploads.prepare(self._db, self._context.settings, named, options)
            arguments = given | {"uploads": {file.name: file.file_hash for file in files}}
            return self._submit("ingest", arguments, priority, key, files, may_replace=replace)
        with self._db.read() as tx:
            add.require_keeper(tx)
            path = add.validate_path(tx, self._context.settings, self._principal, what)
        return self._submit("ingest", {"path": path, **given, "exclude": [*exclude]}, priority, key)

    def compile(
        self,
        *,
        topic: str | None = None,
        scope: str = "all",
        limit: int | None = None,
        quote: bool = False,
        auto_approve: bool = False,
        priority: Priority = "normal",
        key: str | None = None,
    ) -> Receipt:
        self._principal.require("compile")
        validate_scope(scope)
        if topic is not None:
            validate_text(topic, "topic", TOPIC_CHARS)
        if limit is not None and limit < 1:
            raise InvalidInput(f"The limit is {limit}.", "It must be at least 1.")
        flags = {"quote": quote, "auto_approve": auto_approve}
        arguments: Json = {"topic": topic, "scope": scope, "limit": limit, **flags}
        return self._submit("compile", arguments, priority, key)

    def audit(
        self, *, scope: str = "all", priority: Priority = "normal", key: str | None = None
    ) -> Receipt:
        self._principal.require("compile")
        validate_scope(scope)
        return self._submit("audit", {"scope": scope}, priority, key)

    def embed(self, *, priority: Priority = "low", key: str | None = None) -> Receipt:
        """Compute the vectors that are missing."""
        self._principal.require("ingest")
        return self._submit("embed", {}, priority, key)

    def list(self, *, state: str = "all", limit: int = 20) -> JobList:
        """Only an operator sees those of others."""
        if state not in ("all", *get_args(State)):
            hint = f"Use all, {', '.join(get_args(State))}."
            raise InvalidInput(f"There is no state {state!r}.", hint)
        validate_limit(limit, MOST_LISTED)
        with self._db.read() as tx:
            found = records.briefly(
                tx,
                "principal = coalesce(?, principal) AND ? IN ('all', state)"
                " ORDER BY created_at DESC, id LIMIT ?",
                *(self._principal.confined_to, state, limit),
            )
        found = [attempt.as_it_stands(self._db, job) for job in found]
        warnings = [*self._unattended(found)]
        with self._db.read() as tx:
            return JobList(views.entries(tx, self._context, found), warnings)

    def show(self, job_id: str, *, wait: float = 0) -> Receipt:
        """`wait` is how many seconds it is given to end."""
        deadline = time.monotonic() + wait
        while True:
            with self._db.read() as tx:
                job = attempt.as_it_stands(self._db, self._find(tx, job_id))
                if not job.is_open or time.monotonic() >= deadline:
                    warnings = [*self._unattended([job])]
                    receipt = views.shown_receipt(tx, self._context, job, warnings)
                    sent_as = receipt.arguments.get("sent_as", {})
                    case = self._summary(tx, job)
                    return dataclasses.replace(receipt, case=case, uploads=sent_as)
            time.sleep(POLL_SECONDS)

    def cancel(self, job_id: str) -> Receipt:
        """Once this returns, the job commits nothing more. What it has committed stays."""
        with self._db.write() as tx:
            attempt.reap(self._db, tx)
            job = self._find(tx, job_id)
            self._principal.require(KINDS[job.kind].scope)
            if job.is_open:
                records.end(
                    tx, job, "cancelled", Cancelled(f"{self._principal.name} cancelled it.")
                )
                activity_log.record(tx, "cancelled", job.id)
            elif job.state != "cancelled":
                raise Conflict(f"{job.id} has {job.state} already.", "Nothing was changed.")
        return self.show(job_id)

    def retry(self, job_id: str) -> Receipt:
        """As a new job, with the rights of whoever asked for the first. A job is retried once."""
        with self._queue.write(self._db) as dispatch:
            tx = dispatch.tx
            job = self._find(tx, job_id)
            self._principal.require(KINDS[job.kind].scope)
            if not (again := records.first(tx, "retry_of = ?", job.id)):
                _require_retryable(tx, job)
                request = (job.kind, job.arguments, job.fingerprint, job.priority)
                again = Job(*request, job.principal, job.generation, job.rights, retry_of=job.id)
                dispatch.deliver(records.add(tx, again))
                if "uploads" in job.arguments:
                    uploads.hand_on(tx, job.id, again.id)
                activity_log.record(tx, "retried", job.id)
        return self.show(again.id)

    def _submit(
        self,
        kind: str,
        arguments: Json,
        priority: Priority,
        key: str | None,
        files: Sequence[uploads.Sent] = (),
        *,
        may_replace: bool = True,
    ) -> Receipt:
        if priority not in get_args(Priority):
            raise InvalidInput(f"There is no priority {priority!r}.", "Use high, normal or low.")
        if key is not None:
            validate_text(key, "idempotency key", KEY_CHARS)
        arguments = {name: value for name, value in arguments.items() if value not in (None, [])}
        principal, request = self._principal, json.dumps([kind, arguments], sort_keys=True)
        job = Job(
            *(kind, arguments, digest_of(request), priority),
            *(principal.name, principal.generation, records.rights_of(principal), key),
        )
        with self._queue.write(self._db) as dispatch:
            tx = dispatch.tx
            if earlier := _same(tx, job):
                job = earlier
            else:
                records.prune(tx, self._context.settings.store.keep_jobs_days)
                _require_room(tx, principal.name)
                if files:
                    sent_as = uploads.compare(tx, files)
                    if not may_replace:
                        uploads.require_no_replacement(sent_as)
                    # Not in the fingerprint, so that a repeat with its key is the same job.
                    job = dataclasses.replace(job, arguments=arguments | {"sent_as": sent_as})
                dispatch.deliver(records.add(tx, job))
                uploads.stage(tx, job.id, files)
        # The sender has just given these names, so even that of a removed file is not withheld.
        return dataclasses.replace(self.show(job.id), uploads=job.arguments.get("sent_as", {}))

    def _find(self, tx: Transaction, job_id: str) -> Job:
        job = records.get(tx, printable(job_id))
        if not job or self._principal.confined_to not in (None, job.principal):
            raise NotFound(
                f"There is no job {job_id[:80]!r}.", "`citevault jobs list` gives the ids."
            )
        return job

    def _unattended(self, jobs: Sequence[Job]) -> Sequence[str]:
        waiting = any(
            job.is_open and (KINDS[job.kind].repeatable or not job.holder) for job in jobs
        )
        if waiting and not liveness.any_alive(self._db, WORKER):
            return [UNATTENDED]
        return []


def _same(tx: Transaction, job: Job) -> Job | None:
    """The job that has this key; or, with none, one that has yet to begin the same work."""
    if job.idempotency_key is None:
        # Of two uploads under one name the later wins, so an earlier one cannot stand for it.
        if "uploads" in job.arguments:
            return None
        return records.first(
            tx,
            "state = 'queued' AND attempt = 0"
            " AND principal = ? AND fingerprint = ? AND priority = ?",
            *(job.principal, job.fingerprint, job.priority),
        )
    keyed = "principal = ? AND idempotency_key = ?"
    earlier = records.first(tx, keyed, job.principal, job.idempotency_key)
    if earlier and earlier.fingerprint != job.fingerprint:
        raise Conflict(f"That key was used for another request: {earlier.id}.", "Use a new key.")
    return earlier


def _require_room(tx: Transaction, principal: str) -> None:
    if (
        tx.value(f"SELECT count(*) FROM jobs WHERE {OPEN} AND principal = ?", principal)
        >= MOST_OPEN
    ):
        raise TooMany(f"{principal} has {MOST_OPEN:,} jobs waiting.", "Wait for some to end.")


def _require_retryable(tx: Transaction, job: Job) -> None:
    if not KINDS[job.kind].repeatable:
        raise Conflict(f"A job of the kind {job.kind} is run only once.", "Begin a new one.")
    if job.state not in ("failed", "cancelled"):
        raise Conflict(
            f"The state of {job.id} is {job.state}.", "Only a failed or cancelled job is retried."
        )
    try:
        records.authority(tx, job)
    except CitevaultError as error:
        raise Conflict(f"{job.id} cannot run again. {error.message}", "Begin a new one.") from error
