"""Write claims and warnings as text that fits a size limit, the same for every interface."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from citevault.ask.answer import shown, stated
from citevault.evidence import token_estimate
from citevault.evidence.context import in_groups, of_claim
from citevault.evidence.source import Claim
from citevault.readers.execution.outcome import ReadOutcome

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


class LaidOut(NamedTuple):
    text: str
    claims: list[Claim]
    warnings: list[str]
    complete: bool
    live_tokens: int
    """How much of the context budget the live rows used."""
    yes_or_no: str | None = None


def section_of(outcome: ReadOutcome) -> Section:
    """Make a live read's section, headed by its operation, arguments and status."""
    arguments = "".join(f" {name}={value!r}" for name, value in outcome.arguments.items())
    return Section(f"{outcome.operation}{arguments} ({outcome.status})", outcome.claims, live=True)


def lay_out(
    sections: Sequence[Section],
    warnings: Sequence[str],
    *,
    complete: bool,
    context_budget: int,
    notices: Sequence[str] = (),
    yes_or_no: str | None = None,
) -> LaidOut:
    """Write the sections as text. Headings and warnings get room first, and then whole claims.

    `notices` are those of the warnings that stand before the claims, if any claim is shown.
    `yes_or_no` follows them, unless a claim is left out.
    """
    warnings = list(dict.fromkeys(warnings))
    headings = [section.heading for section in sections if section.heading]
    room = CHARS - sum(len(text) + len("\n- ") for text in [*headings, *warnings, _WARNINGS])
    if yes_or_no:
        room -= len(f"{yes_or_no}.\n\n")
    longest_notice = len(_omissions(sections, [[] for _ in sections], context_budget))
    if room < longest_notice:
        return LaidOut(
            text=_TOO_MUCH, claims=[], warnings=[_TOO_MUCH], complete=False, live_tokens=0
        )
    kept, tokens = _fill(sections, room, None)
    if tokens > context_budget or kept != [shown(section.claims) for section in sections]:
        kept, tokens = _fill(sections, room - longest_notice, context_budget)
        warnings.append(_omissions(sections, kept, context_budget))
        complete = False
        yes_or_no = None
    claims = [claim for claims in kept for claim in claims]
    withheld = [claim for section in sections for claim in section.claims if not shown([claim])]
    opening = list(notices) if claims else []
    if yes_or_no:
        opening.append(f"{yes_or_no}.")
    if headings:
        text = _headed(sections, kept, [each for each in warnings if each not in opening])
    else:
        text = _plain(claims, complete)
    return LaidOut(
        text="\n\n".join([*opening, text]),
        claims=[*claims, *withheld],
        warnings=warnings,
        complete=complete,
        live_tokens=tokens,
        yes_or_no=yes_or_no,
    )


def _fill(
    sections: Sequence[Section], room: int, context_budget: int | None
) -> tuple[list[list[Claim]], int]:
    """Choose the claims that fit. Returns them by section, and the tokens of the live ones.

    Sections take turns, so that one long source does not crowd out the others.
    """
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
                room -= size
                used += cost
    return kept, used


def _omissions(sections: Sequence[Section], kept: Sequence[list[Claim]], budget: int) -> str:
    """Write the warning that counts the claims that were left out."""
    counts = [
        f"{total - len(claims)} of {total} from {section.heading or 'the answer'}"
        for section, claims in zip(sections, kept, strict=True)
        if (total := len(shown(section.claims))) > len(claims)
    ]
    return (
        f"To fit {CHARS:,} characters and {max(budget, 0):,} tokens, details were left out:"
        f" {'; '.join(counts)}."
    )


def _cited(context: str, claims: Sequence[Claim]) -> str:
    """Write claims under what governs their evidence, each with its references."""
    lines = [f"{context}:"] if context else []
    for claim in claims:
        references = ", ".join(dict.fromkeys(cited.reference for cited in claim.citations))
        lines.append(f"{stated(claim)} [{references}]")
    return "\n".join(lines)


def _item(claim: Claim) -> str:
    """Write a claim as a list item, indented so that no line of it can pass for a heading."""
    return "- " + _cited(of_claim(claim), [claim]).replace("\n", "\n  ")


def _headed(sections: Sequence[Section], kept: list[list[Claim]], warnings: list[str]) -> str:
    blocks = [
        [section.heading, *map(_item, claims)]
        for section, claims in zip(sections, kept, strict=True)
        if section.heading
    ]
    if warnings:
        blocks.append([_WARNINGS, *(f"- {warning}" for warning in warnings)])
    return "\n\n".join("\n".join(block) for block in blocks)


def _plain(claims: Sequence[Claim], complete: bool) -> str:
    if claims:
        return "\n\n".join(_cited(context, group) for context, group in in_groups(claims))
    if complete:
        return "No answer was found."
    return "No answer could be quoted; the warnings say what was missing."
