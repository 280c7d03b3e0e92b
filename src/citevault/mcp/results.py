"""Wait for jobs and cases, and arrange their results for an agent."""

from dataclasses import asdict

from mcp.server.mcpserver.exceptions import ToolError

from citevault.jobs.views import Receipt
from citevault.mcp.size_limit import Json as Json
from citevault.vault import Vault

# With its line breaks and quotation marks escaped, this much text fits a result's size limit.
READ_CHARS = 28_000
# An agent cannot sleep between two looks at a job, so each look waits.
WAIT_SECONDS = 10
_BRIEF = {
    "case",
    "status",
    "question",
    "conclusion",
    "disposition",
    "noncompletion",
    "can_continue",
    "holds_slot",
    "candidate",
    "verdict",
    "warnings",
}


def wait_for_job(vault: Vault, receipt: Receipt) -> Json:
    """Wait briefly for a new job. Return its result if it ends, and otherwise how to follow it."""
    receipt = vault.jobs.show(receipt.id, wait=WAIT_SECONDS)
    if receipt.error and not receipt.result:
        raise ToolError(f"{receipt.error.code}: {receipt.error.message} Job: {receipt.id}.")
    fields = job(receipt)
    result = fields["result"]
    if not result:
        result = {"warnings": [f"It goes on. Follow it with kb_status({receipt.id!r})."]}
    return {"job": receipt.id, "state": receipt.state, "error": fields["error"], **result}


def case(vault: Vault, case_id: str, wait: float = WAIT_SECONDS) -> Json:
    """Wait briefly for a case, and return it without its sources' texts or raw model replies."""
    fields = asdict(vault.cases.show(case_id, wait=wait))
    if fields["request"]:
        for source in fields["request"]["sources"]:
            del source["text"]
    for call in fields["calls"]:
        del call["response"]
    return fields


def case_in_brief(vault: Vault, case_id: str) -> Json:
    """Return a case for an agent that plays a role in it, without its request and bookkeeping."""
    fields = case(vault, case_id, wait=0)
    brief = {name: value for name, value in fields.items() if name in _BRIEF}
    brief["bindings"] = {
        role: {"model": binding["model"]} for role, binding in fields["bindings"].items()
    }
    brief["advice"] = [each for each in fields["advice"] if each["support"] != "unchecked"]
    return brief


def job(receipt: Receipt) -> Json:
    """Return a job's receipt."""
    fields = asdict(receipt)
    if receipt.kind == "ingest" and receipt.result:
        fields["result"] = with_problems_first(receipt.result, usual=("unchanged", "added"))
    return fields


def with_problems_first(result: Json, usual: tuple[str, ...]) -> Json:
    """Move skipped files, then those with a `usual` status, to the end, which may be cut off."""
    files = sorted(
        result["files"], key=lambda file: (file["status"] in usual, file["status"] == "skipped")
    )
    return result | {"files": files}
