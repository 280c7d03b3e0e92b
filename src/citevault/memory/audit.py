"""How a proposal stands to the memories that are like it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from citevault.checker import conflicts
from citevault.checker.distinct_facts import differ
from citevault.context import Context
from citevault.evidence.findings import Finding, Side
from citevault.evidence.terms import content_terms, shared
from citevault.memory import duplicates, records
from citevault.memory.records import Record

Relation = Literal["replaces", "conflict", "partial_conflict", "similar"]

# So that `remember` stays cheaper than `ask`, the model reads only the likest pairs.
MODEL_PAIRS = 3
# The shares of their terms that sentences need to be compared, and memories to be similar.
COMPARED, SIMILAR = 0.15, 0.5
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


@dataclass
class Audit:
    context: Context
    record: Record
    warnings: list[str]
    pairs: dict[str, Pair | None] = field(default_factory=dict)
    """By the id of each memory that was compared."""
    asked: int = 0

    def compare(self, others: list[Record]) -> None:
        for other in others:
            if other.id not in self.pairs:
                self.pairs[other.id] = self._pair(other)

    def finding(self, pair: Pair) -> Finding:
        other, own = pair.other, Side("This proposal", None, self.record.claim)
        message = _MESSAGES[pair.relation]
        if not records.is_seen(other, self.context.principal):
            waiting = message.format(f"another's proposal {other.id}.")
            return Finding(pair.relation, "warning", waiting, id=other.id)
        what = "memory" if other.state == "committed" else "proposal"
        message = message.format(f"{what} {other.id} ({other.said}): “{other.content}”")
        sides = [own, Side(other.name, other.id, other.claim)]
        message = f"{message} {pair.reason}".strip()
        return Finding(pair.relation, "warning", message, id=other.id, sides=sides)

    def _pair(self, other: Record) -> Pair | None:
        if other.replaces and other.replaces == self.record.replaces:
            return Pair(other, "conflict", f"Both would replace memory {other.replaces}.")
        new, old = (_sentences(memory) for memory in (self.record, other))
        changed = [old[key] for key in old if key not in new]
        found = {
            before.text: conflict
            for before in changed
            for after in (new[key] for key in new if key not in old)
            if shared(before.terms, after.terms) >= COMPARED
            if (conflict := self._conflict(after.text, before.text))
        }
        if found:
            whole = len(found) == len(changed) and all(sure for sure, _ in found.values())
            reason = next(iter(found.values()))[1]
            return Pair(other, "conflict" if whole else "partial_conflict", reason)
        own, theirs = (content_terms(memory.content) for memory in (self.record, other))
        if shared({*own}, {*theirs}) < SIMILAR:
            return None
        if not self.context.encoders.understands(self.record.content):
            self.warnings.append("It is much like another memory. Only English is fully compared.")
        within = own == [term for term in theirs if term in own]  # in order: who reports to whom
        return (
            Pair(other, "similar")
            if within and not differ(self.record.content, other.content)
            else None
        )

    def _conflict(self, one: str, other: str) -> tuple[bool, str] | None:
        """Whether the one surely outdates the other, and why."""
        pair = conflicts.Comparison(one, other)
        if not (pair.is_alike() and pair.may_conflict()):
            return None
        if not (conflict := pair.by_rule()) and self.asked < MODEL_PAIRS:
            self.asked += 1
            conflict = pair.by_model(self.context.encoders, self.warnings)
        return conflict and (not pair.may_both_hold(), conflict.reason)


def _sentences(memory: Record) -> dict[str, _Sentence]:
    said = duplicates.sentences(memory.content)
    return {duplicates.folded(text): _Sentence(text, {*content_terms(text)}) for text in said}
