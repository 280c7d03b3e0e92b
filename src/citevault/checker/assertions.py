"""Pick out the statements that assert something, and see cheaply how two of them differ."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from citevault.checker import guards
from citevault.checker.conflicts import ALIKE, SAME_FRAME, Comparison, differing_words
from citevault.checker.same_subject import inner_capitals
from citevault.checker.values import Value, values_in
from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.statements import Statement, refers_back
from citevault.evidence.terms import content_terms, shared, term_set

FEWEST_TERMS = 3
MOST_CHARS = 400
# With no more terms than this, what follows a label or has no full stop is not a sentence.
SHORT = 5
# A value this many times another is of another thing, as a file's size and a disk's are.
FAR = 20
# With more of its characters in code or addresses, a sentence is an example.
MOST_CODE = 0.3
# The other assertion must have this share of the terms that one denies.
DENIED = 0.4
# Two sentences that share this many words around one change are a copy and its original.
COPIED_WORDS = 8
# A change within so many first words gives a sentence another subject.
OPENING_WORDS = 3
_WHEN = ("year", "month", "date", "weekday", "version")
_NUMBER_WORDS = term_set("one two three four five six seven eight nine ten eleven twelve")
_NOT_PROSE = ("code", "data", "csv")
# A position, a ticket's number, and a number within a word such as "2FA", measure nothing.
_NO_AMOUNT = re.compile(r"\b(?:[Tt]hird|[Ff]ourth|[Ff]ifth|\d+(?![KMGT]i?B|[AP]M)[A-Z]+)\b|[%#]\d+")
# An example's figures are no values of the thing.
_EXAMPLE = re.compile(r"\b(?:such as|e\.g\.,?) `[^`]*`(?:,? (?:or |and )?`[^`]*`)*")
_CODE = re.compile(r"`[^`]*`|\b\w+://\S+")
_CLAUSE_END = re.compile(r"[;:()—]|, (?!not\b)| (?:but|because|since|so|which|while) ")
_CONDITION = re.compile(r"\b(?:if|when|unless|until|whether|that|who)\b[^,;]*", re.IGNORECASE)
_CONTRAST = re.compile(r"; |,? (?:while|whereas|but) |,? and (?=\D)")
_LIST_MARKER = re.compile(r"^[\s>]*(?:\d+[.)]|[-*+]) +")
_PURPOSE = re.compile(r"To [^,]+,")
_OPENING = re.compile(
    r"^(?:(?:If|When|Once|After|Before|For|In|On|From|Under|Next|Then|Finally)\b[^,]*, )+"
)
# An order opens with a bare verb. Its object shows that the word is one: "Open the menu".
_ORDER = re.compile(
    r"(?:[Pp]lease |[Tt]hen )?(?P<verb>[A-Za-z-]+)(?<![^s]s)(?<!ed)(?<!ing)(?<!ly) "
    r"(?:(?:the|an?|your|our|this|these|it|them|all|any|each|also|how|more|sure|to|up|out)\b"
    r"|[*`\[“\"])"
)
# Within a sentence, the small letter shows that the word is no part of the name after it.
_ORDER_WITH_NAME = re.compile(r"(?P<verb>[a-z]+)(?<![^s]s)(?<!ed)(?<!ing) [A-Z]")
_BOUND = re.compile(r"\b(?:within|after|up to|than|every|over|under|at least|at most) $")


@dataclass(frozen=True, eq=False)
class Assertion:
    statement: Statement
    terms: frozenset[str]
    """Without its numbers, so that two with different values are as alike as can be."""

    @property
    def text(self) -> str:
        return self.statement.text

    @cached_property
    def source(self) -> str:
        return self.statement.evidence.source

    @cached_property
    def opening(self) -> tuple[str, ...]:
        return tuple(self.text.split()[:OPENING_WORDS])

    @cached_property
    def names(self) -> frozenset[str]:
        return self.terms & term_set(" ".join(inner_capitals(self.text)))

    @cached_property
    def values(self) -> list[Value]:
        """Its values. Only an interval keeps its role: "under 3 MB" may restate "at most 3 MB"."""
        found = []
        for value in values_in(_NO_AMOUNT.sub(" ", _EXAMPLE.sub(" ", self.text))):
            counted = re.search(rf"(?<!the ){re.escape(value.written)} ([a-z]+s)\b", self.text)
            if value.kind == "year" and counted and counted[1] not in FUNCTION_WORDS:
                found.append(value._replace(kind="count", written=counted[0], counted=counted[1]))
            else:
                found.append(value if value.role == "interval" else value._replace(role=None))
        return found

    @cached_property
    def subject(self) -> frozenset[str]:
        """The terms of its document's title and its own heading, which it need not repeat."""
        return frozenset(content_terms(" ".join(self._headings)))

    @cached_property
    def subject_text(self) -> str:
        """That title and heading. A statement under no heading is its own subject."""
        return ", ".join(self._headings) or self.text

    @property
    def with_subject(self) -> str:
        """Its text after that title and heading, for the small models."""
        return f"({self.subject_text}) {self.text}" if self._headings else self.text

    @property
    def _headings(self) -> list[str]:
        headings = self.statement.evidence.passage.headings
        return list(dict.fromkeys([*headings[:1], *headings[-1:]]))

    @cached_property
    def is_claim(self) -> bool:
        """False for a title, a link, a lead-in or an instruction, which affirm nothing."""
        if self.denied:
            return True
        if self.statement.kind == "row" or self.text.endswith(":"):
            return False
        statement = self.statement
        written = statement.evidence.passage.text[statement.start : statement.end]
        if _is_numbered(statement) or is_instruction(written):
            return False
        return len(self.terms) > SHORT or not self.text[-1].isalnum()

    @property
    def row_subject(self) -> set[str]:
        """The terms of a row's first cell, which says what it is about."""
        cell = self.text.partition("; ")[0].rpartition(": ")[2]
        return term_set(cell) or {cell}

    @cached_property
    def needs_its_document(self) -> bool:
        """Whether only its place says what it is about, as with "It closes at 6" or "Price: €5"."""
        label, _, said = self.text.rpartition(": ")
        if self.statement.kind == "row" or (label and len(content_terms(said)) <= SHORT):
            return True
        return len(self.terms) < 2 or refers_back(self.statement)

    @cached_property
    def denied(self) -> frozenset[str]:
        """The terms of its clauses that deny something. A condition denies nothing."""
        clauses = _CLAUSE_END.split(_CONDITION.sub("", self.text))
        denying = " ".join(filter(guards.denies, clauses))
        return self.terms.intersection(content_terms(denying))


class Difference(NamedTuple):
    kind: Literal["value", "denial", "wording", "meaning"]
    """`wording` gives one subject another value in words. `meaning` is any other difference."""
    one: str = ""
    other: str = ""
    """The words that differ, as each has them. Empty if there is no one such place."""
    counted: tuple[str, str] | None = None
    """For two numbers without units, the nouns after them."""

    @property
    def reason(self) -> str:
        if self.kind == "denial":
            return "One denies what the other says."
        if not self.one:
            return "The entailment model finds that both cannot be true."
        return f"One has “{self.one}” and the other “{self.other}”."


def assertion_of(statement: Statement) -> Assertion | None:
    """Make an assertion of a statement. None for a question, an example, code or a fragment."""
    text = statement.text
    if statement.kind not in ("paragraph", "item", "row") or len(text) > MOST_CHARS:
        return None
    if statement.evidence.passage.syntax in _NOT_PROSE or text.endswith(("?", "？")):
        return None
    terms = content_terms(text)
    if len(terms) < FEWEST_TERMS or len(_CODE.sub("", text)) < (1 - MOST_CODE) * len(text):
        return None
    if text.endswith(":") and len(terms) <= SHORT:  # a label, such as "Two year term:"
        return None
    words = frozenset(term for term in terms if not term[0].isdigit()) - _NUMBER_WORDS
    return Assertion(statement, words)


def _is_numbered(statement: Statement) -> bool:
    """Whether it is in a numbered list, as the steps of a procedure are."""
    before = statement.evidence.passage.text[: statement.part.start].rpartition("\n")[2]
    return statement.kind == "item" and any(map(str.isdigit, before))


def is_instruction(written: str) -> bool:
    """Whether it tells the reader what to do. It needs the text with its markup."""
    written = _LIST_MARKER.sub("", written)
    clause = _OPENING.sub("", written)
    order = _ORDER.match(clause)
    if not order and clause != written:
        order = _ORDER_WITH_NAME.match(clause)
    if order and order["verb"].lower() not in FUNCTION_WORDS:
        return True
    return bool(_PURPOSE.match(written))


def focused(one: Assertion, other: Assertion) -> Assertion:
    """Of a row or a sentence with several values, keep the part that the other speaks of."""
    if not (one.values and other.values):
        return one
    if one.statement.kind == "row" and other.statement.kind != "row":
        first, *cells = one.text.split("; ")
        parts = [f"{first}; {cell}" for cell in cells if _has_value_like(cell, other)]
    elif one.statement.kind != "row":
        parts = [part for part in _CONTRAST.split(one.text) if _has_value_like(part, other)]
        if len(parts) < 2 or len(other.values) > 1:
            return one
    else:
        return one
    if not parts:
        return one
    nearest = max(parts, key=lambda part: len(other.terms & term_set(part)))
    return assertion_of(replace(one.statement, text=nearest)) or one


def _has_value_like(text: str, other: Assertion) -> bool:
    return any(mine.kind == theirs.kind for mine in values_in(text) for theirs in other.values)


def difference(one: Assertion, other: Assertion) -> Difference | None:
    """What could make two assertions disagree, if they turn out to be about the same thing."""
    if one.text == other.text or _are_of_two_rows(one, other):
        return None
    if values := _differing_values(one, other):
        return _other_value(one, other, values)
    if _are_for_two_periods(one, other):
        return None
    if copy := _changed_copy(one, other):
        return copy
    if not (one.is_claim and other.is_claim):
        return None
    is_denied_once = bool(one.denied) != bool(other.denied)
    if is_denied_once or (one.denied != other.denied and one.terms == other.terms):
        return Difference("denial" if denied_share(one, other) >= DENIED else "meaning")
    return _other_words(one, other)


def _changed_copy(one: Assertion, other: Assertion) -> Difference | None:
    """Find the one change in a long sentence that another source repeats, even an instruction."""
    if one.opening != other.opening or one.source == other.source or one.statement.kind == "row":
        return None
    mine, theirs = differing_words(one.text, other.text)
    kept = len(one.text.split()) - len(mine.split())
    if kept < max(COPIED_WORDS, 2 * len(mine.split()), 2 * len(theirs.split())):
        return None
    if guards.negates(mine) != guards.negates(theirs):
        return Difference("denial")
    return Difference("wording", mine, theirs) if mine and theirs else None


def _other_words(one: Assertion, other: Assertion) -> Difference | None:
    """Find what is said of one subject in place of something else."""
    mine, theirs = differing_words(one.text, other.text)
    if not (mine and theirs and one.terms - other.terms and other.terms - one.terms):
        return None
    if " " in mine + theirs and len(one.terms - term_set(mine)) < len(one.terms) / 2:
        return Difference("meaning")
    if len(one.text.partition(mine)[0].split()) < 2:  # another subject, or another order
        return None
    comparison = Comparison(one.text, other.text)
    if not comparison.may_conflict() or comparison.may_both_hold() or comparison.changes_purpose():
        return None
    return Difference("wording", mine, theirs)


def denied_share(one: Assertion, other: Assertion) -> float:
    """Of the terms that only one of them denies, the share that the other has."""
    denied = one.denied ^ other.denied
    return len(denied & one.terms & other.terms) / len(denied)


def _differing_values(one: Assertion, other: Assertion) -> list[tuple[Value, Value]]:
    """Pair the values of a kind, of which the other assertion has neither."""
    return [
        (mine, theirs)
        for mine in _unmatched(one.values, other.values)
        for theirs in _unmatched(other.values, one.values)
        if mine.is_like(theirs)
    ]


def _other_value(
    one: Assertion, other: Assertion, pairs: list[tuple[Value, Value]]
) -> Difference | None:
    if len({mine.kind for mine, _ in pairs}) > 1:
        # Two changed values describe another thing, unless they stand together as a range does.
        own, their = differing_words(one.text, other.text)
        is_one_place = one.terms == other.terms and len(own.split()) == len(their.split()) == 1
        return Difference("value", own, their) if is_one_place else None
    mine, theirs = min(pairs, key=lambda pair: (_are_far(*pair), pair[0].unit != pair[1].unit))
    if _are_far(mine, theirs) and shared(one.terms, other.terms) < ALIKE:
        return None
    if _says_which(one, other, mine) or _says_which(other, one, theirs):
        return None
    if mine.counted and theirs.counted:
        return Difference("value", mine.written, theirs.written, (mine.counted, theirs.counted))
    return Difference("value", mine.written, theirs.written)


def _are_far(one: Value, other: Value) -> bool:
    if isinstance(one.amount, str) or isinstance(other.amount, str):
        return False
    smaller, larger = sorted((abs(one.amount), abs(other.amount)))
    return larger > FAR * smaller


def _says_which(one: Assertion, other: Assertion, value: Value) -> bool:
    """Whether a number or date tells which thing is meant, as in "Room 2" or "the 2022 vote"."""
    is_same_wording = shared(one.terms, other.terms) >= SAME_FRAME
    before, _, after = one.text.partition(value.written)
    if not before and not value.unit and not value.counted:  # as in "1.24 is out"
        return True
    if value.kind == "duration" and after.startswith((" before ", " after ")):
        return False
    if value.kind not in _WHEN:
        if one.terms == other.terms and _BOUND.search(before):
            return False
        # Words can be compared place by place only if they stand in one order.
        is_in_order = content_terms(one.text)[:1] == content_terms(other.text)[:1]
        if not is_in_order and (one.terms <= other.terms or other.terms <= one.terms):
            return False
        return is_same_wording and not Comparison(one.text, other.text).may_conflict()
    if value.kind != "weekday" and len(content_terms(after)) >= len(content_terms(before)):
        return True
    if value.kind == "year" and value.written in " ".join([one.source, *one.statement.context]):
        return True
    comparison = Comparison(one.text, other.text)
    return comparison.may_both_hold() if is_same_wording else comparison.are_two_occasions()


def _unmatched(values: list[Value], others: list[Value]) -> list[Value]:
    return [
        value
        for value in values
        if not any(value.kind == other.kind and value.agrees(other) for other in others)
    ]


def _are_for_two_periods(one: Assertion, other: Assertion) -> bool:
    """Whether they give prices for different periods, as by the month and by the year."""
    mine, theirs = ({value.per for value in each.values if value.per} for each in (one, other))
    return bool(mine and theirs) and mine.isdisjoint(theirs)


def _are_of_two_rows(one: Assertion, other: Assertion) -> bool:
    if not one.statement.kind == other.statement.kind == "row":
        return False
    return one.row_subject != other.row_subject
