"""Compare the passages that are new with all the others. Each batch commits."""

import math
from collections.abc import Sequence

from citevault.checker.assertions import Assertion, assertion_of
from citevault.checker.candidates import Candidates
from citevault.checker.pairs import Neighbours
from citevault.checker.rivals import RivalFinder, Rivals
from citevault.conflicts import records
from citevault.conflicts.records import Depth, PassageRow, Place, Record
from citevault.context import Context
from citevault.evidence.decisions import id_of
from citevault.evidence.statements import statements_of
from citevault.index import embedding, passages
from citevault.index.vectors import Vectors
from citevault.progress import Progress

BATCH = 600
LOADED_AT_ONCE = 2000
NEAREST_PASSAGES = 4
# The entailment model reads one pair for this many assertions, so its time follows the text's size.
ASSERTIONS_A_READ = 12
# A small vault, or an edit, gets this many all the same.
FEWEST_READ = 32


def scan(context: Context, progress: Progress) -> list[str]:
    """Bring the stored conflicts up to date with the index. Returns warnings."""
    warnings: list[str] = []
    finder = RivalFinder(context.encoders, warnings)
    with context.db.write() as tx:
        records.drop_outdated(tx)
    with context.db.read() as tx:
        rows = records.passages(tx)
        vectors = Vectors.of_kind(tx, embedding.model_key(context.encoders), "file")
    vectors = vectors.only(row.id for row in rows)
    with_vector = set(vectors.ids.tolist())
    if any(row.depth == Depth.WORDS for row in rows):
        finder.load_models()

    def possible(row: PassageRow) -> Depth:
        if not finder.has_models:
            return Depth.WORDS
        return Depth.VECTORS if row.id in with_vector else Depth.MODELS

    due = [row for row in rows if row.depth is None or row.depth < possible(row)]
    if not due:
        return warnings
    corpus = Corpus(context, rows, vectors, progress)
    batches = math.ceil(len(due) / BATCH)
    done = 0
    for first in range(batches):
        progress("Comparing", done, len(due))
        # Each batch is spread over the vault, so that a part rich in likely pairs gets more reads.
        batch = due[first::batches]
        neighbours = corpus.neighbours(batch, finder)
        most_read = max(FEWEST_READ, len(neighbours) // ASSERTIONS_A_READ)
        rivals = finder.among(neighbours, corpus.index, most_read=most_read)
        found = [corpus.record_of(each) for each in rivals]
        done += len(batch)
        with context.db.write() as tx:
            records.save(tx, [row._replace(depth=possible(row)) for row in batch], found)
    progress("Comparing", len(due), len(due))
    return warnings


class Corpus:
    """The assertions of all the passages."""

    def __init__(
        self, context: Context, rows: Sequence[PassageRow], vectors: Vectors, progress: Progress
    ) -> None:
        self._by_passage: dict[int, list[Assertion]] = {row.id: [] for row in rows}
        self._places: dict[Assertion, Place] = {}
        for done in range(0, len(rows), LOADED_AT_ONCE):
            progress("Reading", done, len(rows))
            self._load(context, rows[done : done + LOADED_AT_ONCE])
        progress("Reading", len(rows), len(rows))
        self._vectors = vectors.only(key for key, found in self._by_passage.items() if found)
        self._source_of = {row.id: row.source_id for row in rows}
        self.index = Candidates(list(self._places))

    def neighbours(self, batch: Sequence[PassageRow], finder: RivalFinder) -> Neighbours:
        """For each of the batch's assertions, those that may be about the same thing."""
        own = [one for row in batch for one in self._by_passage[row.id]]
        found = {}
        for one, nearest in zip(own, self._nearest_passages(own, finder), strict=True):
            near = [other for passage in nearest for other in self._by_passage[passage]]
            found[one] = self.index.of(one, near)
        return found

    def record_of(self, rivals: Rivals) -> Record:
        # In the order of their texts, so that a decision means the same wherever they stand.
        first, second = sorted((rivals.one, rivals.other), key=lambda side: side.text)
        return Record(
            id=id_of(first.text, second.text),
            first=self._places[first],
            second=self._places[second],
            judged_by=rivals.judged_by,
            strength=rivals.strength,
            is_doubtful=rivals.is_doubtful,
        )

    def _nearest_passages(self, own: Sequence[Assertion], finder: RivalFinder) -> list[list[int]]:
        """By each one's own vector, since a remark may have little to do with its passage."""
        queries = finder.vectors_of(own) if own and len(self._vectors.ids) else None
        if queries is None:
            return [[] for _ in own]
        return self._vectors.nearest_in_other_groups(
            queries,
            own_groups=[self._places[one].source_id for one in own],
            group_of=self._source_of,
            count=NEAREST_PASSAGES,
        )

    def _load(self, context: Context, rows: Sequence[PassageRow]) -> None:
        with context.db.read() as tx:
            loaded = passages.load(tx, [row.id for row in rows])
        for row in rows:
            for statement in statements_of(loaded[row.id]) if row.id in loaded else ():
                if assertion := assertion_of(statement):
                    self._by_passage[row.id].append(assertion)
                    self._places[assertion] = Place(row.source_id, row.hash, statement.start)
