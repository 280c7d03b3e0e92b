"""Submit, list, cancel and retry jobs. A request that is refused writes nothing."""

from __future__ import annotations

import dataclasses
import json
import time
from collections.abc import Callable, Mapping, Sequence
from typing import get_args

from citevault.access import CARETAKER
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
from citevault.evidence.secrets.typed import has_credential, masked
from citevault.evidence.source import digest_of
from citevault.index.filters import validate_scope
from citevault.jobs import attempt, records, views
from citevault.jobs.kinds import KINDS, Priority
from citevault.jobs.queue import Queue
from citevault.jobs.records import OPEN, Job, Json, State
from citevault.jobs.views import CaseSummary, JobList, Receipt
from citevault.settings import StrPath
from citevault.sources import add, addresses, uploads
from citevault.sources.roots import Options
from citevault.store import Database, Transaction, activity_log, liveness

MOST_OPEN = 1000
"""How many unfinished jobs one principal may have."""
MOST_LISTED = 100_000
KEY_CHARS = 200
TOPIC_CHARS = 200
POLL_SECONDS = 0.05
WORKER = "worker"
UNATTENDED = "No worker is running. `citevault serve` or `citevault worker` runs the jobs."


class Cancelled(CitevaultError):
    code = "cancelled"


class Jobs:
    """Background jobs, which `serve`, `worker` and `mcp` run.

    Repeating a request with the same `key` returns the same job.
    """

    def __init__(
        self,
        context: Context,
        queue: Queue,
        summary: Callable[[Transaction, Job], CaseSummary | None],
    ) -> None:
        self._context = context
        self._queue = queue
        self._case_summary = summary
        self._db = context.db
        self._principal = context.principal

    def ingest(
        self,
        what: StrPath | Mapping[str, bytes],
        *,
        namespace: str | None = None,
        doc_type: str | None = None,
        exclude: Sequence[str] = (),
        encoding: str | None = None,
        replace: bool = True,
        priority: Priority = "normal",
        key: str | None = None,
    ) -> Receipt:
        """Index a path or a web address, or upload files given as a mapping from name to bytes.

        An uploaded file replaces an earlier upload of the same name, and takes over its options.
        With `replace` false, the whole upload is refused if any file would replace another. The
        receipt's `uploads` says whether each file was new, unchanged or a replacement.
        """
        self._principal.require("ingest")
        options = Options(
            namespace=namespace, doc_type=doc_type, encoding=encoding, excludes=exclude
        )
        common = {"namespace": namespace, "doc_type": doc_type, "encoding": encoding}
        if isinstance(what, Mapping):
            if exclude:
                raise InvalidInput("An upload takes no exclude.", "Send only the files you want.")
            named = uploads.names_for(self._db, self._principal.name, what)
            files = uploads.prepare(self._db, self._context.settings, named, options)
            arguments = common | {"uploads": {file.name: file.file_hash for file in files}}
            return self._submit("ingest", arguments, priority, key, files, may_replace=replace)
        if addresses.is_address(what):
            add.validate_address(self._principal, str(what))
            if addresses.has_credential(str(what)):
                message = "The address holds a credential, which its job would have to store."
                raise InvalidInput(message, "Use `citevault add`, which stores none.")
            return self._submit("ingest", {"path": what, **common, "exclude": []}, priority, key)
        with self._db.read() as tx:
            add.require_keeper(tx)
            path = add.validate_path(tx, self._context.settings, self._principal, what)
        return self._submit(
            "ingest", {"path": path, **common, "exclude": [*exclude]}, priority, key
        )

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
        """Draft pages in the background. The arguments are those of `Wiki.compile`."""
        self._principal.require("compile")
        validate_scope(scope)
        warnings: list[str] = []
        if topic is not None:
            validate_text(topic, "topic", TOPIC_CHARS)
            topic = masked(topic, "the topic", warnings)
        if limit is not None and limit < 1:
            raise InvalidInput(f"The limit is {limit}.", "It must be at least 1.")
        arguments: Json = {
            "topic": topic,
            "scope": scope,
            "limit": limit,
            "quote": quote,
            "auto_approve": auto_approve,
        }
        if not quote:
            arguments |= records.agents_of(self._context.settings, "fast", "heavy", "reviewer")
        receipt = self._submit("compile", arguments, priority, key)
        return dataclasses.replace(receipt, warnings=[*warnings, *receipt.warnings])

    def audit(
        self, *, scope: str = "all", priority: Priority = "normal", key: str | None = None
    ) -> Receipt:
        """Audit pages in the background."""
        self._principal.require("compile")
        validate_scope(scope)
        arguments = {"scope": scope} | records.agents_of(self._context.settings, "reviewer")
        return self._submit("audit", arguments, priority, key)

    def conflicts(
        self, *, reviewer: bool = False, priority: Priority = "normal", key: str | None = None
    ) -> Receipt:
        """Look for conflicts between sources in the background."""
        self._principal.require("compile")
        arguments: Json = {"reviewer": reviewer}
        if reviewer:
            self._context.settings.require_model("reviewer")
            arguments |= records.agents_of(self._context.settings, "reviewer")
        return self._submit("conflicts", arguments, priority, key)

    def pin(
        self,
        file: str,
        *,
        again: bool = False,
        priority: Priority = "normal",
        key: str | None = None,
    ) -> Receipt:
        """Pin a file of the vault's folder in the background, or with `again` look at it again."""
        self._principal.require_owner("pin a file")
        self._principal.require("ingest")
        if has_credential(file):
            raise InvalidInput("The file's name holds a credential, which its job would store.")
        return self._submit("pin", {"file": file, "again": again}, priority, key)

    def embed(self, *, priority: Priority = "low", key: str | None = None) -> Receipt:
        """Compute the vectors that are missing."""
        self._principal.require("ingest")
        return self._submit("embed", {}, priority, key)

    def list(self, *, state: str = "all", limit: int = 20) -> JobList:
        """List jobs, newest first. Only an operator sees other principals' jobs."""
        if state not in ("all", *get_args(State)):
            hint = f"Use all, {', '.join(get_args(State))}."
            raise InvalidInput(f"There is no state {state!r}.", hint)
        validate_limit(limit, MOST_LISTED)
        return _newest(self._context, "? IN ('all', state)", state, limit=limit)

    def latest(self, kind: str) -> Receipt | None:
        """Return the receipt of the newest job of a kind, among those that `list` has."""
        with self._db.read() as tx:
            job_id = tx.value(
                "SELECT id FROM jobs WHERE kind = ? AND principal = coalesce(?, principal)"
                " ORDER BY created_at DESC LIMIT 1",
                kind,
                self._principal.confined_to,
            )
        return self.show(job_id) if job_id else None

    def show(self, job_id: str, *, wait: float = 0) -> Receipt:
        """Return a job's receipt, after waiting up to `wait` seconds for the job to end."""
        deadline = time.monotonic() + wait
        while True:
            with self._db.read() as tx:
                job = attempt.with_current_state(self._db, self._find(tx, job_id))
                if not job.is_open or time.monotonic() >= deadline:
                    warnings = _no_worker_warnings(self._db, [job])
                    receipt = views.receipt(tx, self._context, job, warnings)
                    return dataclasses.replace(
                        receipt,
                        case=self._case_summary(tx, job),
                        uploads=receipt.arguments.get("sent_as", {}),
                    )
            time.sleep(POLL_SECONDS)

    def cancel(self, job_id: str) -> Receipt:
        """Stop a job. It commits nothing more once this returns; its earlier work stays."""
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
        """Run a failed or cancelled job again as a new job, with the original requester's rights.

        A job is retried only once: asking again returns the same new job.
        """
        with self._queue.write(self._db) as enqueue:
            tx = enqueue.tx
            job = self._find(tx, job_id)
            self._principal.require(KINDS[job.kind].scope)
            new_job = records.first(tx, "retry_of = ?", job.id)
            if not new_job:
                _require_retryable(tx, job)
                new_job = Job(
                    kind=job.kind,
                    arguments=job.arguments,
                    fingerprint=job.fingerprint,
                    priority=job.priority,
                    principal=job.principal,
                    generation=job.generation,
                    rights=job.rights,
                    retry_of=job.id,
                )
                enqueue.deliver(records.add(tx, new_job))
                if "uploads" in job.arguments:
                    uploads.hand_on(tx, job.id, new_job.id)
                activity_log.record(tx, "retried", job.id)
        return self.show(new_job.id)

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
        principal = self._principal
        job = Job(
            kind=kind,
            arguments=arguments,
            fingerprint=digest_of(json.dumps([kind, arguments], sort_keys=True)),
            priority=priority,
            principal=principal.name,
            generation=principal.generation,
            rights=records.rights_of(principal),
            idempotency_key=key,
        )
        with self._queue.write(self._db) as enqueue:
            tx = enqueue.tx
            if earlier := _find_duplicate(tx, job):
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
                enqueue.deliver(records.add(tx, job))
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


def without_routine(context: Context, limit: int) -> JobList:
    """List jobs as `Jobs.list` does, without the embed jobs that the vault started by itself.

    Every edit starts one, so they would crowd out the rest. Those that are under way are listed,
    and so is the last that ended, which shows whether embedding works.
    """
    routine = "kind = 'embed' AND principal = ? AND ended_at IS NOT NULL"
    last = f"SELECT id FROM jobs WHERE {routine} ORDER BY ended_at DESC, id LIMIT 1"
    condition = f"(NOT ({routine}) OR id = ({last}))"
    return _newest(context, condition, CARETAKER.name, CARETAKER.name, limit=limit)


def _newest(context: Context, condition: str, *values: str, limit: int) -> JobList:
    """List the newest jobs that meet an SQL condition, among those that the principal may see."""
    db = context.db
    with db.read() as tx:
        found = records.where_without_results(
            tx,
            f"{condition} AND principal = coalesce(?, principal)"
            " ORDER BY created_at DESC, id LIMIT ?",
            *values,
            context.principal.confined_to,
            limit,
        )
    found = [attempt.with_current_state(db, job) for job in found]
    warnings = _no_worker_warnings(db, found)
    with db.read() as tx:
        return JobList(views.entries(tx, context, found), warnings)


def _no_worker_warnings(db: Database, jobs: Sequence[Job]) -> list[str]:
    """Warn if any of these jobs needs a worker and none is running."""
    if any(job.needs_worker for job in jobs) and not liveness.any_alive(db, WORKER):
        return [UNATTENDED]
    return []


def _find_duplicate(tx: Transaction, job: Job) -> Job | None:
    """Find the job with the same key or, if there is no key, an identical job not yet started."""
    if job.idempotency_key is None:
        # Of two uploads under one name the later wins, so an earlier one cannot stand for it.
        if "uploads" in job.arguments:
            return None
        return records.first(
            tx,
            "state = 'queued' AND attempt = 0"
            " AND principal = ? AND fingerprint = ? AND priority = ?",
            job.principal,
            job.fingerprint,
            job.priority,
        )
    keyed = "principal = ? AND idempotency_key = ?"
    earlier = records.first(tx, keyed, job.principal, job.idempotency_key)
    if earlier and earlier.fingerprint != job.fingerprint:
        raise Conflict(f"That key was used for another request: {earlier.id}.", "Use a new key.")
    return earlier


def _require_room(tx: Transaction, principal: str) -> None:
    open_jobs = tx.value(f"SELECT count(*) FROM jobs WHERE {OPEN} AND principal = ?", principal)
    if open_jobs >= MOST_OPEN:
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
