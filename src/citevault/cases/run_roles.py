"""A case's run: prepare, construct, verify, project. Each role is called once, or never."""

import json
import time
from dataclasses import asdict, replace

from citevault.cases import (
    check_citations,
    outputs,
    profiles,
    prompts,
    records,
    role_models,
    validate_output,
)
from citevault.cases.profiles import CaseRole
from citevault.cases.status import ADOPTED, Noncompletion
from citevault.cases.validate_output import Unfinished
from citevault.context import Context
from citevault.errors import CitevaultError, ModelUnavailable
from citevault.evidence.source import digest_of
from citevault.jobs import records as jobs
from citevault.jobs.attempt import Ending
from citevault.llm.call_limits import Terms
from citevault.llm.failures import CallFailed
from citevault.progress import Progress
from citevault.store import Transaction, activity_log

_STEPS: dict[CaseRole, str] = {"constructor": "Constructing", "verifier": "Verifying"}


def run(context: Context, job: jobs.Job, progress: Progress) -> Ending:
    """The context's transactions are fenced, so a cancelled run adopts nothing."""
    with context.db.read() as tx:
        record = records.of_job(tx, job.id)
    if not record:
        return Ending(error=Unfinished("not_admitted", "No case was admitted with this job."))
    going, error = _Run(context, job, record), None
    try:
        going.go(progress)
    except CitevaultError as cause:
        reason = going.record_failure(cause)
        error = Unfinished(reason.code, f"The case {record.id} ended with no verdict.")
    check_citations.give(context, record.id, progress)
    return Ending({"case": record.id}, error)


def require_current(context: Context, record: records.Record) -> profiles.Profile:
    profile = profiles.current(context.settings, record.row["profile"])
    if profile.digest != record.row["profile_digest"]:
        message = "Its profile's instructions or limits have changed since it was admitted."
        raise Unfinished("old_profile", message, "Open a new case.")
    return profile


class _Run:
    def __init__(self, context: Context, job: jobs.Job, record: records.Record) -> None:
        self._context, self._job, self._record = context, job, record
        self._is_continuation = record.runs[0].job.id != job.id
        self._role: CaseRole | None = None
        self._call: int | None = None

    def go(self, progress: Progress) -> None:
        self._profile = require_current(self._context, self._record)
        with self._context.db.read() as tx:
            self._request = records.request(tx, self._record)
            self._shown = [(s["name"], s["digest"]) for s in records.sources(tx, self._record)]
            candidate = records.body(tx, self._record, "candidate")
        candidate = candidate or self._play("constructor", None, progress)
        self._play("verifier", candidate, progress)

    def record_failure(self, cause: CitevaultError) -> Noncompletion:
        code, call, hint = cause.code, self._call, cause.hint
        if isinstance(cause, CallFailed):
            # The usual remedies are settings, which a profile's limits do not follow.
            fixed = cause.failure in ("timeout", "queue_timeout", "length_cut")
            code, call, hint = cause.failure, cause.call, "" if fixed else hint
        reason = Noncompletion(code, cause.message, hint, self._role, call)
        with self._context.db.write() as tx:
            update = "UPDATE case_runs SET noncompletion = ? WHERE job = ?"
            tx.run(update, json.dumps(asdict(reason)), self._job.id)
        return reason

    def _play(self, role: CaseRole, candidate: str | None, progress: Progress) -> str:
        context, limits, bound = self._context, self._profile.limits, self._record.bindings[role]
        self._role, self._call = role, None
        progress(_STEPS[role], 0, 1)
        model = role_models.again(context, role, bound, limits)
        prompt = prompts.prompt(self._profile, role, bound, self._request, candidate)
        counted = prompts.validate(prompt, role, model, bound)
        with context.db.read() as tx:
            until = time.monotonic() + min(limits.role_seconds, self._recheck(tx))

        def at_claim(tx: Transaction, call: int) -> None:
            self._recheck(tx)
            row = (self._record.id, role, call, counted)
            tx.run("INSERT INTO case_calls VALUES (?, ?, ?, ?)", *row)

        def after_wait() -> None:
            try:
                role_models.again(context, role, bound, limits)
            except ModelUnavailable as error:
                raise CallFailed("unready", error.message) from error

        sizes = (role_models.window_for(model, bound, limits), bound.output_tokens)
        terms = Terms(*sizes, limits.response_bytes, until, at_claim, after_wait)
        reply = model.call_once(
            replace(prompt, sources=self._shown), outputs.SHAPES[role], role, terms
        )
        self._call = reply.call
        validate_output.check_usage(reply.usage, bound, required=limits.guarded)
        body = validate_output.body_of(reply.output, self._request, bound)
        role_models.again(context, role, bound, None)
        self._adopt(role, body)
        progress(_STEPS[role], 1, 1)
        return body

    def _adopt(self, role: CaseRole, body: str) -> None:
        column, case = ADOPTED[role], self._record.id
        part = column.removesuffix("_digest")
        outcome = "conclusion" if role == "constructor" else "disposition"  # lists load no bodies
        with self._context.db.write() as tx:
            self._recheck(tx)
            records.keep(tx, case, part, body)
            update = f"UPDATE cases SET {column} = ?, {outcome} = ? WHERE id = ?"
            tx.run(update, digest_of(body), json.loads(body)[outcome], case)
            activity_log.made(tx, f"adopted {part}", case, digest_of(body))

    def _recheck(self, tx: Transaction) -> float:
        """What the job's own fence does not cover. Returns the seconds that are left."""
        principal, case = jobs.authority(tx, self._job), self._record.id
        if self._is_continuation or tx.value("SELECT 1 FROM case_lineage WHERE child = ?", case):
            principal.require_person("continue a case or admit a successor")
            principal.require_operator("continue a case or admit a successor")
        if self._record.row["restricted"]:
            principal.require_operator("run this case")
        deadline: float = tx.value("SELECT deadline FROM case_runs WHERE job = ?", self._job.id)
        if (left := deadline - tx.now()) <= 0:
            raise Unfinished("expired", "Its deadline passed before it had a verdict.")
        return left
