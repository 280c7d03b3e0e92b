"""Operations on the vault's own records, such as its inbox and jobs. None of them writes."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, get_args

from citevault.context import Context
from citevault.readers.builtin.define import OFFSET, operation, when
from citevault.readers.operation import OR, ROWS, Observed, Operation, Request
from citevault.settings import Role
from citevault.settings.parameters import Parameter
from citevault.store import Transaction, marks

LOG_ROWS = 5
_JOB_STATES = ("queued", "running", "succeeded", "failed", "cancelled")
_JOB_KINDS = ("ingest", "embed", "compile", "audit", "conflicts", "pin", "investigate")
_OUTCOMES = ("indexed", "skipped", "failed", "unavailable", "removed")


def operations(context: Context, usable: Callable[[], Sequence[Operation]]) -> list[Operation]:
    return [
        operation(
            name="approvals",
            description="What is pending in the review inbox, waiting for your approval.",
            examples=(
                "What is waiting for my approval?",
                "Is there anything for me to review?",
                "What is in my review inbox?",
                "Are there drafts for me to sign off?",
            ),
            words="approve drafts proposals proposed memories pages plans queue sign-off signoff"
            " sign awaiting unreviewed unapproved",
            policy="owner",
            parameters={
                "kind": Parameter("choice", choices=("page", "memory", "plan", "pin")),
                "offset": OFFSET,
            },
            several=("kind",),
            phrases={
                "memories": {"kind": "memory"},
                "pending, waiting, wait, await, awaiting, outstanding, open, queued, unreviewed,"
                " unapproved, not approved, not reviewed, approve, be approved, be reviewed,"
                " sign off, signoff, sign, proposed, draft, attention, decision, left,"
                " new, wiki, vault": {},
            },
            nothing="Nothing is waiting for your approval.",
            read=partial(_approvals, context),
        ),
        operation(
            name="jobs",
            description="Your latest background jobs, and whether they have finished or failed.",
            examples=(
                "Have my background jobs finished?",
                "Which of my jobs failed?",
                "Is my compile still running?",
                "What are my latest jobs?",
            ),
            words="compile compilation audit embed embedding reindex reindexing rebuild worker"
            " queued running run work",
            policy="owner",
            parameters={
                "state": Parameter("choice", choices=_JOB_STATES),
                "kind": Parameter("choice", choices=_JOB_KINDS),
                "limit": Parameter("integer", "How many.", minimum=1, maximum=ROWS),
            },
            several=("state", "kind"),
            phrases={
                "finished, done, completed, complete, ended": {"state": OR.join(_JOB_STATES[2:])},
                "successful, successfully, finished successfully, completed successfully,"
                " succeed": {"state": "succeeded"},
                "failure, error, errored, broke, crashed, wrong": {"state": "failed"},
                "in progress, still going, active, underway": {"state": "running"},
                "waiting, pending": {"state": "queued"},
                "canceled": {"state": "cancelled"},
                "compilation": {"kind": "compile"},
                "ingestion, import, upload": {"kind": "ingest"},
                "embedding": {"kind": "embed"},
                "investigation": {"kind": "investigate"},
                "kicked off, submitted, run, ran, queue, task, work, vault": {},
            },
            nothing="You have no jobs.",
            read=partial(_jobs, context),
        ),
        operation(
            name="ingests",
            description="What became of the files that you ingested: indexed, skipped or failed.",
            examples=(
                "Which of my uploads failed?",
                "Were the files that I added indexed?",
                "Which files were skipped in my import?",
                "What happened to the files that I uploaded?",
            ),
            words="ingestion import imported upload uploaded added documents pdfs outcomes batch",
            policy="owner",
            parameters={
                "name": Parameter("path", "A part of a file's name."),
                "outcome": Parameter("choice", choices=_OUTCOMES),
            },
            several=("name", "outcome"),
            phrases={
                "failure, error, errored, rejected, wrong": {"outcome": "failed"},
                "succeed, succeeded, successful, successfully, worked, work, go through, went"
                " through": {"outcome": "indexed"},
                "left out, ignored": {"outcome": "skipped"},
                "pdf": {"name": ".pdf"},
                "upload, uploaded, import, imported, add, added, processed, ingestion, to"
                " index, vault, reason, result": {},
            },
            nothing="You have ingested no files.",
            read=partial(_ingests, context),
        ),
        operation(
            name="log",
            description="The latest entries of the log of calls to language models.",
            examples=(
                "What were the latest calls to the language model?",
                "Show the log of LLM requests.",
                "Which prompts did the vault send lately?",
            ),
            words="llm ai requests prompts sent send ledger tokens recent last",
            phrases={"llm, ai, model, sent, send, asked, vault": {}},
            nothing="No model was called.",
            rows=LOG_ROWS,
            read=partial(_log, context),
        ),
        operation(
            name="models",
            description="Which language models are configured, and whether their servers answer.",
            examples=(
                "Which language models are configured?",
                "Is the LLM server answering?",
                "Which model is this vault using?",
                "Is Ollama up?",
            ),
            words="llm llms ai ollama backend endpoint responding reachable up setup loaded roles",
            phrases={
                "llm, ai, ollama, available, up, running, reachable, responding, answering,"
                " working, online, loaded, connected, vault, chat": {}
            },
            nothing="No language model is configured.",
            seconds=20,
            read=partial(_models, context),
        ),
        operation(
            name="wiring",
            description="How the vault is configured: its database, watcher and readers.",
            examples=(
                "How is this vault configured?",
                "Which database does this vault use?",
                "Is the folder watcher enabled?",
                "Which readers are set up in this vault?",
            ),
            words="wired configuration config settings setup enabled switched backend connected"
            " hooked folder watching file integrations sqlite",
            phrases={
                "wired, wired up, hooked up, enabled, switched, turned, off, connected,"
                " running, file, folder, watching, postgres, postgresql, sqlite": {}
            },
            caveat="Wiring is not health: it does not show that any of these works.",
            read=partial(_wiring, context),
        ),
        operation(
            name="operations",
            description="The registry of the operations that can be read.",
            examples=(
                "Which operations are registered?",
                "Which live sources can you read?",
                "What can citevault read live?",
            ),
            words="registered capabilities tools live sources available ask query call reads",
            parameters={"offset": OFFSET},
            phrases={
                "registered, available, live, ask, query, call, run, offer, support, access,"
                " vault": {}
            },
            caveat="Being registered grants no access, and proves no readiness.",
            read=lambda request: _page([_entry(each) for each in usable()], request),
        ),
    ]


def _page(rows: Sequence[dict[str, Any]], request: Request) -> Observed:
    offset = request.arguments["offset"]
    skipped = [f"The first {min(offset, len(rows)):,} rows were skipped."] if offset else []
    return Observed(rows[offset : offset + ROWS], len(rows) - offset, notes=skipped)


def _entry(registered: Operation) -> dict[str, Any]:
    return {"operation": registered.name, "reads": registered.description}


def _approvals(context: Context, request: Request) -> Observed:
    from citevault.review import inbox

    with context.db.read() as tx:
        waiting = inbox.pending_for(tx, context.principal)
    reviews = "review" in context.principal.scopes
    rows = [
        {
            "item": item.id,
            "kind": item.kind,
            "title": item.title,
            "author": item.author,
            "waiting for": "your approval" if reviews else "a reviewer",
            "since": when(item.created_at),
        }
        for item in waiting
        if item.kind in (request.values("kind") or [item.kind])
    ]
    return _page(rows, request)


def _jobs(context: Context, request: Request) -> Observed:
    from citevault.jobs import records
    from citevault.jobs.withhold import ShownJobs

    states = request.values("state") or _JOB_STATES
    kinds = request.values("kind") or _JOB_KINDS
    with context.db.read() as tx:
        found = records.where(
            tx,
            f"principal = ? AND state IN ({marks(states)}) AND kind IN ({marks(kinds)})"
            " ORDER BY created_at DESC, id LIMIT ?",
            request.caller,
            *states,
            *kinds,
            request.arguments.get("limit", ROWS + 1),
        )
        found = list(map(ShownJobs(tx, context).shown, found))
    rows = [
        {"job": job.id, "kind": job.kind, "state": job.state, "asked": when(job.created_at)}
        | {"error": job.error["message"] if job.error else None}
        for job in found[:ROWS]
    ]
    if len(found) > ROWS:
        return Observed(rows, notes=[f"These are the latest {ROWS}."])
    return Observed(rows)


class _File(NamedTuple):
    file: str
    outcome: str
    reason: str | None


def _ingests(context: Context, request: Request) -> Observed:
    """List what became of files: every file for the owner, and for others those of their jobs."""
    from citevault.access import OWNER

    with context.db.read() as tx:
        if request.caller == OWNER.name:
            known = [_File(*row) for row in tx.rows("SELECT name, state, reason FROM files")]
            # An upload that could not be read is not kept, so only its job knows of it.
            sent = _files_of_jobs(tx, context, request.caller, only_uploads=True)
            dropped = [file for file in sent if file.outcome in ("failed", "skipped")]
            files = list({file.file: file for file in [*known, *dropped]}.values())
        else:
            files = _files_of_jobs(tx, context, request.caller, only_uploads=False)
    parts = [part.casefold() for part in request.values("name")]
    outcomes = request.values("outcome")
    if parts:
        files = [file for file in files if any(part in file.file.casefold() for part in parts)]
    if outcomes:
        files = [file for file in files if file.outcome in outcomes]
    if not files:
        return Observed([])
    counts = dict(Counter(f"files {file.outcome}" for file in files))
    if not outcomes:
        counts.setdefault("files failed", 0)
    if not parts and not outcomes and len(files) >= ROWS:
        files = [file for file in files if file.reason]  # only those that need attention
    files.sort(key=lambda file: (file.outcome != "failed", not file.reason, file.file))
    return Observed([dict(sorted(counts.items())), *(file._asdict() for file in files)])


def _files_of_jobs(
    tx: Transaction, context: Context, caller: str, *, only_uploads: bool
) -> list[_File]:
    """List the latest outcome of each file in the caller's ingest jobs."""
    from citevault.jobs import records
    from citevault.jobs.withhold import ShownJobs

    shown = ShownJobs(tx, context)
    latest = {}
    for job in records.where(tx, "principal = ? AND kind = 'ingest' ORDER BY created_at", caller):
        if only_uploads and "uploads" not in job.arguments:
            continue
        for file in (shown.shown(job).result or {}).get("files", []):
            outcome = file["status"] if file["status"] in _OUTCOMES else "indexed"
            latest[file["source"]] = _File(file["source"], outcome, file["reason"])
    return list(latest.values())


def _log(context: Context, request: Request) -> Observed:
    from citevault.llm import log

    # Any operator may reopen this read, so it has nothing that is private to one.
    calls = log.recent(context.db, None, ("shared", "operator"), LOG_ROWS).calls
    fields = ("time", "principal", "purpose", "model", "state", "failure", "seconds")
    return Observed([{"call": c.id} | {name: getattr(c, name) for name in fields} for c in calls])


def _models(context: Context, request: Request) -> Observed:
    fields = ("role", "name", "api", "answers", "loaded", "context", "problem")
    roles = context.models().statuses().models
    return Observed([{name: getattr(role, name) for name in fields} for role in roles])


def _wiring(context: Context, request: Request) -> Observed:
    settings = context.settings
    models = {role: model.name for role in get_args(Role) if (model := settings.model(role))}
    if settings.store.url:
        database: dict[str, object] = {"type": "PostgreSQL"}
    else:
        database = {"type": "SQLite", "path": settings.database}
    return Observed(
        [
            {"part": "database", **database},
            {"part": "watcher", "enabled": settings.watch.enabled},
            {"part": "language models", "configured": models or "none"},
            {"part": "model proxy", "enabled": bool(settings.proxy)},
            *(
                {"reader": name, "type": reader.type, "enabled": reader.enabled}
                for name, reader in settings.readers.items()
            ),
        ]
    )
