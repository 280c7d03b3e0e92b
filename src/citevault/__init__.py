"""A local-first knowledge vault in which every statement cites the lines that it rests on.

Only the names in `__all__` are public.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from citevault.access.tokens import Tokens
    from citevault.ask.answer import Answer
    from citevault.ask.api import Operations, ReadResult
    from citevault.ask.operation import Observed, Operation, ReadFailed, Request
    from citevault.backups import Backup, Restored
    from citevault.cases.forms import (
        Annotation,
        Assessment,
        CaseRequest,
        Decision,
        SourceText,
        Successor,
    )
    from citevault.cases.views import Case
    from citevault.checker.verify import Verification
    from citevault.conversations.api import Conversations
    from citevault.copying import Migrated
    from citevault.doctor import Diagnosis
    from citevault.errors import CitevaultError
    from citevault.evidence.source import Citation, Claim
    from citevault.index.hits import Hit, Search
    from citevault.investigating import Cases
    from citevault.jobs.api import Jobs
    from citevault.jobs.receipts import Receipt
    from citevault.keeping import Keeper
    from citevault.llm.log import CallRecord, Log
    from citevault.llm.models import ModelList
    from citevault.memory.api import Memories
    from citevault.memory.remembering import Remembered
    from citevault.memory.views import Memory
    from citevault.packs import verify_pack
    from citevault.review.findings import Finding
    from citevault.review.inbox import Approval, Inbox, ItemView
    from citevault.settings.parameters import Parameter
    from citevault.sources.formats.seam import Document, Extraction
    from citevault.sources.quoting import Quote
    from citevault.sources.reading import Reading
    from citevault.sources.removal import Removal
    from citevault.sources.status import Status
    from citevault.sources.update import Sync
    from citevault.store.acts import Activity
    from citevault.vault import Vault
    from citevault.wiki.api import Wiki
    from citevault.wiki.audit.published import Audit
    from citevault.wiki.compile.report import Compilation
    from citevault.wiki.proposals import Proposal, ProposedClaim
    from citevault.wiki.views import Check, PageView

__all__ = [
    "Activity",
    "Annotation",
    "Answer",
    "Approval",
    "Assessment",
    "Audit",
    "Backup",
    "CallRecord",
    "Case",
    "CaseRequest",
    "Cases",
    "Check",
    "Citation",
    "CitevaultError",
    "Claim",
    "Compilation",
    "Conversations",
    "Decision",
    "Diagnosis",
    "Document",
    "Extraction",
    "Finding",
    "Hit",
    "Inbox",
    "ItemView",
    "Jobs",
    "Keeper",
    "Log",
    "Memories",
    "Memory",
    "Migrated",
    "ModelList",
    "Observed",
    "Operation",
    "Operations",
    "PageView",
    "Parameter",
    "Proposal",
    "ProposedClaim",
    "Quote",
    "ReadFailed",
    "ReadResult",
    "Reading",
    "Receipt",
    "Remembered",
    "Removal",
    "Request",
    "Restored",
    "Search",
    "SourceText",
    "Status",
    "Successor",
    "Sync",
    "Tokens",
    "Vault",
    "Verification",
    "Wiki",
    "verify_pack",
]

# Each name is imported when first used, so that a command pays only for its own parts.
_HOMES = {
    "Activity": "store.acts",
    "Annotation": "cases.forms",
    "Answer": "ask.answer",
    "Approval": "review.inbox",
    "Assessment": "cases.forms",
    "Audit": "wiki.audit.published",
    "Backup": "backups",
    "CallRecord": "llm.log",
    "Case": "cases.views",
    "CaseRequest": "cases.forms",
    "Cases": "investigating",
    "Check": "wiki.views",
    "Citation": "evidence.source",
    "CitevaultError": "errors",
    "Claim": "evidence.source",
    "Compilation": "wiki.compile.report",
    "Conversations": "conversations.api",
    "Decision": "cases.forms",
    "Diagnosis": "doctor",
    "Document": "sources.formats.seam",
    "Extraction": "sources.formats.seam",
    "Finding": "review.findings",
    "Hit": "index.hits",
    "Inbox": "review.inbox",
    "ItemView": "review.inbox",
    "Jobs": "jobs.api",
    "Keeper": "keeping",
    "Log": "llm.log",
    "Memories": "memory.api",
    "Memory": "memory.views",
    "Migrated": "copying",
    "ModelList": "llm.models",
    "Observed": "ask.operation",
    "Operation": "ask.operation",
    "Operations": "ask.api",
    "PageView": "wiki.views",
    "Parameter": "settings.parameters",
    "Proposal": "wiki.proposals",
    "ProposedClaim": "wiki.proposals",
    "Quote": "sources.quoting",
    "ReadFailed": "ask.operation",
    "ReadResult": "ask.api",
    "Reading": "sources.reading",
    "Receipt": "jobs.receipts",
    "Remembered": "memory.remembering",
    "Removal": "sources.removal",
    "Request": "ask.operation",
    "Restored": "backups",
    "Search": "index.hits",
    "SourceText": "cases.forms",
    "Status": "sources.status",
    "Successor": "cases.forms",
    "Sync": "sources.update",
    "Tokens": "access.tokens",
    "Vault": "vault",
    "Verification": "checker.verify",
    "Wiki": "wiki.api",
    "verify_pack": "packs",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'citevault' has no attribute {name!r}")
        return getattr(import_module(f"citevault.{_HOMES[name]}"), name)
