"""Fit an answer's quotes into the context budget, and count what is left out."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from citevault.ask.runs import Run
from citevault.evidence import token_estimate
from citevault.evidence.source import Claim
from citevault.index.listing import Listing

Quote = Run | Listing

# One listing may take this much of the reply, whose whole text is limited too.
LISTING_CHARS = 8000


class Fitted(NamedTuple):
    claims: list[Claim]
    tokens: int
    left_out: list[str]
    """Sentences that count what did not fit."""


def fit(quotes: Sequence[Quote], budget: int) -> Fitted:
    """Keep the first quotes that fit. A listing is cut between entries, and other quotes never."""
    distinct: list[tuple[Quote, Claim]] = []
    for quote in quotes:
        claim = quote.claim() if isinstance(quote, Run) else quote.claim(_showable(quote))
        if all(claim != earlier for _, earlier in distinct):
            distinct.append((quote, claim))

    claims = []
    left_out = []
    room = budget
    for quote, claim in distinct:
        fits = _tokens(claim) <= room
        if isinstance(quote, Listing):
            count = _showable(quote) if fits else _affordable(quote, room)
            if not count:
                break
            if count < len(quote.entries):
                limit = f"{LISTING_CHARS:,} characters" if fits else f"{budget} tokens"
                left_out.append(_cut_short(quote, count, limit))
            claims.append(claim if fits else quote.claim(count))
        elif fits:
            claims.append(claim)
        if not fits:
            break
        room -= _tokens(claim)
    if len(claims) < len(distinct):
        left_out.append(
            f"The context budget of {budget} tokens left out {len(distinct) - len(claims)}"
            f" of {len(distinct)} quotes;"
            f" all of them need {sum(_tokens(claim) for _, claim in distinct)}."
        )
    return Fitted(claims=claims, tokens=sum(map(_tokens, claims)), left_out=left_out)


def _showable(listing: Listing) -> int:
    """Count the entries that fit the length limit. The first is always shown."""
    chars = 0
    for count, length in enumerate(listing.lengths()):
        chars += length
        if chars > LISTING_CHARS:
            return max(count, 1)
    return len(listing.entries)


def _affordable(listing: Listing, tokens: int) -> int:
    """Count the entries that fit this many tokens."""
    counts = range(1, _showable(listing) + 1)
    return bisect_right(counts, tokens, key=lambda count: _tokens(listing.claim(count)))


def _cut_short(listing: Listing, shown: int, limit: str) -> str:
    total = len(listing.entries)
    following = listing.entries[shown][0]
    return (
        f"To fit {limit}, {total - shown:,} of the {total:,} {listing.of} were left out."
        f" They begin at {following.evidence.source}:{following.line}."
    )


def _tokens(claim: Claim) -> int:
    """Count a claim as its text or its cited lines, whichever is longer."""
    cited = "\n".join(citation.quote for citation in claim.citations)
    return max(token_estimate.estimate(claim.text), token_estimate.estimate(cited))
