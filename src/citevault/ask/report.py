"""An answer as text, for every door alike."""

from collections.abc import Sequence

from citevault.evidence.source import Claim


def stated(claim: Claim) -> str:
    return claim.text if claim.kind == "observation" else f"{claim.kind.title()}: {claim.text}"


def render(claims: Sequence[Claim], whole: bool) -> str:
    if shown := [claim for claim in claims if claim.holds]:
        return "\n\n".join(
            f"{stated(claim)} [{', '.join(citation.reference for citation in claim.citations)}]"
            for claim in shown
        )
    if whole:
        return "Nothing in the sources answers this."
    return "No answer could be quoted; the warnings say what was missing."
