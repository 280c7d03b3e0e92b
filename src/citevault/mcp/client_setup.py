"""Write the settings with which each MCP client starts the server."""

import json
import os
import re
import sys
from dataclasses import dataclass
from typing import Any

from citevault.settings import Settings
from citevault.settings.loading import DATABASE_VARIABLE
from citevault.settings.variables import named_variables

# No setting names these, but if they are set here, the server needs them too.
_ALSO_NEEDED = (
    DATABASE_VARIABLE,
    "CITEVAULT_MODELS",
    "HTTPS_PROXY",
    "https_proxy",
    "NO_PROXY",
    "no_proxy",
    "SSL_CERT_FILE",
)
_USUAL_NAME = re.compile(r"[A-Z_][A-Z0-9_]*")


@dataclass(frozen=True)
class _Client:
    file: str
    reference: str | None
    """How its file refers to the variable NAME. None if it cannot."""
    table: str = "mcpServers"


CLIENTS = {
    "claude-code": _Client(file=".mcp.json", reference="${NAME:-}"),
    "claude-desktop": _Client(file="claude_desktop_config.json", reference=None),
    "codex": _Client(file="~/.codex/config.toml", reference="NAME", table="mcp_servers"),
    "cursor": _Client(file=".cursor/mcp.json", reference="${env:NAME}"),
    "gemini": _Client(file=".gemini/settings.json", reference="${NAME}"),
    "vscode": _Client(file=".vscode/mcp.json", reference="${env:NAME}", table="servers"),
}


@dataclass(frozen=True)
class Snippet:
    text: str
    file: str
    """Where it goes."""
    variables: list[str]
    warnings: list[str]


def snippet(client_name: str, settings: Settings, options: list[str]) -> Snippet:
    """Write a client's entry for this vault. `options` are more arguments of `citevault mcp`.

    Clients hand a server few of their environment variables, so the entry names those it needs.
    """
    client = CLIENTS[client_name]
    variables = _variables(settings)
    # A client's PATH is seldom the shell's, so the program is named in full.
    server: dict[str, Any] = {
        "command": sys.executable,
        "args": ["-P", "-m", "citevault", "mcp", "--vault", str(settings.vault), *options],
    }
    warnings = []
    if client.file.endswith(".toml"):
        if variables:
            server["env_vars"] = variables
        # A string or a list of them is written alike in JSON and in TOML.
        rows = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in server.items()]
        text = "\n".join([f"[{client.table}.citevault]", *rows])
    else:
        if variables:
            reference = client.reference or ""
            server["env"] = {name: reference.replace("NAME", name) for name in variables}
        if variables and not client.reference:
            warnings.append(
                f"This client cannot pass variables on. Fill in {', '.join(variables)}."
            )
        entry = {client.table: {"citevault": {"type": "stdio", **server}}}
        text = json.dumps(entry, indent=2, ensure_ascii=False)
    return Snippet(text=text, file=client.file, variables=variables, warnings=warnings)


def _variables(settings: Settings) -> list[str]:
    # What is neither set nor looks like a name may be a key that was pasted in the name's place.
    named = [
        name
        for name in named_variables(settings)
        if name in os.environ or _USUAL_NAME.fullmatch(name)
    ]
    return sorted({*named, *(name for name in _ALSO_NEEDED if os.environ.get(name))})
