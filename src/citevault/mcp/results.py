"""Shorten results for an agent's context, and say what was left out."""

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


def job(receipt: Receipt) -> Json:
    """Return a job's receipt, with its long lists cut short."""
    fields = asdict(receipt)
    if receipt.kind == "ingest" and receipt.result:
        fields["result"] = with_fewer_files(receipt.result, usual=("unchanged", "added"))
    if len(receipt.outputs) > LISTED:
        fields["warnings"].append(f"Only {LISTED} of {len(receipt.outputs)} outputs are listed.")
    return fields | {"outputs": fields["outputs"][:LISTED]}


def with_fewer_files(result: Json, usual: tuple[str, ...]) -> Json:
    """Cut a long list of files, dropping those with a `usual` status first, then skipped ones."""
    files = result["files"]
    if len(files) > LISTED:
        files = sorted(
            files, key=lambda file: (file["status"] in usual, file["status"] == "skipped")
        )
        note = f"Only {LISTED} of {len(files)} files are listed, those with problems first."
        result |= {"files": files[:LISTED], "warnings": [*result.get("warnings", []), note]}
    return result
