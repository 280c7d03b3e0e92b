"""What pins change in an answer: a statement may be out of date, or have a source after all."""

from dataclasses import replace

from citevault.ask.composition import Composition
from citevault.context import Context
from citevault.evidence.source import BY_HAND, Claim
from citevault.sources.skips import has_lock


def with_present_sources(context: Context, composed: Composition) -> Composition:
    """Move each outdated statement from the claims to the notices, and lead with its source."""
    if not has_lock(context.settings.vault):
        return composed
    from citevault.pins.outdated import OutdatedStatements

    outdated = OutdatedStatements(context, [c for each in composed.claims for c in each.citations])
    stale, kept = [], []
    for claim in composed.claims:
        found = [each for cited in claim.citations for each in outdated.within(cited)]
        stale += found
        if not found:
            kept.append(claim)
    composed = replace(composed, warnings=[*composed.warnings, *outdated.warnings])
    if not stale:
        return composed
    sources = list(dict.fromkeys(each.now for each in stale if each.now))
    leading = [Claim(text=now.quote.strip(), citations=[now], support="quoted") for now in sources]
    others = [claim for claim in kept if not any(cited in sources for cited in claim.citations)]
    return replace(
        composed,
        claims=[*leading, *others],
        notices=[*dict.fromkeys(each.notice for each in stale), *composed.notices],
        complete=False,
        yes_or_no=None,
    )


def with_pinned_sources(context: Context, claims: list[Claim]) -> list[Claim]:
    """Cite the evidence of what a person wrote into a page and pinned."""
    pages = {claim.citations[0].source for claim in claims if claim.reason == BY_HAND}
    if not pages or not has_lock(context.settings.vault):
        return claims
    from citevault.pins.as_claims import PinnedClaims

    pinned = PinnedClaims(context, pages)

    def with_pin(claim: Claim) -> Claim:
        if claim.reason != BY_HAND:
            return claim
        return pinned.holding(claim.citations[0].source, claim.text) or claim

    return list(map(with_pin, claims))
