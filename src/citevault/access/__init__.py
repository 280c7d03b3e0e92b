"""Who is acting, and what they may do. The core checks this, so every door behaves alike."""

from citevault.access.principal import CARETAKER, OWNER, SCOPES, Principal, Scope, agent

__all__ = ["CARETAKER", "OWNER", "SCOPES", "Principal", "Scope", "agent"]
