"""Compose claims by quoting: each statement with what it takes to be understood, none twice."""

from collections.abc import Sequence
from dataclasses import dataclass

from citevault.checker.distinct_facts import differ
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
        if self.passage != other.passage:
            return False
        between = self.passage[min(self.last, other.last) + 1 : max(self.first, other.first)]
        overlap = max(self.first, other.first) <= min(self.last, other.last)
        records = any(s.kind in ("row", "data") for s in (*self.statements, *other.statements))
        if not overlap and (records or _size(between) > GAP_CHARS):
            return False
        self.first, self.last = min(self.first, other.first), max(self.last, other.last)
        return True


def quote(question: str, ranked: Sequence[Statement]) -> list[Claim]:
    runs: list[_Run] = []
    for statement in ranked:
        said = [s for run in runs for s in run.statements]
        if _size(said) > ENOUGH_CHARS:
            break
        # What a person wrote into a page never stands in for what a source says.
        alike = (s for s in said if s.evidence.kind != "page" or statement.evidence.kind == "page")
        if any(_repeats(statement.text, earlier.text) for earlier in alike):
            continue
        runs.append(_widened(statement, term_set(question)))
        runs = _joined(runs)[:MOST_CLAIMS]
    return [_claim(run.statements) for run in runs]


def _size(statements: Sequence[Statement]) -> int:
    return sum(len(statement.text) for statement in statements)


def _repeats(text: str, earlier: str) -> bool:
    terms, others = term_set(text), term_set(earlier)
    return len(terms & others) >= SAME * len(terms | others) and not differ(text, earlier)


def _widened(statement: Statement, asked: set[str]) -> _Run:
    """With the sentence that it refers back to, or with what it announces or asks for."""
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
    first, last = run[0], run[-1]
    text = first.opening
    for before, statement in zip([None, *run], run, strict=False):
        if before and before.part == statement.part:
            text += " "
        elif statement.kind == "item" and first.part != last.part:
            text += "\n- "
        elif text:
            text += "\n" if before or statement.kind == "code" else " "
        text += statement.text
    citations = [first.evidence.cite(first.start, last.end), *filter(None, [first.lead])]
    return Claim(text.lstrip("\n"), citations, "quoted")
