"""Bind the citations of memories that came from files to the sources of this database.

A citation waits until its source has been added. If the cited version is then not at hand, the
citation moves to the current one when that has the same quote under the same headings. Otherwise
it is stale.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from citevault.context import Context
from citevault.errors import CitevaultError, InvalidCitation
from citevault.evidence.anchors import ALIKE
from citevault.evidence.locating import Located, locate
from citevault.evidence.passage import Evidence
from citevault.evidence.source import Citation, covers, digest_of
from citevault.evidence.statements import statements_of
from citevault.evidence.terms import content_terms, shared, term_set
from citevault.index import keywords, passages
from citevault.index.filters import Filter
from citevault.memory import BIND_TASK, file_format, records
from citevault.memory.records import Record
from citevault.sources.track_citations import CitationTracker
from citevault.store import Row, Transaction, edits, versions

_SECTIONS = " › "
# How many passages with a quote's words are looked at, when its source has another name now.
_CANDIDATES = 10


def bind(tx: Transaction, record: Record) -> None:
    """Record what a memory rests on. What is not in the database yet is left to `bind_waiting`."""
    versions.bind(tx, f"memory:{record.id}", record.citations)
    if not all(versions.source_of(tx, c.source, c.digest) for c in record.citations):
        _queue_binding(tx, newest_source=0)


def bind_waiting(context: Context) -> None:
    """Bind the citations whose sources have been added since the last try."""
    with context.db.read() as tx:
        newest_source = tx.value("SELECT coalesce(max(id), 0) FROM sources")
        waiting = _unbound(tx)
    finder = Finder(context)
    for record in waiting:
        citations = finder.citations(record, _leads_in_file(context, record))
        with context.db.write() as tx:
            if records.get(tx, record.id).citations == record.citations:  # else it was purged
                records.set_citations(tx, record, citations)
                versions.bind(tx, f"memory:{record.id}", citations)
    with context.db.write() as tx:
        tx.run("DELETE FROM upkeep WHERE task LIKE ?", f"{BIND_TASK}%")
        if _unbound(tx):
            _queue_binding(tx, newest_source)


def leads_of(tx: Transaction, citations: Iterable[Citation]) -> dict[str, str]:
    """A digest of the list opening or table header over each current quote, by reference."""
    tracker = CitationTracker(tx)
    return {
        cited.reference: _lead(evidence, now, with_labels=bool(cited.context))
        for cited in citations
        if (now := tracker.current(cited))
        for evidence in passages.holding(tx, now)
        if now.quote in evidence.passage.text
    }


class Finder:
    """Finds what the citations of a file mean in this database."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._names_by_digest: dict[str, str] | None = None

    def citations(self, record: Record, leads: Mapping[str, str]) -> list[Citation]:
        return [self._citation(record, c, leads.get(c.reference)) for c in record.citations]

    def _citation(self, record: Record, cited: Citation, lead: str | None) -> Citation:
        with self._context.db.read() as tx:
            if not (source := self._source(tx, cited)):
                return cited
            if versions.text_of(tx, source["id"], cited.digest) is not None:
                exact = replace(cited, source=source["name"], path=source["path"])
                if _resolves(tx, exact):
                    return _with_context(tx, exact)
                cited = replace(cited, digest=file_format.UNKNOWN_DIGEST)
            evidence = passages.of_source(tx, source["id"])
        if cited.quote:
            found = _by_quote(evidence, cited, lead)
        else:
            found = self._by_lines(evidence, cited, record.content)
        if found:
            return found
        with self._context.db.write() as tx:
            versions.add_placeholder(tx, source["id"], cited.digest)
        return replace(cited, source=source["name"], path=source["path"])

    def _source(self, tx: Transaction, cited: Citation) -> Row | None:
        """Find the file that was cited. It may have been renamed, and another given its name."""
        if exact := versions.source_of(tx, cited.source, cited.digest):
            is_shared_file = exact["kind"] == "file" and exact["visibility"] == "shared"
            return exact if is_shared_file else None
        named = tx.row(
            "SELECT s.* FROM source_names n JOIN sources s ON s.id = n.source_id"
            " WHERE n.name = ? AND kind = 'file' AND visibility = 'shared' AND state != 'purged'"
            " ORDER BY s.name = n.name DESC, state = 'current' DESC, s.id DESC",
            cited.source,
        )
        if not cited.quote or (named and _has_similar_text(tx, named, cited.quote)):
            return named
        name = self._name_with(tx, cited.digest) or _only_file_with_quote(tx, cited)
        if not name:
            return named
        return tx.row("SELECT * FROM sources WHERE name = ? AND state = 'current'", name)

    def _name_with(self, tx: Transaction, digest: str) -> str | None:
        if self._names_by_digest is None:
            rows = tx.rows(
                "SELECT digest, name FROM sources"
                " WHERE kind = 'file' AND visibility = 'shared' AND state = 'current'"
            )
            self._names_by_digest = {row["digest"]: row["name"] for row in rows}
        return self._names_by_digest.get(digest)

    def _by_lines(self, evidence: list[Evidence], cited: Citation, content: str) -> Citation | None:
        """Find lines that bear the memory out, for a citation that has no quote to go by."""
        from citevault.checker import check_generated

        for passage in evidence:
            if (place := locate(passage, content)) and _has_same_words(place, content):
                return place.citation
        for place in _likely_places(evidence, cited, content):
            claim = check_generated.judge_quoted(
                self._context.encoders, content, "observation", [place], []
            ).claim
            has_its_words = set(content_terms(content)) <= term_set(place.citation.quote)
            if claim.holds or (claim.support == "unchecked" and has_its_words):
                return place.citation
        return None


def _queue_binding(tx: Transaction, newest_source: int) -> None:
    task = f"{BIND_TASK}{newest_source}"
    tx.run("INSERT INTO upkeep (task) VALUES (?) ON CONFLICT DO NOTHING", task)


def _unbound(tx: Transaction) -> list[Record]:
    holders = tx.rows(
        "SELECT holder, digest, start_line, end_line FROM citations"
        " WHERE holder BETWEEN 'memory:' AND 'memory;'"
    )
    bound = {tuple(row) for row in holders}
    return [
        record
        for record in records.where(tx, "citations != '[]' AND visibility = 'shared'")
        if any(
            (f"memory:{record.id}", cited.digest, cited.start_line, cited.end_line) not in bound
            for cited in record.citations
        )
    ]


def _leads_in_file(context: Context, record: Record) -> dict[str, str]:
    try:
        file = edits.read(context.settings.vault, f"memory/committed/{record.id}.md")
        return file_format.parse(file.text).leads()
    except CitevaultError:
        return {}


def _with_context(tx: Transaction, cited: Citation) -> Citation:
    """Give a citation from a file its context, which the file does not hold."""
    places = (locate(evidence, cited.quote) for evidence in passages.holding(tx, cited))
    same = (place.citation for place in places if place)
    return replace(cited, context=next((c.context for c in same if covers(c, cited)), []))


def _resolves(tx: Transaction, cited: Citation) -> bool:
    try:
        versions.resolve(tx, cited)
    except InvalidCitation:
        return False
    return True


def _lead(evidence: Evidence, cited: Citation, *, with_labels: bool) -> str:
    """A digest of the labels, list opening or table header over a quote, and of its tick box.

    A memory of 0.1.0 has this digest without the labels.
    """
    passage = evidence.passage
    pieces = []
    for part in passage.parts:
        first = passage.start_line + passage.text.count("\n", 0, part.start)
        last = first + passage.text.count("\n", part.start, part.end)
        if first <= cited.end_line and cited.start_line <= last:
            if part.lead is not None:
                pieces.append(passage.leads[part.lead].text)
            if with_labels:
                pieces += ["\0", *passage.context_at(part.start)[len(passage.headings) :]]
            marker = passage.text[: part.start].rpartition("\n")[2]
            pieces.append(marker.strip(" \t>*+-.)0123456789"))
    return digest_of("\n".join(pieces))[-12:]


def _by_quote(evidence: list[Evidence], cited: Citation, lead: str | None) -> Citation | None:
    """Find the same whole statements, under the same headings and the same lead."""
    for passage in evidence:
        place = locate(passage, cited.quote)
        if not place or place.citation.quote.split() != cited.quote.split():
            continue
        before = (cited.section or "").split(_SECTIONS)
        now = (place.citation.section or "").split(_SECTIONS)
        if passage.source != cited.source:  # the title may be the file's name
            before, now = before[1:], now[1:]
        leads = [_lead(passage, place.citation, with_labels=each) for each in (True, False)]
        if before == now and lead in (None, *leads):
            return place.citation
    return None


def _has_same_words(place: Located, content: str) -> bool:
    """Whether the statements there have the memory's words, and no others."""
    text = " ".join(statement.text for statement in place.statements)
    # A memory may have the source's words with their markup, or without.
    return content_terms(content) in (content_terms(text), content_terms(place.citation.quote))


def _likely_places(evidence: list[Evidence], cited: Citation, content: str) -> list[Located]:
    """What is on the cited lines now and, in case those moved, the closest statement."""
    statements = [
        (passage, statement) for passage in evidence for statement in statements_of(passage)
    ]
    found = []
    on_the_lines = [
        (passage, statement)
        for passage, statement in statements
        if statement.citation.start_line <= cited.end_line
        and cited.start_line <= statement.citation.end_line
    ]
    if on_the_lines:
        passage = on_the_lines[0][0]
        own = [statement for holder, statement in on_the_lines if holder is passage]
        found.append(Located(passage.cite(own[0].start, own[-1].end), own))
    if statements:
        terms = term_set(content)
        _, closest = max(statements, key=lambda pair: shared(terms, term_set(pair[1].text)))
        found.append(Located(closest.citation, [closest]))
    return found


def _has_similar_text(tx: Transaction, source: Row, quote: str) -> bool:
    terms = term_set(quote)
    return any(
        quote in evidence.passage.text
        or any(
            shared(terms, term_set(statement.text)) >= ALIKE
            for statement in statements_of(evidence)
        )
        for evidence in passages.of_source(tx, source["id"])
    )


def _only_file_with_quote(tx: Transaction, cited: Citation) -> str | None:
    """The one file of the same added folder that has the quote."""
    within = Filter(visibilities=("shared",), path=cited.source.partition("/")[0])
    found = passages.load(tx, [*keywords.naming(tx, [cited.quote], within, _CANDIDATES)])
    names = {e.source for e in found.values() if e.kind == "file" and cited.quote in e.passage.text}
    return names.pop() if len(names) == 1 else None
