"""Compare a proposal with similar memories, to find conflicts and near repeats."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple

from citevault.checker import conflicts
from citevault.checker.distinct_facts import differ
from citevault.context import Context
from citevault.errors import ModelUnavailable
from citevault.evidence.findings import Finding, Side
from citevault.evidence.terms import content_terms, shared
from citevault.memory import duplicates, records, reworded
from citevault.memory.records import Record

Relation = Literal["replaces", "conflict", "partial_conflict", "similar"]

# So that `remember` stays cheaper than `ask`, the model reads only the closest pairs.
MODEL_PAIRS = 3
# The share of their terms that two sentences must have in common to be compared.
COMPARED = 0.15
# The same for two memories to count as similar.
SIMILAR = 0.5
_MESSAGES: dict[Relation, str] = {
    "replaces": "It replaces {}",
    "conflict": "It conflicts with, and unless approved with --keep-both replaces, {}",
    "partial_conflict": "It may conflict with, and would stay beside, {}",
    "similar": "It seems to add nothing to {}",
}


class Pair(NamedTuple):
    other: Record
    relation: Relation
    reason: str = ""


class _Sentence(NamedTuple):
    text: str
    terms: set[str]


class _Conflict(NamedTuple):
    is_certain: bool
    """Whether the new sentence surely outdates the old one."""
    reason: str


@dataclass
class Audit:
    """What is known so far of how one proposal relates to other memories."""

    context: Context
    record: Record
    warnings: list[str] = field(default_factory=list)
    pairs: dict[str, Pair | None] = field(default_factory=dict)
    """By the id of each memory that was compared. None for an unrelated one."""
    model_calls: int = 0

    def compare(self, others: list[Record]) -> None:
        """Compare the proposal with those that it has not been compared with yet."""
        for other in others:
            if other.id not in self.pairs:
                self.pairs[other.id] = self._conflicting(other) or self._similar(other)

    def compare_meanings(self, near: list[Record], leaving: list[Record]) -> None:
        """Look for a change that is put in other words. `leaving` are withdrawn by the proposal.

        A model's guess is not enough to archive a memory, so the other one is to stay.
        """
        known = {pair.other.id for pair in self.pairs.values() if pair}
        known |= {memory.id for memory in leaving}
        try:
            changed = reworded.changed_by(self.context, self.record, near, known)
        except ModelUnavailable as error:
            self.warnings.append(f"A change in other words was not looked for. {error}")
            return
        for other in changed:
            reason = f"If it outdates that, send it again as replacing {other.id}."
            self.pairs[other.id] = Pair(other, "partial_conflict", reason)

    def finding(self, pair: Pair) -> Finding:
        """Describe a pair for the reviewer, without the words of a proposal they may not see."""
        other = pair.other
        template = _MESSAGES[pair.relation]
        if not records.is_visible(other, self.context.principal):
            message = template.format(f"another's proposal {other.id}.")
            return Finding(pair.relation, "warning", message, id=other.id)
        noun = "memory" if other.state == "committed" else "proposal"
        message = template.format(f"{noun} {other.id} ({other.attribution}): “{other.content}”")
        return Finding(
            code=pair.relation,
            severity="warning",
            message=f"{message} {pair.reason}".strip(),
            id=other.id,
            sides=[
                Side("This proposal", None, self.record.claim),
                Side(other.name, other.id, other.claim),
            ],
        )

    @cached_property
    def _own_sentences(self) -> dict[str, _Sentence]:
        return _sentences(self.record)

    @cached_property
    def _own_terms(self) -> list[str]:
        return content_terms(self.record.content)

    def _conflicting(self, other: Record) -> Pair | None:
        if other.replaces and other.replaces == self.record.replaces:
            return Pair(other, "conflict", f"Both would replace memory {other.replaces}.")
        new, old = self._own_sentences, _sentences(other)
        dropped = [old[key] for key in old if key not in new]
        added = [new[key] for key in new if key not in old]
        found: dict[str, _Conflict] = {}
        for before, after in product(dropped, added):
            if shared(before.terms, after.terms) < COMPARED:
                continue
            if conflict := self._conflict(after.text, before.text):
                found[before.text] = conflict
        if not found:
            return None
        is_whole = len(found) == len(dropped) and all(one.is_certain for one in found.values())
        reason = next(iter(found.values())).reason
        return Pair(other, "conflict" if is_whole else "partial_conflict", reason)

    def _similar(self, other: Record) -> Pair | None:
        own, theirs = self._own_terms, content_terms(other.content)
        if shared(set(own), set(theirs)) < SIMILAR:
            return None
        if not self.context.encoders.understands(self.record.content):
            self.warnings.append("It is much like another memory. Only English is fully compared.")
        # Order counts: "Ana reports to Ben" adds something to "Ben reports to Ana".
        adds_no_term = own == [term for term in theirs if term in own]
        if adds_no_term and not differ(self.record.content, other.content):
            return Pair(other, "similar")
        return None

    def _conflict(self, new: str, old: str) -> _Conflict | None:
        pair = conflicts.Comparison(new, old)
        if not (pair.may_conflict() and pair.is_alike()):
            return None
        conflict = pair.by_rule()
        if not conflict and self.model_calls < MODEL_PAIRS:
            self.model_calls += 1
            conflict = pair.by_model(self.context.encoders, self.warnings)
        if not conflict:
            return None
        return _Conflict(is_certain=not pair.may_both_hold(), reason=conflict.reason)


def _sentences(memory: Record) -> dict[str, _Sentence]:
    texts = duplicates.sentences(memory.content)
    return {duplicates.folded(text): _Sentence(text, {*content_terms(text)}) for text in texts}
