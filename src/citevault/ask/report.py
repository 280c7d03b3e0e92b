"""An answer as text, for every door alike."""

from collections.abc import Sequence

from citevault.evidence.source import BY_HAND, Claim


def shown(claims: Sequence[Claim]) -> list[Claim]:
    """What a person wrote into a page is passed on, with a label."""
    return [claim for claim in claims if claim.holds or claim.reason == BY_HAND]


def stated(claim: Claim) -> str:
    if claim.reason == BY_HAND:
        return f"Hand-written, unchecked: {claim.text}"
    return claim.text if claim.kind == "observation" else f"{claim.kind.title()}: {claim.text}"


def render(claims: Sequence[Claim], whole: bool) -> str:
    if said := shown(claims):
        return "\n\n".join(
            f"{stated(claim)} [{', '.join(citation.reference for citation in claim.citations)}]"
            for claim in said
        )
    if whole:
        return "Nothing in the sources answers this."
    return "No answer could be quoted; the warnings say what was missing."
