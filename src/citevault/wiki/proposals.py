"""Check a page that an agent or a person proposes, and submit it for review."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from citevault.checker import check_generated
from citevault.context import Context
from citevault.errors import Conflict, Forbidden, InvalidInput, validate_text
from citevault.evidence.context import not_repeated, with_context
from citevault.evidence.findings import Finding
from citevault.evidence.locating import Located, locate
from citevault.evidence.secrets import without_credentials
from citevault.evidence.secrets.typed import masked, masked_title
from citevault.evidence.source import Claim, ClaimKind
from citevault.index import passages
from citevault.review.handler import Published
from citevault.sources import find_quote
from citevault.sources.find_quote import QUOTE_CHARS, Quote
from citevault.sources.track_citations import CitationTracker
from citevault.store import Transaction, versions
from citevault.wiki import drafts, files, make_draft, pages, policy, review_handler, staleness
from citevault.wiki.folders import NAMESPACES
from citevault.wiki.text import names
from citevault.wiki.text.outline import Block, Heading

MOST_CLAIMS = 200
MOST_ALIASES = 20
MOST_PENDING = 1000
PARAGRAPH_CLAIMS = 4


@dataclass(frozen=True)
class ProposedClaim:
    text: str
    evidence: list[Quote]
    section: str | None = None
    kind: ClaimKind = "observation"


@dataclass(frozen=True)
class Proposal:
    id: str
    title: str
    state: Literal["pending", "approved"]
    claims: list[Claim]
    findings: list[Finding]
    published: Published | None
    warnings: list[str]


def propose(
    context: Context,
    title: str,
    claims: Sequence[ProposedClaim],
    *,
    namespace: str,
    aliases: Sequence[str],
    presented_hash: str | None,
    auto_approve: bool,
) -> Proposal:
    """Find each claim's quotes, judge the claim against them, and submit the page.

    A quote that cannot be found refuses the whole proposal. A claim that does not hold is a
    finding.
    """
    if namespace not in NAMESPACES:
        raise InvalidInput(f"There is no namespace {namespace!r}.", "Use self, world or synthesis.")
    if not 1 <= len(claims) <= MOST_CLAIMS or len(aliases) > MOST_ALIASES:
        limits = f"Give 1 to {MOST_CLAIMS} claims, and at most {MOST_ALIASES} aliases."
        raise InvalidInput(f"It has {len(claims)} claims and {len(aliases)} aliases.", limits)
    warnings = files.refresh(context)
    title = names.masked(title, "the title", warnings)
    aliases = [names.masked(alias, "an alias", warnings) for alias in aliases]
    claims = [_masked_claim(number, claim, warnings) for number, claim in enumerate(claims, 1)]
    staleness.refresh(context)
    located = [_located(context, number, claim) for number, claim in enumerate(claims, 1)]
    parts: list[Heading | Block] = []
    section = None
    for claim, places in zip(claims, located, strict=True):
        judged = check_generated.judge_quoted(
            context.encoders, claim.text, claim.kind, places, warnings
        )
        checked = with_governing(judged.claim, places, beside=f"{title}\n{claim.section or ''}")
        if claim.section and claim.section != section:
            section = claim.section
            parts.append(Heading(names.validate(section)))
        last = parts[-1] if parts else None
        if isinstance(last, Block) and len(last.claims) < PARAGRAPH_CLAIMS:
            parts[-1] = Block([*last.claims, checked])
        else:
            parts.append(Block([checked]))
    provenance = {"origin": "proposal", "authored": True, "presented_hash": presented_hash}
    writing = make_draft.Writing(title=title, outline=parts, provenance=provenance, aliases=aliases)
    return submit(context, namespace, writing, warnings, auto_approve=auto_approve)


def submit(
    context: Context,
    namespace: str,
    writing: make_draft.Writing,
    warnings: list[str],
    *,
    auto_approve: bool = False,
) -> Proposal:
    """Put a writing into the inbox as a draft, and publish it if the policy allows."""
    principal = context.principal
    provenance = writing.provenance | {"author": principal.name, "by_person": principal.person}
    waiting = review_handler.pending(context)
    if sum(item.author == principal.name for item in waiting) >= MOST_PENDING:
        raise Conflict(f"{MOST_PENDING:,} of your drafts await review.", "Wait for a reviewer.")
    with context.db.read() as tx:
        page = pages.titled(tx, namespace, writing.title)
        _validate_target(page, provenance)
        subject = pages.subject_of(namespace, writing.title, page)
        # Only its own author's drafts give way to a proposal.
        earlier = [
            item
            for item in waiting
            if item.subject == subject
            and drafts.Draft.of(item).provenance["author"] == principal.name
            and drafts.Draft.of(item).provenance["origin"] != "compile"
        ]
        writing = replace(writing, provenance=provenance)
        coming = [item.title for item in waiting]
        draft, findings = make_draft.compose(
            tx, writing, namespace=namespace, page=page, earlier=earlier, coming=coming
        )
        _require_shared(tx, draft)
    item = drafts.add(context, draft, findings, earlier, warnings)
    approval = policy.apply(
        context, review_handler.PageHandler(context), [item], asked=auto_approve
    )
    warnings += [*approval.warnings, *files.flush(context)]
    warnings += [f"Not approved: {why}" for refusal in approval.refused for why in refusal.reasons]
    published = next(iter(approval.published), None)
    return Proposal(
        id=item.id,
        title=item.title,
        state="approved" if published else "pending",
        claims=draft.content.claims,
        findings=item.findings,
        published=published,
        warnings=list(dict.fromkeys(warnings)),
    )


def with_governing(claim: Claim, places: Sequence[Located], *, beside: str) -> Claim:
    """Put its context before a claim that only repeats an item or a row, which is half a thought.

    `beside` is what the page says around it. An author's own sentences are left as they are.
    """
    for statement in (statement for place in places for statement in place.statements):
        if statement.kind in ("item", "row") and claim.text.strip(".") == statement.text.strip("."):
            return with_context(claim, not_repeated(statement.context, f"{beside}\n{claim.text}"))
    return claim


def _masked_claim(number: int, claim: ProposedClaim, warnings: list[str]) -> ProposedClaim:
    what = f"claim {number}"
    validate_text(claim.text, f"text of {what}", QUOTE_CHARS)
    return replace(
        claim,
        text=masked(claim.text, what, warnings),
        section=claim.section and masked_title(claim.section, what, warnings),
    )


def _validate_target(page: pages.Page | None, provenance: dict[str, Any]) -> None:
    presented = provenance.get("presented_hash")
    if presented and presented != drafts.hash_of(page):
        raise Conflict("The page does not have that hash.", "Read it again, and check the title.")
    for objection in policy.guard_objections(page, provenance, automatic=False):
        raise Forbidden(objection, "The page's status gives its guard and hash.")


def _require_shared(tx: Transaction, draft: drafts.Draft) -> None:
    """Refuse a citation of a source that not everyone can read, since everyone reads a page."""
    for name, digest in {(cited.source, cited.digest) for cited in draft.content.cited.values()}:
        source = versions.source_of(tx, name, digest)
        if source and source["visibility"] != "shared":
            raise Forbidden(f"{name} is not shared, so a page cannot cite it.")


def _located(context: Context, number: int, claim: ProposedClaim) -> list[Located]:
    if not 1 <= len(claim.evidence) <= check_generated.MOST_QUOTES:
        hint = f"Give each claim 1 to {check_generated.MOST_QUOTES} quotes."
        raise InvalidInput(f"Claim {number} has {len(claim.evidence)} quotes.", hint)
    found = []
    for given in claim.evidence:
        what = f"quote of claim {number}"
        validate_text(given.quote, what, QUOTE_CHARS)
        # An author may have read the file itself, where the source has a marker.
        place = find_quote.find(
            context, replace(given, quote=without_credentials(given.quote)), what
        )
        with context.db.read() as tx:
            places = _through_pages(tx, place)
        if not places:
            raise find_quote.missing(what, place.citation.source)
        found += places
    return found


def _through_pages(tx: Transaction, place: Located) -> list[Located]:
    """Replace a quote of a page by the lines that it cites, so that it turns stale with them."""
    if place.statements[0].evidence.kind != "page":
        return [place]
    [page] = pages.where(tx, "live AND path = ?", place.citation.source)
    quoted = " ".join(statement.text for statement in place.statements)
    tracker = CitationTracker(tx)
    citations = []
    for claim in pages.revision(tx, page).content.claims:
        if claim.text in quoted or quoted in claim.text:
            current = staleness.current(tracker, claim)
            if current and current.holds:
                citations += current.citations
    return [
        located
        for cited in citations
        for evidence in passages.holding(tx, cited)
        if (located := locate(evidence, cited.quote))
    ]
