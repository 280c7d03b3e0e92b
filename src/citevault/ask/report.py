"""An answer as text, for every door alike."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from citevault.evidence import token_estimate
from citevault.evidence.source import BY_HAND, Claim
from citevault.readers.execution.outcome import ReadOutcome
from citevault.readers.operation import SEARCH

CHARS = 12_000
_WARNINGS = "Warnings"
_TOO_MUCH = (
    f"The sources' warnings alone are over {CHARS:,} characters, so no conclusion is given."
    " Ask a narrower question."
)


class Section(NamedTuple):
    heading: str | None
    """None in an answer from documents alone, and for claims that are not shown."""
    claims: Sequence[Claim]
    live: bool = False


class Report(NamedTuple):
    text: str
    claims: list[Claim]
    warnings: list[str]
    whole: bool
    tokens: int
    """Of the live reads' details."""


def section_of(outcome: ReadOutcome) -> Section:
    given = "".join(f" {name}={value!r}" for name, value in outcome.arguments.items())
    return Section(f"{outcome.operation}{given} ({outcome.status})", outcome.claims, live=True)


def warnings_of(outcome: ReadOutcome) -> list[str]:
    prefix = "" if outcome.operation == SEARCH else f"{outcome.operation}: "
    return [prefix + warning for warning in outcome.warnings]


def shown(claims: Sequence[Claim]) -> list[Claim]:
    """What a person wrote into a page is passed on, with a label."""
    return [claim for claim in claims if claim.holds or claim.reason == BY_HAND]


def stated(claim: Claim) -> str:
    if claim.reason == BY_HAND:
        return f"Hand-written, unchecked: {claim.text}"
    return claim.text if claim.kind == "observation" else f"{claim.kind.title()}: {claim.text}"


def report(
    sections: Sequence[Section], warnings: Sequence[str], *, whole: bool, context_budget: int
) -> Report:
    """Headings and warnings come first in the budget, and then whole claims."""
    warnings = list(dict.fromkeys(warnings))
    headings = [section.heading for section in sections if section.heading]
    fixed = sum(len(text) + len("\n- ") for text in (*headings, *warnings, _WARNINGS))
    if fixed > CHARS - len(_omissions(sections, [[] for _ in sections], context_budget)):
        return Report(_TOO_MUCH, [], [_TOO_MUCH], whole=False, tokens=0)
    kept, used = _fill(sections, CHARS - fixed, None)
    if used > context_budget or kept != [shown(section.claims) for section in sections]:
        reserved = len(_omissions(sections, [[] for _ in sections], context_budget))
        kept, used = _fill(sections, CHARS - fixed - reserved, context_budget)
        warnings.append(_omissions(sections, kept, context_budget))
        whole = False
    claims = [claim for claims in kept for claim in claims]
    withheld = [c for section in sections for c in section.claims if not shown([c])]
    text = _headed(sections, kept, warnings) if headings else _plain(claims, whole)
    return Report(text, [*claims, *withheld], warnings, whole, used)


def _fill(
    sections: Sequence[Section], room: int, context_budget: int | None
) -> tuple[list[list[Claim]], int]:
    """By turns, so that one long source does not crowd out the others."""
    waiting = {at: deque(shown(section.claims)) for at, section in enumerate(sections)}
    kept: list[list[Claim]] = [[] for _ in sections]
    used = 0
    while waiting := {at: claims for at, claims in waiting.items() if claims}:
        for at, claims in waiting.items():
            claim = claims.popleft()
            size = len(_item(claim)) + 1
            cost = token_estimate.estimate(claim.text) if sections[at].live else 0
            if size > room or (context_budget is not None and used + cost > context_budget):
                claims.clear()  # a later one would hide that there is a gap
            else:
                kept[at].append(claim)
                room, used = room - size, used + cost
    return kept, used


def _omissions(sections: Sequence[Section], kept: Sequence[list[Claim]], budget: int) -> str:
    counts = [
        f"{total - len(claims)} of {total} from {section.heading or 'the answer'}"
        for section, claims in zip(sections, kept, strict=True)
        if (total := len(shown(section.claims))) > len(claims)
    ]
    return (
        f"To fit {CHARS:,} characters and {max(budget, 0):,} tokens, details were left out:"
        f" {'; '.join(counts)}."
    )


def _cited(claim: Claim) -> str:
    return f"{stated(claim)} [{', '.join(citation.reference for citation in claim.citations)}]"


def _item(claim: Claim) -> str:
    """Indented, so that no line of a source can pass for a heading."""
    return "- " + _cited(claim).replace("\n", "\n  ")


def _headed(sections: Sequence[Section], kept: list[list[Claim]], warnings: list[str]) -> str:
    blocks = [
        [section.heading, *map(_item, claims)]
        for section, claims in zip(sections, kept, strict=True)
        if section.heading
    ]
    blocks += [[_WARNINGS, *(f"- {warning}" for warning in warnings)]] if warnings else []
    return "\n\n".join("\n".join(block) for block in blocks)


def _plain(claims: Sequence[Claim], whole: bool) -> str:
    if claims:
        return "\n\n".join(map(_cited, claims))
    if whole:
        return "Nothing in the sources answers this."
    return "No answer could be quoted; the warnings say what was missing."
