"""The tools that an agent sees. Each parses, calls the vault and returns the CLI's JSON."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from citevault.access import Scope as Right
from citevault.agent_work.permissions import SCOPES as WORK_SCOPES
from citevault.ask import references
from citevault.cases.inputs import CaseRequest, SourceText
from citevault.errors import NotFound
from citevault.index.search import Mode
from citevault.mcp import results, work
from citevault.mcp.caller import caller
from citevault.mcp.results import READ_CHARS, WAIT_SECONDS, Json
from citevault.memory import BRIEF_BUDGET
from citevault.pins.choices import Choice
from citevault.sources.find_quote import Quote
from citevault.sources.roots import DocType
from citevault.vault import CONTEXT_BUDGET, HISTORY_BUDGET, Vault
from citevault.wiki.folders import COMPILE_LIMIT
from citevault.wiki.proposals import ProposedClaim

Scope = Annotated[
    Literal["all", "self", "world"],
    Field(description="self: the user's own notes. world: outside documents."),
]
AutoApprove = Annotated[
    bool, Field(description="Ask to publish at once. Only the owner's policy can grant that.")
]

_JOB_ID = re.compile(r"job-[0-9a-f]{12}")
_CASE_ID = re.compile(r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")


def kb_brief(
    project: Annotated[str | None, Field(description="Its memories, and general ones.")] = None,
    budget: Annotated[int, Field(description="In tokens.")] = BRIEF_BUDGET,
) -> Json:
    """Call this first: the memories to work by, newest first, and an outline of the vault."""
    return asdict(caller.get().brief(project=project, budget=budget))


def kb_search(
    query: str,
    source: Scope = "all",
    top_k: int = 10,
    mode: Mode = "auto",
    path: Annotated[str | None, Field(description="Only this source or folder.")] = None,
    tags: Annotated[list[str] | None, Field(description="Only sources with all of these.")] = None,
    project: Annotated[str | None, Field(description="Only its memories.")] = None,
    as_of: Annotated[str | None, Field(description="Only memories live on this date.")] = None,
) -> Json:
    """Find passages and memories by plain words. A hit's `context` governs its quote."""
    return asdict(
        caller.get().search(
            query,
            scope=source,
            top_k=top_k,
            mode=mode,
            path=path,
            tags=tags or (),
            project=project,
            as_of=as_of,
        )
    )


def kb_read(
    source: Annotated[str, Field(description="A name, or a reference: a.md:3-5.")],
    lines: Annotated[str | None, Field(description='Such as "10-40" or "200-".')] = None,
    digest: Annotated[str | None, Field(description="A citation's, for that version.")] = None,
) -> Json:
    """Read a source's text. A long one comes in parts: go on after end_line."""
    read = partial(caller.get().read, digest=digest, max_chars=READ_CHARS)
    return asdict(references.opened(read, source, lines))


def kb_ask(
    question: str,
    session_id: Annotated[str | None, Field(description="Any name, for follow-ups.")] = None,
    context_budget: Annotated[int, Field(description="In tokens.")] = CONTEXT_BUDGET,
    history_budget: Annotated[int, Field(description="In tokens.")] = HISTORY_BUDGET,
    project: Annotated[str | None, Field(description="Skip other projects' memories.")] = None,
    write: work.Write = False,
    reviewer: work.SecondAgent = None,
) -> Json:
    """Answer with citations, from documents and live sources. Rely on `text`: `claims` also has
    refused ones. If not `answered`, doubt it, and read `nearest`."""
    ask = partial(
        Vault.ask,
        question=question,
        session_id=session_id,
        context_budget=context_budget,
        history_budget=history_budget,
        project=project,
    )
    vault = work.for_writing(caller.get(), "chat", write=write, reviewer=reviewer)
    return work.run(vault, lambda vault: asdict(ask(vault)))


def kb_remember(
    content: str,
    tags: list[str] | None = None,
    project: str | None = None,
    replaces: Annotated[
        str | None, Field(description="The id of a memory that it outdates.")
    ] = None,
    citations: list[Quote] | None = None,
    expires: Annotated[str | None, Field(description='A date, or such as "7d".')] = None,
    private: Annotated[bool, Field(description="Only you will recall it.")] = False,
) -> Json:
    """Propose one lasting fact, in words that stand alone. A person or the owner's policy
    commits it. A repeat changes nothing, so a retry is safe. Never send a secret."""
    remembered = caller.get().memory.remember(
        content,
        tags=tags or (),
        project=project,
        replaces=replaces,
        citations=citations or (),
        expires=expires,
        private=private,
    )
    return asdict(remembered)


def kb_verify(
    text: str,
    against: Annotated[str | None, Field(description="Only this source or folder.")] = None,
) -> Json:
    """Judge each claim as quoted, supported, unsupported, contradicted or unchecked."""
    return work.run(caller.get(), lambda vault: asdict(vault.verify(text, against=against)))


def kb_ingest(path: str, doc_type: DocType = "auto") -> Json:
    """Index or refresh a file or folder that lies below one that the owner added or allowed."""
    vault = caller.get()
    job = vault.jobs.ingest(path, doc_type=None if doc_type == "auto" else doc_type)
    return results.wait_for_job(vault, job)


def kb_propose(
    title: str,
    claims: list[ProposedClaim],
    namespace: Literal["self", "world", "synthesis"] = "self",
    aliases: list[str] | None = None,
    page_hash: Annotated[
        str | None, Field(description="Of the page that this replaces, from kb_status.")
    ] = None,
    auto_approve: AutoApprove = False,
) -> Json:
    """Submit a whole wiki page for review. Each claim is a sentence, with the sources' names
    and verbatim quotes that bear it out; `section` is the heading to put it under."""

    def propose(vault: Vault) -> Json:
        proposal = vault.wiki.propose(
            title,
            claims,
            namespace=namespace,
            aliases=aliases or (),
            page_hash=page_hash,
            auto_approve=auto_approve,
        )
        return asdict(proposal)

    return work.run(caller.get(), propose)


def kb_compile(
    scope: Scope = "all",
    auto_approve: AutoApprove = False,
    topic: Annotated[str | None, Field(description="Draft this one page.")] = None,
    limit: int = COMPILE_LIMIT,
    write: work.Write = False,
    reviewer: work.SecondAgent = None,
) -> Json:
    """Draft the wiki pages that are missing or stale, for a person to review."""
    vault = work.for_writing(caller.get(), "heavy", write=write, reviewer=reviewer)
    job = vault.jobs.compile(topic=topic, scope=scope, limit=limit, auto_approve=auto_approve)
    return work.follow_job(vault, job)


@dataclass(frozen=True)
class PinTo:
    line: int
    evidence: Annotated[list[str], Field(description="Such as src/a.py:7-9. Empty: none needed.")]
    words: Annotated[str, Field(description="Of the statement, if its line has several.")] = ""


def kb_pin(file: str, pins: list[PinTo] | None = None, from_line: int = 1) -> Json:
    """List the statements of a person's file that lack evidence or are out of date, with the
    `nearest` lines. Read those, then propose `pins`, so that `citevault check` watches them."""
    vault = caller.get()
    if not pins:
        return asdict(vault.pins.unsettled(file, from_line=from_line))
    return asdict(vault.pins.propose(file, *(Choice(**asdict(pin)) for pin in pins)))


def kb_audit(scope: Scope = "all") -> Json:
    """Find stale claims, contradictions and broken links in the published pages."""
    vault = caller.get()
    return work.follow_job(vault, vault.jobs.audit(scope=scope))


def kb_investigate(
    question: str,
    sources: Annotated[
        list[str | SourceText], Field(description='Paths, as "/app/a.py:10-60", or texts.')
    ],
    criteria: Annotated[dict[str, str] | None, Field(description="By id.")] = None,
    profile: Literal["standard", "strict"] = "standard",
    public: Annotated[bool, Field(description="Declare the material public.")] = False,
    id: Annotated[str | None, Field(description="A UUID, so that a retry is safe.")] = None,
    verifier: work.SecondAgent = None,
) -> Json:
    """Have one model answer from these sources alone, and another challenge it. Nothing is run.
    The verdict is of the answer, whether that is yes or no. With no model set, you get a `task`."""
    vault = work.standing_in(caller.get(), "heavy", verifier)
    request = CaseRequest(
        question=question,
        sources=sources,
        criteria=criteria or {},
        profile=profile,
        public=public,
        id=id,
    )
    return work.follow_case(vault, vault.cases.investigate(request, background=True).case)


def kb_status(
    id: Annotated[
        str | None,
        Field(description="A job's, case's or proposal's id, or a page's id, path or title."),
    ] = None,
) -> Json:
    """List what the vault holds, and why any file failed. With an id: your job or case (it waits
    ten seconds for the end), your proposal with its feedback, or a page with its hash."""
    vault = caller.get()
    if id is None:
        return results.with_problems_first(asdict(vault.status()), usual=("indexed",))
    if _JOB_ID.fullmatch(id):
        return results.job(vault.jobs.show(id, wait=WAIT_SECONDS))
    if _CASE_ID.fullmatch(id):
        return results.case(vault, id)
    with suppress(NotFound):
        return asdict(vault.review.show(id))
    return asdict(vault.wiki.page(id))


READ_ONLY = (kb_search, kb_read, kb_ask, kb_verify, kb_status, kb_brief)
# These are cheap and change nothing, so they take a `part`, which the server applies.
REPEATABLE = (kb_search, kb_read, kb_status, kb_brief)
# How to get what the size limit cuts from the other tools' results, if not by kb_status.
REMEDIES: dict[Callable[..., Json], str] = {
    kb_ask: "Open the references in `text` with kb_read, or ask a narrower question.",
    kb_verify: "Those claims may be false. Verify the rest, from the last claim's `line` on.",
    work.kb_work: "For the rest of a job, case or proposal, call kb_status with its id. For the"
    " rest of an answer, open its references with kb_read. Verify a long text in parts.",
}
# A tool is shown to those who have one of its scopes. The vault checks each call all the same.
SCOPES: dict[Callable[..., Json], set[Right]] = {
    **{tool: {"read"} for tool in READ_ONLY},
    kb_status: {"read", "propose", "ingest", "compile", "investigate"},
    kb_ingest: {"ingest"},
    kb_remember: {"propose"},
    kb_propose: {"propose"},
    kb_pin: {"propose"},
    kb_compile: {"compile"},
    kb_audit: {"compile"},
    kb_investigate: {"investigate"},
    work.kb_work: WORK_SCOPES,
}
