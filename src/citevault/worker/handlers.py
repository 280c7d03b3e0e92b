"""What each kind of job does. Each handler calls the same code as the command line."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict

from citevault.errors import CitevaultError
from citevault.index import embedding
from citevault.jobs.attempt import Ending
from citevault.jobs.records import Job, Json
from citevault.llm import ledger
from citevault.progress import Progress
from citevault.sources import api, uploads
from citevault.vault import Vault, context_of

# How many failures a job's error message spells out.
MOST_FAILURES_SHOWN = 3


class Incomplete(CitevaultError):
    code = "incomplete"


def _ingest(vault: Vault, job: Job, progress: Progress) -> Ending:
    context = context_of(vault)
    options = dict(job.arguments)
    if sent := options.get("uploads"):
        files = uploads.take_in(context.db, context.settings, job.id, [*sent], progress)
        skipped = [f"{f.source} was skipped. {f.reason}" for f in files if f.status == "skipped"]
        synced = api.Sync(files, api.warnings_of(files) + skipped)
    else:
        synced = vault.add(options.pop("path"), **options, embed=False, progress=progress)
    failed = [f"{file.source}: {file.reason}" for file in synced.files if file.status == "failed"]
    return _ending(job, asdict(synced), failed)


def _embed(vault: Vault, job: Job, progress: Progress) -> Ending:
    context = context_of(vault)
    embedding.fill(context.db, context.encoders, progress)
    return Ending({})


def _compile(vault: Vault, job: Job, progress: Progress) -> Ending:
    report = vault.wiki.compile(**job.options, progress=progress)
    failed = [f"{page.title}: {page.reason}" for page in report.failed]
    return _ending(job, asdict(report), failed or _failed_calls(vault, job))


def _audit(vault: Vault, job: Job, progress: Progress) -> Ending:
    report = vault.wiki.audit(**job.options, progress=progress)
    return _ending(job, asdict(report), _failed_calls(vault, job))


def _conflicts(vault: Vault, job: Job, progress: Progress) -> Ending:
    found = vault.conflicts.find(**job.options, progress=progress)
    # Only counted, since a job's result would outlive the statements that it quoted.
    result = {"open": len(found.findings), "warnings": found.warnings}
    return _ending(job, result, _failed_calls(vault, job))


def _pin(vault: Vault, job: Job, progress: Progress) -> Ending:
    file = job.arguments["file"]

    def nameless(step: str, done: int, total: int) -> None:
        """Others see a job's phases, and may not know of the file."""
        progress("Pinning" if file.startswith(step) else step, done, total)

    if job.arguments["again"]:
        pinning = vault.pins.pin_again(file, progress=nameless)
    else:
        pinning = vault.pins.pin(vault.path / file, progress=nameless)
    warnings = pinning.warnings if pinning.statements else ["It has no statement to pin."]
    states = Counter(statement.state for statement in pinning.statements)
    return Ending({"statements": dict(states), "warnings": warnings})


def _investigate(vault: Vault, job: Job, progress: Progress) -> Ending:
    from citevault.cases import run_roles

    return run_roles.run(context_of(vault), job, progress)


def _failed_calls(vault: Vault, job: Job) -> list[str]:
    """Describe the job's failed model calls.

    A command only warns of these. Nobody is there to read a job's warnings, so they fail the job.
    """
    with context_of(vault).db.read() as tx:
        calls = ledger.unanswered(tx, job.id)
    return [f"Model call {call} ended as {failure}." for call, failure in calls]


def _ending(job: Job, result: Json, failures: Sequence[str]) -> Ending:
    """End with the result, and with an `incomplete` error if anything failed."""
    if not failures:
        return Ending(result)
    message = " ".join(failures[:MOST_FAILURES_SHOWN])
    if len(failures) > MOST_FAILURES_SHOWN:
        message += f" And {len(failures) - MOST_FAILURES_SHOWN:,} more."
    if "uploads" in job.arguments:
        hint = "Mend these and send them again."
    else:
        hint = f"`citevault jobs retry {job.id}` tries these again."
    return Ending(result, Incomplete(message, f"Anything else was done. {hint}"))


HANDLERS: dict[str, Callable[[Vault, Job, Progress], Ending]] = {
    "ingest": _ingest,
    "embed": _embed,
    "compile": _compile,
    "audit": _audit,
    "conflicts": _conflicts,
    "pin": _pin,
    "investigate": _investigate,
}
