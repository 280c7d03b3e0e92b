"""What every part of the wiki works with."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from citevault.access import Principal
from citevault.encoders import Encoders
from citevault.settings import Settings
from citevault.store import Database

if TYPE_CHECKING:
    from citevault.llm.models import Models

NAMESPACES = ("self", "world", "synthesis")
FOLDERS = tuple(f"wiki/{namespace}" for namespace in NAMESPACES)
DRAFTS = "wiki/.drafts"
PAGE_BYTES = 1_000_000
COMPILE_LIMIT = 30


@dataclass(frozen=True)
class Context:
    db: Database
    settings: Settings
    encoders: Encoders
    principal: Principal
    models: Callable[[], Models]
    """A function, since most commands need no model and should not load the clients."""
