"""How a proposal stands to the memories that are like it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from citevault.checker import conflicts
from citevault.checker.differences import differ
from citevault.context import Context
from citevault.evidence.terms import content_terms, shared
from citevault.memory import likeness, records
from citevault.memory.records import Record
from citevault.review.findings import Finding, Side

Relation = Literal["replaces", "conflict", "partial_conflict", "similar"]

# So that `remember` stays cheaper than `ask`, the model reads only the likest pairs.
MODEL_PAIRS = 3
# The shares of their terms that sentences need to be compared, and memories to be similar.
COMPARED, SIMILAR = 0.15, 0.6
_MESSAGES: dict[Relation, str] = {
    "replaces": "It replaces {}",
    "conflict": "It conflicts with, and would replace, {}",
    "partial_conflict": "It conflicts in part with, and would stay beside, {}",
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
            whole = len(found) == len(changed)
            reason = next(iter(found.values())).reason
            return Pair(other, "conflict" if whole else "partial_conflict", reason)
        own, theirs = ({t for s in said.values() for t in s.terms} for said in (new, old))
        adds = own - theirs or differ(self.record.content, other.content)
        return Pair(other, "similar") if not adds and shared(own, theirs) >= SIMILAR else None

    def _conflict(self, one: str, other: str) -> conflicts.Conflict | None:
        if not conflicts.framed_alike(one, other):
            return None
        pair = conflicts.Comparison(one, other)
        if not pair.may_conflict():
            return None
        if (ruled := pair.by_rule()) or self.asked >= MODEL_PAIRS:
            return ruled
        self.asked += 1
        return pair.by_model(self.context.encoders, self.warnings)


def _sentences(memory: Record) -> dict[str, _Sentence]:
    said = likeness.sentences(memory.content)
    return {likeness.folded(text): _Sentence(text, {*content_terms(text)}) for text in said}
