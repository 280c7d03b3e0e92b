"""What every feature works with."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from citevault.access import Principal
from citevault.encoders import Encoders
from citevault.settings import Settings
from citevault.store import Database

if TYPE_CHECKING:
    from citevault.llm.roles import Models


@dataclass(frozen=True)
class Context:
    db: Database
    settings: Settings
    encoders: Encoders
    principal: Principal
    models: Callable[[], Models]
    """A function, since most commands need no model and should not load the clients."""
