"""Results go into an agent's context, so the long ones are bounded, and say so."""

from dataclasses import asdict
from typing import Any

from mcp.server.mcpserver.exceptions import ToolError

from citevault.jobs.views import Receipt
from citevault.vault import Vault

Json = dict[str, Any]
READ_CHARS = 40_000
LISTED = 100
# An agent cannot sleep between two looks at a job, so each look waits.
WAIT_SECONDS = 10


def begun(vault: Vault, receipt: Receipt) -> Json:
    """Short work comes back done. Long work goes on under its id."""
    receipt = vault.jobs.show(receipt.id, wait=WAIT_SECONDS)
    if receipt.error and not receipt.result:
        raise ToolError(f"{receipt.error.code}: {receipt.error.message} Job: {receipt.id}.")
    shown = job(receipt)
    result = shown["result"] or {
        "warnings": [f"It goes on. Follow it with kb_status({receipt.id!r})."]
    }
    return {"job": receipt.id, "state": receipt.state, "error": shown["error"], **result}


def case(vault: Vault, case_id: str) -> Json:
    """Without the texts, which the agent gave, and the responses that were not adopted."""
    shown = asdict(vault.cases.show(case_id, wait=WAIT_SECONDS))
    for source in shown["request"]["sources"] if shown["request"] else ():
        del source["text"]
    for call in shown["calls"]:
        del call["response"]
    return shown


def job(receipt: Receipt) -> Json:
    shown = asdict(receipt)
    if receipt.kind == "ingest" and receipt.result:
        shown["result"] = bounded(receipt.result, usual=("unchanged", "added"))
    if len(receipt.outputs) > LISTED:
        shown["warnings"].append(f"Only {LISTED} of {len(receipt.outputs)} outputs are listed.")
    return shown | {"outputs": shown["outputs"][:LISTED]}


def bounded(result: Json, usual: tuple[str, ...]) -> Json:
    """Of a long list of files, those that need attention are kept first."""
    files = result["files"]
    if len(files) > LISTED:
        files = sorted(
            files, key=lambda file: (file["status"] in usual, file["status"] == "skipped")
        )
        note = f"Only {LISTED} of {len(files)} files are listed, those with problems first."
        result |= {"files": files[:LISTED], "warnings": [*result.get("warnings", []), note]}
    return result
