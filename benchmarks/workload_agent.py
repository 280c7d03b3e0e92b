"""An agent that opens a case over MCP, and answers both of its tasks.

It writes the protocol's lines itself, since the official client does not let its server be killed.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import casework

GREETING = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "workload", "version": "1"},
}
CASE = {"question": casework.QUESTION, "sources": [{"name": "dome.py", "text": casework.CODE}]}
OUTPUTS = {"constructor": casework.candidate(), "verifier": casework.verdict()}


def work_on_a_case(server: subprocess.Popen) -> Iterator[dict]:
    """Yield the tools' replies until the case or the server ends, each with the `output` sent."""
    with suppress(BrokenPipeError, EOFError):
        greeted = _request(server, "initialize", GREETING)
        if greeted.get("isError"):  # as when it cannot open the vault
            yield {"error": greeted["content"]}
            return
        _send(server, method="notifications/initialized")
        reply = _call(server, "kb_investigate", CASE)
        yield reply
        while "work" in reply and "result" not in reply:
            if task := reply["task"]:
                arguments = {"id": task["id"], "output": OUTPUTS[task["role"]]}
            else:
                arguments = {"id": reply["work"]}
            reply = _call(server, "kb_work", arguments) | arguments
            yield reply


def _call(server: subprocess.Popen, tool: str, arguments: dict) -> dict:
    result = _request(server, "tools/call", {"name": tool, "arguments": arguments})
    return {"error": result["content"]} if result.get("isError") else result["structuredContent"]


def _request(server: subprocess.Popen, method: str, parameters: dict) -> dict:
    _send(server, id=1, method=method, params=parameters)
    while (line := server.stdout.readline()).endswith(b"\n"):
        message = json.loads(line)
        if "error" in message:
            return {"isError": True, "content": message["error"]}
        if "result" in message:
            return message["result"]
    raise EOFError


def _send(server: subprocess.Popen, **message) -> None:
    server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
