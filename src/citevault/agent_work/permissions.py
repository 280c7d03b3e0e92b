"""Decide who may take a task. Taking one shows all of its evidence, and puts words in a record."""

from citevault.access import Principal
from citevault.access.principal import Scope
from citevault.cases import records
from citevault.llm import tasks
from citevault.sources.visibility import Hidden
from citevault.store import Row, Transaction

# The scopes of the tools that can make a task.
SCOPES: set[Scope] = {"read", "propose", "compile", "investigate"}


def may_take(tx: Transaction, principal: Principal, task: Row) -> bool:
    if task["taker"] not in (None, principal.name) or not _is_meant_for(principal, task):
        return False
    if Hidden(tx, principal.visibilities).call(task["call_id"]):
        return False
    case_id = tx.value("SELECT case_id FROM case_calls WHERE call_id = ?", task["call_id"])
    if case_id:
        return _may_read_case(tx, principal, task, case_id)
    return _has_scopes(principal, task) and _may_read_sources(tx, principal, task)


def is_own_work(name: str, task: Row) -> bool:
    """Whether the task is to judge what the agent of that name wrote."""
    return bool(task["author"] == tasks.model_name(name))


def _is_meant_for(principal: Principal, task: Row) -> bool:
    addressee = task["addressee"]
    if addressee in (None, principal.name):
        return True
    if not is_own_work(addressee, task):
        return False
    # Anyone else makes the verdict independent. But a question is its asker's own business, except
    # to an operator, who sees everyone's calls anyway.
    return principal.operator or not _is_for_a_question(task)


def _is_for_a_question(task: Row) -> bool:
    return bool(task["priority"] == "chat" and task["purpose"] != "verifier")


def _may_read_case(tx: Transaction, principal: Principal, task: Row, case_id: str) -> bool:
    """Besides those who see the case: the agent that was named, or anyone if it is public."""
    record = records.get(tx, case_id)
    if not record or "investigate" not in principal.scopes:
        return False
    if record.is_seen_by(principal):
        return True
    if record.row["restricted"]:
        return False
    return task["addressee"] == principal.name or records.request(tx, record).public


def _has_scopes(principal: Principal, task: Row) -> bool:
    """To write or review a page for someone else takes the right to compile one."""
    if principal.name == task["principal"]:
        return True
    needed = {"read"} if _is_for_a_question(task) else {"read", "compile"}
    return needed <= principal.scopes


def _may_read_sources(tx: Transaction, principal: Principal, task: Row) -> bool:
    shown = tx.rows(
        "SELECT s.visibility FROM call_sources c LEFT JOIN source_names n ON n.name = c.source"
        " LEFT JOIN sources s ON s.id = n.source_id WHERE call_id = ?",
        task["call_id"],
    )
    is_caller = principal.name == task["principal"]
    if not shown:  # such as the list of the live readers' operations
        return is_caller or principal.operator
    return all(
        # A conversation has no source until its first turn is recorded.
        is_caller if visibility is None else visibility in principal.visibilities
        for (visibility,) in shown
    )
