"""Compose claims by quoting: each statement with what it takes to be understood, none twice."""

from collections.abc import Sequence
from dataclasses import dataclass

from citevault.ask.composition import Composition
from citevault.ask.select_quotes import SubjectMatch
from citevault.checker.distinct_facts import differ
from citevault.evidence import token_estimate
from citevault.evidence.source import Claim
from citevault.evidence.statements import Statement, referent_of, statements_of
from citevault.evidence.terms import content_terms, term_set

MOST_CLAIMS = 4
# Nothing more is added once the answer is this long.
ENOUGH_CHARS = 550
# What a sentence that opens a list may bring along.
LIST_CHARS = 900
# Two quotes this close read better as one, with what stands between them.
GAP_CHARS = 200
# A statement that shares this much of its terms with an earlier one may be a repeat.
SAME = 0.8


@dataclass
class _Run:
    """Neighbouring statements of one passage, which make one claim."""

    passage: list[Statement]
    first: int
    last: int

    @property
    def statements(self) -> list[Statement]:
        return self.passage[self.first : self.last + 1]

    def absorbs(self, other: "_Run") -> bool:
        """Extend this run over another that overlaps it or is close. Returns whether it did."""
        if self.passage != other.passage:
            return False
        between = self.passage[min(self.last, other.last) + 1 : max(self.first, other.first)]
        overlap = max(self.first, other.first) <= min(self.last, other.last)
        records = any(s.kind in ("row", "data") for s in (*self.statements, *other.statements))
        if not overlap and (records or _size(between) > GAP_CHARS):
            return False
        self.first = min(self.first, other.first)
        self.last = max(self.last, other.last)
        return True


def compose_quotes(matches: Sequence[SubjectMatch], budget: int) -> Composition:
    """Quote what answers each subject. To fit the budget, whole claims go, the last first."""
    claims: list[Claim] = []
    for match in matches:
        quotes = quote(match.subject.text, match.relevant.statements)
        claims += [claim for claim in quotes if claim not in claims]
    warnings = []
    kept = list(claims)
    while _tokens(kept) > budget:
        kept.pop()
    left_out = len(claims) - len(kept)
    if left_out:
        warnings.append(
            f"The context budget of {budget} tokens left out {left_out} of {len(claims)} quotes;"
            f" all of them need {_tokens(claims)}."
        )
    return Composition(
        claims=kept,
        complete=not left_out,
        tokens=_tokens(kept),
        warnings=warnings,
    )


def _tokens(claims: list[Claim]) -> int:
    """Count each claim as its text or its cited lines, whichever is longer."""
    total = 0
    for claim in claims:
        cited = "\n".join(citation.quote for citation in claim.citations)
        total += max(token_estimate.estimate(claim.text), token_estimate.estimate(cited))
    return total


def quote(question: str, ranked: Sequence[Statement]) -> list[Claim]:
    """Make a few claims from the best statements, joining neighbours and skipping repeats."""
    runs: list[_Run] = []
    for statement in ranked:
        quoted = [s for run in runs for s in run.statements]
        if _size(quoted) > ENOUGH_CHARS:
            break
        # What a person wrote into a page never stands in for what a source says.
        alike = (
            s for s in quoted if s.evidence.kind != "page" or statement.evidence.kind == "page"
        )
        if any(_repeats(statement.text, earlier.text) for earlier in alike):
            continue
        runs.append(_widened(statement, term_set(question)))
        runs = _joined(runs)[:MOST_CLAIMS]
    return [_claim(run.statements) for run in runs]


def _size(statements: Sequence[Statement]) -> int:
    return sum(len(statement.text) for statement in statements)


def _repeats(text: str, earlier: str) -> bool:
    terms = term_set(text)
    others = term_set(earlier)
    return len(terms & others) >= SAME * len(terms | others) and not differ(text, earlier)


def _widened(statement: Statement, asked: set[str]) -> _Run:
    """Add the sentence that a statement refers back to, or what it announces or asks for."""
    passage = statements_of(statement.evidence)
    at = passage.index(statement)
    if _is_the_list_asked_for(passage, asked):
        return _Run(passage, 0, len(passage) - 1)
    run = _Run(passage, at, at)
    if referent_of(statement):
        run.first -= 1
    if statement.text.endswith((":", "?")):
        for following in passage[at + 1 :]:
            size = _size([*run.statements, following])
            if run.last > at and (size > LIST_CHARS or following.kind == "paragraph"):
                break
            run.last += 1
    return run


def _is_the_list_asked_for(passage: list[Statement], asked: set[str]) -> bool:
    """A short list under "Chairs" is all one answer to "Who are the chairs?"."""
    headings = passage[0].evidence.passage.headings
    items = sum(statement.kind == "item" for statement in passage)
    named = len(headings) > 1 and set(content_terms(headings[-1])) <= asked
    return named and 2 * items > len(passage) and _size(passage) <= ENOUGH_CHARS


def _joined(runs: list[_Run]) -> list[_Run]:
    kept: list[_Run] = []
    for run in runs:
        if not any(earlier.absorbs(run) for earlier in kept):
            kept.append(run)
    return kept


def _claim(run: list[Statement]) -> Claim:
    first = run[0]
    last = run[-1]
    text = first.opening
    for before, statement in zip([None, *run], run, strict=False):
        if before and before.part == statement.part:
            text += " "
        elif statement.kind == "item" and first.part != last.part:
            text += "\n- "
        elif text:
            text += "\n" if before or statement.kind == "code" else " "
        text += statement.text
    citations = [first.evidence.cite(first.start, last.end)]
    if first.lead:
        citations.append(first.lead)
    return Claim(text.lstrip("\n"), citations, "quoted")
