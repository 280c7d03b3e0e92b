"""Who is acting, and what they may do. The core checks this, so every interface behaves alike.

Start in `principal.py`. `tokens.py` and `sign_ins.py` find the principal of an HTTP request.
"""

from citevault.access.principal import CARETAKER, OWNER, SCOPES, Principal, Scope, agent

__all__ = ["CARETAKER", "OWNER", "SCOPES", "Principal", "Scope", "agent"]
