"""Propose a memory, commit it at once if a reviewer or the owner's policy says so, and reply."""

from dataclasses import dataclass
from typing import Literal

from citevault.context import Context
from citevault.evidence.findings import Finding
from citevault.index.filters import project_key
from citevault.memory import files, propose, recall
from citevault.memory.records import KIND, Record
from citevault.memory.review_handler import MemoryHandler
from citevault.review import items
from citevault.review.handler import Approver
from citevault.review.inbox import commit
from citevault.store.clock import timestamp

_POLICY_HINT = (
    "The owner can have such memories committed at once: auto_approve_principals or"
    " auto_approve_projects, under [memory] in citevault.toml."
)


@dataclass(frozen=True)
class Remembered:
    id: str
    state: Literal["proposed", "committed", "duplicate"]
    message: str
    """What became of it, and what to do next."""
    supersedes: list[str]
    findings: list[Finding]
    warnings: list[str]


def remember(context: Context, record: Record, *, approve: bool) -> Remembered:
    """Propose a memory. With `approve`, the caller approves it on the terms that a policy has."""
    warnings = recall.refresh(context)
    submitted = propose.submit(context, record)
    warnings += submitted.warnings
    memory, item = submitted.record, submitted.item
    approver = _approver(context, memory, approve=approve)
    if approver and not item and memory.state == "proposed" and memory.author == record.author:
        with context.db.read() as tx:  # an earlier try may have ended before its approval
            item = items.get(tx, memory.id)
    message = f"It awaits `citevault review`, and is not searched until then. {_POLICY_HINT}"
    if approver and item:
        decision = Approver(approver, automatic=True)
        approval = commit(
            context.db, {KIND: MemoryHandler(context)}, [item], decision, skipping=True
        )
        if approval.published:
            return Remembered(
                id=memory.id,
                state="committed",
                message=f"Approved by {approver}.",
                supersedes=list(approval.published[0].supersedes),
                findings=item.findings,
                warnings=warnings + approval.warnings,
            )
        message = " ".join(["It awaits `citevault review`.", *approval.refused[0].reasons])
    if not submitted.item:
        return Remembered(
            id=memory.id,
            state="duplicate",
            message=_repeat_message(record, memory),
            supersedes=[],
            findings=[],
            warnings=warnings,
        )
    return Remembered(
        id=memory.id,
        state="proposed",
        message=message,
        supersedes=[],
        findings=submitted.item.findings,
        warnings=warnings + files.flush(context),
    )


def _approver(context: Context, memory: Record, *, approve: bool) -> str | None:
    """Who approves the memory at once. None if it must wait for review."""
    if approve:
        return context.principal.name
    policy = context.settings.memory
    projects = set(map(project_key, policy.auto_approve_projects)) - {""}
    if memory.author in policy.auto_approve_principals or memory.project_key in projects:
        return "policy"
    return None


def _repeat_message(record: Record, earlier: Record) -> str:
    waits = ", and awaits review" if earlier.state == "proposed" else ""
    message = f"Memory {earlier.id} says so already{waits}. Nothing changed."
    if record.replaces and record.replaces not in (earlier.id, earlier.replaces):
        return f"{message} Memory {record.replaces} was not replaced."
    if earlier.expires_at:
        message += f" It expires at {timestamp(earlier.expires_at)}."
    if set(record.tags) - set(earlier.tags) or record.expires_at != earlier.expires_at:
        message += f" For other tags or another expiry, send it as replacing {earlier.id}."
    return message
