"""An answer as text, for every door alike."""

from collections.abc import Sequence

from citevault.evidence.source import Claim


def render(claims: Sequence[Claim], whole: bool) -> str:
    if claims:
        return "\n\n".join(
            f"{claim.text} [{', '.join(citation.reference for citation in claim.citations)}]"
            for claim in claims
        )
    if whole:
        return "Nothing in the sources answers this."
    return "No answer could be quoted; the warnings say what was missing."
