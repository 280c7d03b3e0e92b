"""Run a case: call the constructor, then the verifier. Each role is called at most once."""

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
from citevault.cases.profiles import OUTPUT_OF, CaseRole
from citevault.cases.status import Noncompletion
from citevault.cases.validate_output import Unfinished
from citevault.context import Context
from citevault.errors import CitevaultError, ModelUnavailable
from citevault.evidence.source import digest_of
from citevault.jobs import records as jobs
from citevault.jobs.attempt import Ending
from citevault.llm.call_limits import CallLimits
from citevault.llm.failures import CallFailed
from citevault.llm.model import Model
from citevault.progress import Progress
from citevault.store import Transaction, activity_log

_STEPS: dict[CaseRole, str] = {"constructor": "Constructing", "verifier": "Verifying"}


def run(context: Context, job: jobs.Job, progress: Progress) -> Ending:
    """Run the case that belongs to a job, and return the job's ending.

    Each of the context's transactions first checks that the job still runs, so a cancelled
    run adopts nothing.
    """
    with context.db.read() as tx:
        record = records.of_job(tx, job.id)
    if not record:
        return Ending(error=Unfinished("not_admitted", "No case was admitted with this job."))
    case_run = _Run(context, job, record)
    error = None
    try:
        case_run.call_roles(progress)
    except CitevaultError as cause:
        reason = case_run.record_failure(cause)
        error = Unfinished(reason.code, f"The case {record.id} ended with no verdict.")
    check_citations.store_advice(context, record.id, progress)
    return Ending({"case": record.id}, error)


def require_same_profile(context: Context, record: records.Record) -> profiles.Profile:
    """Return the case's profile, or raise if it has changed since the case was opened."""
    profile = profiles.current(context.settings, record.row["profile"])
    if profile.digest != record.row["profile_digest"]:
        message = "Its profile's instructions or limits have changed since it was admitted."
        raise Unfinished("old_profile", message, "Open a new case.")
    return profile


class _Run:
    def __init__(self, context: Context, job: jobs.Job, record: records.Record) -> None:
        self._context = context
        self._job = job
        self._record = record
        self._is_continuation = record.runs[0].job.id != job.id
        # The role and the call in progress, which a failure is recorded against.
        self._role: CaseRole | None = None
        self._call: int | None = None

    def call_roles(self, progress: Progress) -> None:
        self._profile = require_same_profile(self._context, self._record)
        with self._context.db.read() as tx:
            self._request = records.request(tx, self._record)
            rows = records.sources(tx, self._record)
            self._sources = [(row["name"], row["digest"]) for row in rows]
            candidate = records.body(tx, self._record, "candidate")
        if not candidate:  # a continuation already has one
            candidate = self._call_role("constructor", None, progress)
        self._call_role("verifier", candidate, progress)

    def record_failure(self, cause: CitevaultError) -> Noncompletion:
        """Store why the run ended with no verdict."""
        reason = Noncompletion(
            code=cause.code,
            message=cause.message,
            hint=cause.hint,
            role=self._role,
            call=self._call,
        )
        if isinstance(cause, CallFailed):
            reason = replace(reason, code=cause.failure, call=cause.call)
            # The hints for these name settings, which cannot change a profile's limits.
            is_strict_cut = cause.failure == "length_cut" and self._profile.limits.guarded
            if cause.failure in ("timeout", "queue_timeout") or is_strict_cut:
                reason = replace(reason, hint="")
        with self._context.db.write() as tx:
            update = "UPDATE case_runs SET noncompletion = ? WHERE job = ?"
            tx.run(update, json.dumps(asdict(reason)), self._job.id)
        return reason

    def _call_role(self, role: CaseRole, candidate: str | None, progress: Progress) -> str:
        """Call a role's model, check its output and adopt it. Returns it as canonical JSON."""
        limits = self._profile.limits
        binding = self._record.bindings[role]
        self._role = role
        self._call = None
        progress(_STEPS[role], 0, 1)
        model = role_models.require_same(self._context, role, binding, limits)
        prompt = prompts.build(self._profile, role, binding, self._request, candidate)
        counted_tokens = prompts.require_fits(prompt, role, model, binding)
        reply = model.call_once(
            replace(prompt, sources=self._sources, author=self._author(role)),
            outputs.SHAPES[role],
            purpose=role,
            limits=self._call_limits(role, model, counted_tokens),
        )
        self._call = reply.call
        validate_output.check_usage(reply.usage, binding, strict=limits.guarded)
        body = validate_output.body_of(reply.output, self._request, binding)
        role_models.require_same(self._context, role, binding, limits=None)
        self._adopt(role, body)
        progress(_STEPS[role], 1, 1)
        return body

    def _author(self, role: CaseRole) -> str | None:
        """Name whoever wrote what the role judges."""
        if role == "constructor":
            return None
        with self._context.db.read() as tx:
            record = records.get(tx, self._record.id)
        assert record
        return record.played_by["constructor"].model

    def _call_limits(self, role: CaseRole, model: Model, counted_tokens: int | None) -> CallLimits:
        limits = self._profile.limits
        binding = self._record.bindings[role]
        with self._context.db.read() as tx:
            deadline = time.monotonic() + min(limits.role_seconds, self._recheck(tx))

        def at_claim(tx: Transaction, call: int) -> None:
            self._recheck(tx)
            # A call that a busy server turned away ran no model. It stays in the ledger.
            tx.run(
                "DELETE FROM case_calls WHERE case_id = ? AND role = ? AND EXISTS (SELECT 1"
                " FROM calls WHERE id = call_id AND failure IN ('rate_limited', 'overloaded'))",
                self._record.id,
                role,
            )
            # The table's key, case and role, is what rules out a second call.
            insert = "INSERT INTO case_calls (case_id, role, call_id, counted) VALUES (?, ?, ?, ?)"
            tx.run(insert, self._record.id, role, call, counted_tokens)

        def after_wait() -> None:
            try:
                role_models.require_same(self._context, role, binding, limits)
            except ModelUnavailable as error:
                raise CallFailed("unready", error.message) from error

        return CallLimits(
            context_tokens=role_models.window_for(model, binding, limits),
            output_tokens=binding.output_tokens,
            response_bytes=limits.response_bytes,
            deadline=deadline,
            at_claim=at_claim,
            after_wait=after_wait,
            fixed=limits.guarded,
        )

    def _adopt(self, role: CaseRole, body: str) -> None:
        """Store a role's output as the case's candidate or verdict."""
        case = self._record.id
        part = OUTPUT_OF[role]
        # This field is copied to the case's row, so that listing cases loads no bodies.
        outcome = "conclusion" if role == "constructor" else "disposition"
        with self._context.db.write() as tx:
            self._recheck(tx)
            records.add_body(tx, case, part, body)
            update = f"UPDATE cases SET {part}_digest = ?, {outcome} = ? WHERE id = ?"
            tx.run(update, digest_of(body), json.loads(body)[outcome], case)
            activity_log.record_job_output(tx, f"adopted {part}", case, digest_of(body))

    def _recheck(self, tx: Transaction) -> float:
        """Check the rights and the deadline specific to cases. Returns the seconds left."""
        principal = jobs.authority(tx, self._job)
        is_successor = tx.value("SELECT 1 FROM case_lineage WHERE child = ?", self._record.id)
        if self._is_continuation or is_successor:
            principal.require_person("continue a case or admit a successor")
            principal.require_operator("continue a case or admit a successor")
        if self._record.row["restricted"]:
            principal.require_operator("run this case")
        deadline: float = tx.value("SELECT deadline FROM case_runs WHERE job = ?", self._job.id)
        left = deadline - tx.now()
        if left <= 0:
            raise Unfinished("expired", "Its deadline passed before it had a verdict.")
        return left
