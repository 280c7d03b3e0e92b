"""Compose claims by quoting: each statement with what it takes to be understood, none twice."""

import re
from collections.abc import Sequence

from citevault.evidence.source import Claim
from citevault.evidence.statements import Statement, statements_of
from citevault.evidence.terms import term_set

MOST_CLAIMS = 4
# No claim is begun once the answer is this long.
ENOUGH_CHARS = 600
# What a sentence that opens a list may bring along.
LIST_CHARS = 900
SAME = 0.8
_REFERS_BACK = re.compile(
    r"(?:It|Its|They|Their|He|His|She|Her|This(?! (?:doc|page|guide|section|note))|These|That|Those"
    r"|Such|However|But|Otherwise|Instead|Then|Yes|No,)\b"
)


def quote(ranked: Sequence[Statement]) -> list[Claim]:
    runs: list[list[Statement]] = []
    said: list[set[str]] = []
    for statement in ranked:
        if len(runs) >= MOST_CLAIMS or sum(len(s.text) for r in runs for s in r) > ENOUGH_CHARS:
            break
        terms = term_set(statement.text)
        if any(_repeats(terms, earlier) for earlier in said):
            continue
        run = [s for s in _widened(statement) if not any(s in other for other in runs)]
        said += [term_set(s.text) for s in run]
        if run:
            _place(run, runs)
    return [_claim(run) for run in runs]


def _repeats(terms: set[str], earlier: set[str]) -> bool:
    """Statements that differ in a number or a negation are two facts, however alike."""
    differing = terms ^ earlier
    if any(term[0].isdigit() or term in ("not", "no", "never", "t") for term in differing):
        return False
    return len(terms & earlier) >= SAME * len(terms | earlier)


def _widened(statement: Statement) -> list[Statement]:
    """With the sentence that it refers back to, or with what it announces or asks for."""
    siblings = statements_of(statement.evidence)
    first = last = siblings.index(statement)
    if first and siblings[first - 1].part == statement.part and _REFERS_BACK.match(statement.text):
        first -= 1
    if statement.text.endswith((":", "?")):
        room = LIST_CHARS
        for following in siblings[last + 1 :]:
            room -= len(following.text)
            if last > siblings.index(statement) and (room < 0 or following.kind == "paragraph"):
                break
            last += 1
    return siblings[first : last + 1]


def _place(run: list[Statement], runs: list[list[Statement]]) -> None:
    """Neighbours in the source are joined, since they read best in their own order."""
    siblings = statements_of(run[0].evidence)
    for other in runs:
        if other[0].evidence == run[0].evidence and _belong_together(other[-1], run[0]):
            joined = sorted([*other, *run], key=lambda statement: statement.start)
            at = siblings.index(joined[0])
            if siblings[at : at + len(joined)] == joined:
                other[:] = joined
                return
    runs.append(run)


def _belong_together(one: Statement, other: Statement) -> bool:
    same_list = one.kind == other.kind == "item" and one.part.lead == other.part.lead
    return one.part == other.part or same_list


def _claim(run: list[Statement]) -> Claim:
    first = run[0]
    text = first.opening
    for before, statement in zip([None, *run], run, strict=False):
        if before and before.part == statement.part:
            text += " "
        elif statement.kind == "item" and run[0].part != run[-1].part:
            text += "\n- "
        elif text:
            text += "\n" if before or statement.kind == "code" else " "
        text += statement.text
    citations = [first.evidence.cite(first.start, run[-1].end), *filter(None, [first.lead])]
    return Claim(text.lstrip("\n"), citations, "quoted")
