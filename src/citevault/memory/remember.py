"""From a proposal to its reply, by way of the owner's policy."""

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

_HOW = (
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


def remember(context: Context, record: Record, warnings: list[str], *, approve: bool) -> Remembered:
    """With `approve`, a reviewer lets it in as a policy would."""
    warnings += recall.refresh(context)
    entered = propose.enter(context, record, warnings)
    memory, item = entered.record, entered.item
    approver = context.principal.name if approve else "policy" * _is_trusted(context, memory)
    if approver and not item and memory.state == "proposed" and memory.author == record.author:
        with context.db.read() as tx:  # the first try may have ended between its two steps
            item = items.get(tx, memory.id)
    findings = item.findings if item else []
    message = f"It awaits `citevault review`, and is not searched until then. {_HOW}"
    if approver and item:
        decision = Approver(approver, automatic=True)
        approval = commit(
            context.db, {KIND: MemoryHandler(context)}, [item], decision, skipping=True
        )
        for done in approval.published:
            warnings += approval.warnings
            message = f"Approved by {approver}."
            return Remembered(done.id, "committed", message, [*done.supersedes], findings, warnings)
        message = " ".join(["It awaits `citevault review`.", *approval.refused[0].reasons])
    if not entered.item:
        return Remembered(memory.id, "duplicate", _repeat(record, memory), [], [], warnings)
    return Remembered(memory.id, "proposed", message, [], findings, warnings + files.flush(context))


def _is_trusted(context: Context, memory: Record) -> bool:
    policy = context.settings.memory
    projects = set(map(project_key, policy.auto_approve_projects)) - {""}
    return memory.author in policy.auto_approve_principals or memory.project_key in projects


def _repeat(record: Record, earlier: Record) -> str:
    waits = ", and awaits review" if earlier.state == "proposed" else ""
    message = f"Memory {earlier.id} says so already{waits}. Nothing changed."
    if record.replaces and record.replaces not in (earlier.id, earlier.replaces):
        return f"{message} Memory {record.replaces} was not replaced."
    if earlier.expires_at:
        message += f" It expires at {timestamp(earlier.expires_at)}."
    if set(record.tags) - set(earlier.tags) or record.expires_at != earlier.expires_at:
        message += f" For other tags or another expiry, send it as replacing {earlier.id}."
    return message
