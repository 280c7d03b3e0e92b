"""Write the keyword index: for each term, the places where it stands.

A transaction's new passages become one *segment*, with a row in `postings` for each of their terms.
Small segments are merged, so that a search reads few rows. A removed passage only gets the length
0, and its places stay until its segment is built again from `passage_terms`.

Passage ids are divided into *zones*, and a segment lies within one. A *place* is a 32-bit number:
the passage's offset in its zone, and then the term's position in the passage.
"""

import hashlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from citevault.store import Transaction

ZONE = 1 << 16
POSITION_BITS = 16
CONTEXT_START = 1 << 15
"""The first position of the terms of a passage's path and headings. Its text starts at 0."""
# Each part has this many positions. Any further terms share one, and are found only as words.
# Those on both sides of it stay free, so that no phrase is found across them.
_POSITIONS = CONTEXT_START - 3
_LONGEST = (1 << 16) - 1
# Segments are merged when together they are this many times as large as the oldest of them.
MERGE_FACTOR = 16
# PostgreSQL cannot index a long text, so a longer term is stored as its hash.
TERM_CHARS = 200


class Segment(NamedTuple):
    first_id: int
    last_id: int
    passages: int
    """Without the removed ones."""
    terms: int
    """The sum of those passages' lengths."""
    removed: int
    """How many removed passages still have places in it."""

    @property
    def zone(self) -> int:
        return self.first_id // ZONE


class _Inverted(NamedTuple):
    """What a segment is to hold."""

    lengths: dict[int, int]
    """The number of terms in each passage, by its id."""
    places: dict[str, "array[int]"]


def key_of(term: str) -> str:
    """What a term is stored under."""
    return term if len(term) <= TERM_CHARS else hashlib.sha256(term.encode()).hexdigest()


def in_order(tx: Transaction) -> list[Segment]:
    rows = tx.rows("SELECT first_id, last_id, passages, terms, removed FROM segments ORDER BY 1")
    return [Segment(*row) for row in rows]


def by_zone(segments: Iterable[Segment]) -> dict[int, list[Segment]]:
    zones: dict[int, list[Segment]] = {}
    for segment in segments:
        zones.setdefault(segment.zone, []).append(segment)
    return zones


def lengths_of(tx: Transaction, first_id: int, last_id: int) -> "array[int]":
    """The length of each passage from `first_id`, which is no id inside a segment, to `last_id`."""
    lengths = array("H", [0]) * (last_id - first_id + 1)
    select = "SELECT first_id, lengths FROM segments WHERE first_id BETWEEN ? AND ?"
    for start, packed in tx.rows(select, first_id, last_id):
        own = array("H", packed)
        lengths[start - first_id : start - first_id + len(own)] = own
    return lengths


def next_id(tx: Transaction) -> int:
    """The first free passage id. That of a removed passage is not free while it has places."""
    last = tx.value(
        "SELECT max(id) FROM (SELECT max(id) AS id FROM passages"
        " UNION ALL SELECT max(last_id) FROM segments) AS both_ids"
    )
    return int(last or 0) + 1


def is_behind(tx: Transaction) -> bool:
    """Whether some passages are in no segment, as after an upgrade."""
    last_passage, last_in_segment = _last_ids(tx)
    return last_passage > last_in_segment


def add(tx: Transaction, terms: Iterable[tuple[int, str, str]]) -> None:
    """Index passages, each given as its id, the terms of its context, and those of its text."""
    tx.insert("passage_terms", ("rowid", "context", "body"), terms)
    tx.defer(update)


def remove(tx: Transaction, ids: Sequence[int]) -> None:
    """Take out passages, whose ids are given in order."""
    tx.run_many("DELETE FROM passage_terms WHERE rowid = ?", [(passage,) for passage in ids])
    select = "SELECT first_id, last_id, lengths FROM segments WHERE first_id <= ? AND last_id >= ?"
    for first_id, last_id, packed in tx.rows(select, ids[-1], ids[0]):
        lengths = array("H", packed)
        inside = (passage - first_id for passage in ids if first_id <= passage <= last_id)
        own = [index for index in inside if lengths[index]]
        terms = sum(lengths[index] for index in own)
        for index in own:
            lengths[index] = 0
        tx.run(
            "UPDATE segments SET passages = passages - ?, removed = removed + ?,"
            " terms = terms - ?, lengths = ? WHERE first_id = ?",
            len(own),
            len(own),
            terms,
            lengths.tobytes(),
            first_id,
        )
    tx.defer(update)


def update(tx: Transaction) -> None:
    """Put the new passages into segments, rebuild those that are mostly removed, and merge."""
    last_passage, last_in_segment = _last_ids(tx)
    start = last_in_segment + 1
    while start <= last_passage:
        end = (start // ZONE + 1) * ZONE - 1
        _store(tx, _invert(tx, start, end))
        start = end + 1
    for segment in in_order(tx):
        if segment.removed > segment.passages:
            _rebuild(tx, segment)
    zones = list(by_zone(in_order(tx)).values())
    for zone in zones:
        # Only the last zone can still grow, so each of the others becomes one segment.
        due = _due_for_merging(zone) if zone is zones[-1] else zone
        if len(due) > 1:
            _merge(tx, due)


def erase_removed(tx: Transaction) -> None:
    """Leave no term or place of any removed passage."""
    for segment in in_order(tx):
        if segment.removed:
            _rebuild(tx, segment)


def rebuild_all(tx: Transaction) -> None:
    tx.run("DELETE FROM postings")
    tx.run("DELETE FROM segments")
    update(tx)


def are_sound(tx: Transaction) -> bool:
    """Whether the segments hold just what `passage_terms` says."""
    segments = in_order(tx)
    passages = tx.value("SELECT count(*) FROM passage_terms")
    if passages != sum(segment.passages for segment in segments):
        return False
    return all(_is_sound(tx, segment) for segment in segments)


def _is_sound(tx: Transaction, segment: Segment) -> bool:
    expected = _invert(tx, segment.first_id, segment.last_id)
    packed = tx.value("SELECT lengths FROM segments WHERE first_id = ?", segment.first_id)
    if packed != _packed(expected.lengths, segment.first_id, segment.last_id):
        return False
    offsets = {passage % ZONE for passage in expected.lengths}
    stored = {}
    for term, data in tx.rows(
        "SELECT term, places FROM postings WHERE segment = ?", segment.first_id
    ):
        places = array("I", data[: len(data) // 4 * 4])
        if segment.removed:
            places = array("I", [place for place in places if place >> POSITION_BITS in offsets])
        if places:
            stored[term] = places
    return stored == expected.places


def _last_ids(tx: Transaction) -> tuple[int, int]:
    """The last id that has terms, and the last that a segment covers."""
    [(last_passage, last_in_segment)] = tx.rows(
        "SELECT (SELECT max(rowid) FROM passage_terms) AS passage,"
        " (SELECT last_id FROM segments ORDER BY first_id DESC LIMIT 1) AS segment"
    )
    return last_passage or 0, last_in_segment or 0


def _invert(tx: Transaction, first_id: int, last_id: int) -> _Inverted:
    """Turn the terms of each passage in a range of ids into the places of each term."""
    lengths = {}
    places: dict[str, array[int]] = defaultdict(partial(array, "I"))
    for passage, context, body in tx.rows(
        "SELECT rowid, context, body FROM passage_terms WHERE rowid BETWEEN ? AND ? ORDER BY rowid",
        first_id,
        last_id,
    ):
        start = (passage % ZONE) << POSITION_BITS
        length = 0
        for terms, first in ((body.split(), start), (context.split(), start + CONTEXT_START)):
            for place, term in enumerate(terms[:_POSITIONS], first):
                places[term].append(place)
            for term in terms[_POSITIONS:]:
                places[term].append(first + _POSITIONS + 1)
            length += len(terms)
        lengths[passage] = min(max(length, 1), _LONGEST)
    for term in [term for term in places if len(term) > TERM_CHARS]:
        places[key_of(term)] = places.pop(term)
    return _Inverted(lengths, places)


def _store(tx: Transaction, inverted: _Inverted) -> None:
    if not inverted.lengths:
        return
    segment = Segment(
        first_id=min(inverted.lengths),
        last_id=max(inverted.lengths),
        passages=len(inverted.lengths),
        terms=sum(inverted.lengths.values()),
        removed=0,
    )
    lengths = _packed(inverted.lengths, segment.first_id, segment.last_id)
    _insert(tx, segment, lengths, inverted.places)


def _packed(lengths: Mapping[int, int], first_id: int, last_id: int) -> bytes:
    ids = range(first_id, last_id + 1)
    return array("H", [lengths.get(passage, 0) for passage in ids]).tobytes()


def _insert(
    tx: Transaction, segment: Segment, lengths: bytes, places: Mapping[str, "array[int]"]
) -> None:
    tx.insert("segments", (*Segment._fields, "lengths"), [(*segment, lengths)])
    rows = ((segment.first_id, term, places[term].tobytes()) for term in sorted(places))
    tx.insert("postings", ("segment", "term", "places"), rows)


def _delete(tx: Transaction, first_id: int, last_id: int) -> None:
    tx.run("DELETE FROM postings WHERE segment BETWEEN ? AND ?", first_id, last_id)
    tx.run("DELETE FROM segments WHERE first_id BETWEEN ? AND ?", first_id, last_id)


def _rebuild(tx: Transaction, segment: Segment) -> None:
    _delete(tx, segment.first_id, segment.last_id)
    _store(tx, _invert(tx, segment.first_id, segment.last_id))


def _due_for_merging(segments: list[Segment]) -> list[Segment]:
    """The longest run of the newest segments that has outgrown its first."""
    size = sum(segment.terms for segment in segments)
    for index, segment in enumerate(segments):
        if size >= MERGE_FACTOR * segment.terms:
            return segments[index:]
        size -= segment.terms
    return []


def _merge(tx: Transaction, segments: list[Segment]) -> None:
    """Join neighbouring segments. Their places are in order already, so they are only appended."""
    merged = Segment(
        first_id=segments[0].first_id,
        last_id=segments[-1].last_id,
        passages=sum(segment.passages for segment in segments),
        terms=sum(segment.terms for segment in segments),
        removed=sum(segment.removed for segment in segments),
    )
    lengths = lengths_of(tx, merged.first_id, merged.last_id)
    places: dict[str, array[int]] = defaultdict(partial(array, "I"))
    for segment in segments:
        select = "SELECT term, places FROM postings WHERE segment = ?"
        for term, packed in tx.rows(select, segment.first_id):
            places[term].frombytes(packed)
    _delete(tx, merged.first_id, merged.last_id)
    _insert(tx, merged, lengths.tobytes(), places)
