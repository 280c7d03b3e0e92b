"""Who is calling a tool."""

from contextvars import ContextVar

from citevault.vault import Vault

caller: ContextVar[Vault] = ContextVar("caller")
"""The vault, bound to this request's principal. The `mcp` command or the middleware sets it."""
