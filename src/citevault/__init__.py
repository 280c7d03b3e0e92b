"""A local-first knowledge vault in which every statement cites the lines that it rests on.

Only the names in `__all__` are public.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from citevault.ask.answer import Answer
    from citevault.checker.verify import Verification
    from citevault.errors import CitevaultError
    from citevault.evidence.source import Citation, Claim
    from citevault.index.hits import Hit, Search
    from citevault.llm.log import CallRecord, Log
    from citevault.llm.models import ModelList
    from citevault.sources.formats.seam import Document, Extraction
    from citevault.sources.reading import Reading
    from citevault.sources.removal import Removal
    from citevault.sources.status import Status
    from citevault.sources.update import Sync
    from citevault.vault import Vault

__all__ = [
    "Answer",
    "CallRecord",
    "Citation",
    "CitevaultError",
    "Claim",
    "Document",
    "Extraction",
    "Hit",
    "Log",
    "ModelList",
    "Reading",
    "Removal",
    "Search",
    "Status",
    "Sync",
    "Vault",
    "Verification",
]

# Each name is imported when first used, so that a command pays only for its own parts.
_HOMES = {
    "Answer": "ask.answer",
    "CallRecord": "llm.log",
    "Citation": "evidence.source",
    "CitevaultError": "errors",
    "Claim": "evidence.source",
    "Document": "sources.formats.seam",
    "Extraction": "sources.formats.seam",
    "Hit": "index.hits",
    "Log": "llm.log",
    "ModelList": "llm.models",
    "Reading": "sources.reading",
    "Removal": "sources.removal",
    "Search": "index.hits",
    "Status": "sources.status",
    "Sync": "sources.update",
    "Vault": "vault",
    "Verification": "checker.verify",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'citevault' has no attribute {name!r}")
        return getattr(import_module(f"citevault.{_HOMES[name]}"), name)
