"""The job lists and receipts that callers get."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from citevault.context import Context
from citevault.jobs.kinds import Priority
from citevault.jobs.records import Job, Json, State
from citevault.jobs.withhold import ShownJobs
from citevault.store import Transaction, activity_log
from citevault.store.clock import timestamp


@dataclass(frozen=True)
class Failure:
    code: str
    message: str
    hint: str


@dataclass(frozen=True)
class Phase:
    name: str
    attempt: int
    started: str
    seconds: float
    done: int
    total: int


@dataclass(frozen=True)
class Output:
    action: str
    subject: str
    digest: str | None


@dataclass(frozen=True)
class RoleSummary:
    retained: bool
    """Whether a response is kept."""
    adopted: bool


@dataclass(frozen=True)
class CaseSummary:
    """The state of an `investigate` job's case. A job's success does not mean a right answer."""

    case: str
    status: str
    constructor: RoleSummary
    verifier: RoleSummary
    verdict: str | None
    assessment: str | None
    """The disposition of the latest assessment."""
    decision: str | None
    """The decision on the latest assessment, if there is one."""
    deadline_elapsed: bool


@dataclass(frozen=True)
class JobEntry:
    id: str
    kind: str
    arguments: Json
    state: State
    principal: str
    generation: int | None
    """The generation of the token that submitted it."""
    priority: Priority
    created: str
    ended: str | None
    attempts: int
    retry_of: str | None
    phases: list[Phase]
    error: Failure | None


@dataclass(frozen=True)
class Receipt(JobEntry):
    outputs: list[Output]
    """All that it committed, in every attempt, however it ended."""
    result: Json | None
    """What the command of the same name prints, for the last attempt."""
    warnings: list[str]
    case: CaseSummary | None = None
    uploads: dict[str, str] = field(default_factory=dict)
    """By name, whether each file that was sent was `new`, `unchanged` or a `replacement`."""


@dataclass(frozen=True)
class JobList:
    jobs: list[JobEntry]
    """Newest first."""
    warnings: list[str]


def entries(tx: Transaction, context: Context, jobs: Iterable[Job]) -> list[JobEntry]:
    """Build list entries for the jobs, as the context's principal may see them."""
    reader = ShownJobs(tx, context)
    return [_entry(reader.shown(job)) for job in jobs]


def receipt(tx: Transaction, context: Context, job: Job, warnings: list[str]) -> Receipt:
    """Build the job's receipt, as the context's principal may see it."""
    reader = ShownJobs(tx, context)
    logged = activity_log.of_job(tx, job.id)
    hidden = reader.hidden.acts(logged)
    outputs = [Output(act.action, act.subject, act.digest) for act in logged if act not in hidden]
    if job.takeovers:
        warnings = [*warnings, f"Its worker died, and it was taken over. Times: {job.takeovers}."]
    shown = reader.shown(job)
    return Receipt(**vars(_entry(shown)), outputs=outputs, result=shown.result, warnings=warnings)


def _entry(job: Job) -> JobEntry:
    phases = [replace(Phase(**phase), started=timestamp(phase["started"])) for phase in job.phases]
    return JobEntry(
        id=job.id,
        kind=job.kind,
        arguments=job.arguments,
        state=job.state,
        principal=job.principal,
        generation=job.generation,
        priority=job.priority,
        created=timestamp(job.created_at),
        ended=timestamp(job.ended_at) if job.ended_at else None,
        attempts=job.attempt,
        retry_of=job.retry_of,
        phases=phases,
        error=Failure(**job.error) if job.error else None,
    )
