"""Find and judge the evidence for a statement of a pinned file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from citevault.checker import code
from citevault.checker.draft import Sentence
from citevault.checker.judge import judge
from citevault.checker.verify import evidence_for
from citevault.context import Context
from citevault.evidence.source import Citation, Claim, JudgedBy
from citevault.evidence.statements import Statement, statements_of
from citevault.evidence.terms import shared, term_set
from citevault.index import passages
from citevault.index.filters import Filter
from citevault.index.search import Found
from citevault.pins.checkout import Checkout
from citevault.pins.values import Constants, Matched, has_figure
from citevault.sources import formats

MOST_NEAREST = 5
# So many of the nearest may be constants that merely have the same number.
MOST_CONSTANTS = 3

Search = Callable[[Filter, str, int], Found]


@dataclass(frozen=True)
class Verdict:
    evidence: list[Citation] = field(default_factory=list)
    """Empty if the statement does not hold."""
    judged_by: JudgedBy | None = None
    reason: str | None = None
    nearest: list[Citation] = field(default_factory=list)


class Finder:
    """Judges statements by the sources that a filter lets through."""

    def __init__(self, context: Context, search: Search, within: Filter) -> None:
        self._context = context
        self._search = search
        self._within = within
        self.warnings: list[str] = []

    def judge(self, sentence: Sentence, *, in_source: str | None = None) -> Verdict:
        """Judge it by all the sources, or by the one of this name."""
        within = replace(self._within, path=in_source) if in_source else self._within

        def find(query: str, limit: int) -> Found:
            return self._search(within, query, limit)

        found = evidence_for(sentence, find, self.warnings)
        # A page leads to its sources, which need not have passed the filter.
        statements = [each for each in found if each.evidence.path not in within.without]
        if not within.path:  # a memory keeps its words when the file behind it changes
            statements = [each for each in statements if each.evidence.kind != "memory"]
        matched = None
        if has_figure(sentence.text):
            constants = self._constants_of(within) if in_source else self._constants
            matched = constants.match(sentence)
        return self._verdict(sentence, statements, matched)

    def judge_by(self, sentence: Sentence, cited: Citation) -> Verdict:
        """Judge it by these lines alone."""
        with self._context.db.read() as tx:
            holding = passages.holding(tx, cited)
        statements = [
            statement
            for evidence in holding
            for statement in statements_of(evidence)
            if _overlap(statement.citation, cited)
        ]
        matched = Constants(filter(code.is_code, statements)).match(sentence)
        verdict = self._verdict(sentence, statements, matched)
        # A statement of code is a whole definition, and may have the value on another line.
        if not any(_overlap(each, cited) for each in verdict.evidence):
            return replace(verdict, evidence=[], judged_by=None)
        return verdict

    def _verdict(
        self, sentence: Sentence, statements: list[Statement], matched: Matched | None
    ) -> Verdict:
        claim = judge(
            self._context.encoders,
            sentence.text,
            statements,
            self.warnings,
            headings=sentence.headings,
            before=sentence.before,
        ).claim
        matched = matched or Matched(evidence=[], differing=[], nearest=[])
        nearest = _nearest(sentence, claim, matched, statements)
        if matched.differing:
            cited = matched.differing[0]
            if path := Checkout(self._context.settings.vault).relative(cited.path):
                cited = replace(cited, source=path)
            return Verdict(reason=f"{cited.reference} has {cited.quote.strip()}", nearest=nearest)
        # The reason of a claim that holds is that another source disagrees.
        if claim.holds and not claim.reason:
            # A document may repeat what the code decides, so the pin rests on both.
            in_code = [
                c for c in matched.evidence if not any(_overlap(c, o) for o in claim.citations)
            ]
            return Verdict(evidence=[*in_code, *claim.citations], judged_by=claim.judged_by)
        if matched.evidence and claim.support in ("unchecked", "unsupported"):
            return Verdict(evidence=matched.evidence, judged_by="match")
        return Verdict(reason=claim.reason or "No source bears it out.", nearest=nearest)

    @cached_property
    def _constants(self) -> Constants:
        return self._constants_of(self._within)

    def _constants_of(self, within: Filter) -> Constants:
        """Collect the constants of all the code that the filter lets through.

        A search for "1,000 claims" may miss `MOST_CLAIMS = 1_000`.
        """
        condition, values = within.sql("p.id")
        with self._context.db.read() as tx:
            sources = tx.rows(
                "SELECT DISTINCT s.id, s.name FROM sources s JOIN passages p ON p.source_id = s.id"
                f" WHERE s.kind = 'file' AND {condition} ORDER BY s.name",
                *values,
            )
            return Constants(
                statement
                for source_id, name in sources
                if formats.is_code(name) or name.endswith((".json", ".yaml", ".yml"))
                for evidence in passages.of_source(tx, source_id)
                for statement in statements_of(evidence)
                if code.is_code(statement)
            )


def _nearest(
    sentence: Sentence, claim: Claim, matched: Matched, statements: Sequence[Statement]
) -> list[Citation]:
    terms = term_set(sentence.text)
    alike = sorted(statements, key=lambda statement: -shared(terms, term_set(statement.text)))
    nearest: list[Citation] = []
    for cited in (
        *matched.differing,
        *matched.nearest[:MOST_CONSTANTS],
        *claim.citations,
        *(each.citation for each in alike[:MOST_NEAREST] if terms & term_set(each.text)),
    ):
        if not any(_overlap(cited, other) for other in nearest):
            nearest.append(cited)
    return nearest[:MOST_NEAREST]


def _overlap(one: Citation, other: Citation) -> bool:
    lines_meet = one.start_line <= other.end_line and other.start_line <= one.end_line
    return one.digest == other.digest and lines_meet
