"""The stage that opens every citation in the retained text, and withholds a claim if one fails."""

from dataclasses import replace

from citevault.ask.composition import Composition
from citevault.ask.material import Material
from citevault.ask.pinned import with_pinned_sources, with_present_sources
from citevault.context import Context
from citevault.errors import InvalidCitation
from citevault.evidence.source import BY_HAND, Claim
from citevault.store import versions


def check(context: Context, composed: Composition, material: Material) -> Composition:
    """Keep the claims whose citations resolve. The versions that they cite are kept for good."""
    db = context.db
    composed = with_present_sources(context, composed)
    claims = []
    warnings = list(composed.warnings)
    with db.read() as tx:
        for claim in composed.claims:
            try:
                for citation in claim.citations:
                    versions.resolve(tx, citation)
            except InvalidCitation as error:
                warnings.append(f"A quote was withheld. {error}")
            else:
                claims.append(claim)
    warnings += versions.record_citations(db, "answer", claims)
    pages = {passage.source for passage in material.passages() if passage.kind == "page"}
    is_whole = len(claims) == len(composed.claims)
    claims = with_pinned_sources(context, [_mark_if_hand_written(each, pages) for each in claims])
    if is_whole and not any(claim.reason == BY_HAND for claim in claims):
        return replace(composed, claims=claims, warnings=warnings)
    return replace(composed, claims=claims, complete=False, warnings=warnings, yes_or_no=None)


def _mark_if_hand_written(claim: Claim, pages: set[str]) -> Claim:
    """A page is evidence only for what a person wrote into it, which rests on no source."""
    if claim.holds and any(citation.source in pages for citation in claim.citations):
        return replace(claim, support="unchecked", reason=BY_HAND, judged_by=None)
    return claim
