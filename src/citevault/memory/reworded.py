"""Find the memories that a proposal changes in other words, by meaning and not by shared terms."""

from difflib import SequenceMatcher
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from citevault.checker.conflicts import Comparison
from citevault.context import Context
from citevault.encoders import Encoders
from citevault.index import embedding
from citevault.memory import duplicates, records
from citevault.memory.records import Record

if TYPE_CHECKING:
    from citevault.index.vectors import Floats

# The vectors of this many of the newest passages are read. Shared terms find older memories.
MOST_SEARCHED = 2000
# This many memories are taken from each of: the closest vectors, the closest terms, the inbox.
SHORTLIST = 5
# The entailment model calls much unrelated text a contradiction, so the cosine must reach this.
RELATED = 0.3
# It is slow, and reads only this many of the closest pairs of sentences.
MOST_READ = 3
# In log odds, and in both directions.
CONTRADICTS = 3.5
# With this share of their words in the same order, two sentences have the same wording.
SAME_WORDING = 0.5


class _Candidate(NamedTuple):
    cosine: float
    memory: Record
    old: str
    new: str


def changed_by(
    context: Context, record: Record, near: list[Record], known: set[str]
) -> list[Record]:
    """Find active memories of its scope that cannot hold beside it, other than the `known` ones.

    `near` are those that share its terms, closest first. Raises `ModelUnavailable`.
    """
    encoders = context.encoders
    if not encoders.understands(record.content):
        return []
    shortlist = {
        memory.id: memory
        for memory in [*near[:SHORTLIST], *_by_meaning(context, record)]
        if memory.id not in known and encoders.understands(memory.content)
    }
    changed: dict[str, Record] = {}
    for candidate in _closest_sentences(encoders, record, list(shortlist.values()))[:MOST_READ]:
        if candidate.memory.id not in changed and _contradict(encoders, candidate):
            changed[candidate.memory.id] = candidate.memory
    return list(changed.values())


def _by_meaning(context: Context, record: Record) -> list[Record]:
    """The memories with the closest vectors, and the newest proposals, which have none yet."""
    scope = (record.visibility, record.project_key)
    in_scope = "visibility = ? AND project_key = ?"
    with context.db.read() as tx:
        newest = f"{in_scope} AND state = 'proposed' ORDER BY number DESC LIMIT ?"
        pending = records.where(tx, newest, *scope, SHORTLIST)
        rows = tx.rows(
            "SELECT p.id, m.id FROM memories m JOIN passages p ON p.source_id = m.source_id"
            f" WHERE {in_scope} AND state = 'committed' ORDER BY number DESC LIMIT ?",
            *scope,
            MOST_SEARCHED,
        )
    if not rows:
        return pending
    from citevault.index.vectors import Vectors  # NumPy is slow to import

    memory_of = {row[0]: row[1] for row in rows}
    [vector] = context.encoders.embedder().embed([record.content])
    model = embedding.model_key(context.encoders)
    with context.db.read() as tx:
        cosines = Vectors.of(tx, model, list(memory_of)).cosines(vector)
        closest = sorted(cosines, key=lambda passage: -cosines[passage])[:SHORTLIST]
        return [*(records.get(tx, memory_of[passage]) for passage in closest), *pending]


def _closest_sentences(
    encoders: Encoders, record: Record, others: list[Record]
) -> list[_Candidate]:
    """Pair its sentences with the related ones of the others, closest first."""
    own = duplicates.sentences(record.content)
    theirs = [(other, text) for other in others for text in duplicates.sentences(other.content)]
    if not theirs:
        return []
    texts = list(dict.fromkeys([*own, *(text for _, text in theirs)]))
    vectors: dict[str, Floats] = dict(zip(texts, encoders.embedder().embed(texts), strict=True))
    candidates = [
        _Candidate(cosine=float(vectors[old] @ vectors[new]), memory=memory, old=old, new=new)
        for (memory, old), new in product(theirs, own)
        if old not in own
    ]
    related = [each for each in candidates if each.cosine >= RELATED and not _is_look_alike(each)]
    return sorted(related, key=lambda each: -each.cosine)


def _is_look_alike(pair: _Candidate) -> bool:
    """Whether the same wording says it of something else, which the model takes for a conflict."""
    old, new = (duplicates.folded(text).split() for text in (pair.old, pair.new))
    if SequenceMatcher(a=old, b=new, autojunk=False).ratio() < SAME_WORDING:
        return False
    comparison = Comparison(pair.new, pair.old)
    if comparison.may_both_hold() or comparison.changes_purpose():
        return True
    # The rules pass over a change of two figures at once, such as a meeting's day and its hour.
    return not (comparison.may_conflict() or comparison.changes_one_subject())


def _contradict(encoders: Encoders, pair: _Candidate) -> bool:
    # One direction at a time, since the first clears most pairs.
    return all(
        encoders.entailer().judge([texts])[0].contradicts > CONTRADICTS
        for texts in ((pair.new, pair.old), (pair.old, pair.new))
    )
