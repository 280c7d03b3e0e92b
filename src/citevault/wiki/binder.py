"""Find the lines that a footnote means, which is called binding it.

A footnote has only the start of a digest. If the vault has that version, the footnote is bound to
it. If the source has changed, it is bound to where its words stand now, provided that their setting
(their whole sentences and all that governs them) is as it was. Otherwise it stays unbound, and so
stale.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

from citevault.evidence.context import endings, without_context
from citevault.evidence.layout import Layout
from citevault.evidence.passage import Evidence
from citevault.evidence.quote_checksums import QuoteChecksums, checksums_of
from citevault.evidence.source import BY_HAND, TOMBSTONE, Citation, Source, locator_at
from citevault.evidence.splitting import split_passages
from citevault.evidence.statements import Statement, referent_of, statements_of
from citevault.index import passages
from citevault.index.listing import cite_heading, heading_text
from citevault.index.outline import Outline
from citevault.store import Row, Transaction, versions
from citevault.wiki.text import checksums, footnotes, web_links
from citevault.wiki.text.content import Content, Sentence, Verdict

# How many parsed versions are kept in memory at a time.
CACHED = 64
# Copies of a sentence are counted up to here, since each count is a checksum to try.
MOST_COPIES = 20
Candidates = dict[tuple[str, str], Row]
"""By a footnote's name and short digest, the source that it most likely means."""


class SettingChecksums:
    """Gives the checksums by which a page's cited lines are known in later versions of them."""

    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self._layout = lru_cache(CACHED)(self._read_layout)

    def of(self, content: Content) -> Iterator[str]:
        for cited in content.cited.values():
            layout = self._layout(cited.source, cited.digest)
            if layout and (units := layout.units_cited(cited)):
                setting = checksums_of(layout, units)
                yield _checksum(cited, setting, copies=setting.copies)

    def _read_layout(self, name: str, digest: str) -> Layout | None:
        source = versions.source_of(self._tx, name, digest)
        if not source:
            return None
        text = versions.text_of(self._tx, source["id"], digest)
        syntax = passages.syntaxes(self._tx, [source["id"]]).get(source["id"])
        return Layout(text, syntax, name=name) if text and syntax else None


class _Version:
    """One retained version of a source."""

    def __init__(self, tx: Transaction, row: Row, version: Row) -> None:
        locators = tuple(map(tuple, json.loads(version["locators"])))
        self.source = Source(row["name"], version["text"], locators=locators, path=row["path"])
        self.passages = passages.of_source(tx, row["id"])
        if self.passages and row["digest"] != version["digest"]:
            # Only the current version is indexed, so this one is split as that was.
            source = self.source
            indexed = self.passages[0].passage
            title = indexed.headings[0] if indexed.headings else ""
            self.passages = [
                Evidence(
                    passage=passage, source=source.name, digest=source.digest, path=source.path
                )
                for passage in split_passages(
                    source.text, indexed.syntax, title, locators, name=source.name
                )
            ]

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.source.text, self.passages[0].passage.syntax, name=self.source.name)

    @cached_property
    def statements(self) -> dict[str, list[Statement]]:
        by_text = defaultdict(list)
        for evidence in self.passages:
            for statement in statements_of(evidence):
                by_text[statement.text].append(statement)
        return dict(by_text)

    @cached_property
    def headings(self) -> dict[str, list[Citation]]:
        outline = Outline(self.passages, self.source.text)
        by_text = defaultdict(list)
        for evidence in self.passages:
            for block in outline.blocks(evidence):
                if block.part.kind == "heading":
                    by_text[heading_text(block)].append(cite_heading(block))
        return dict(by_text)

    @cached_property
    def addresses(self) -> list[Citation]:
        return list(web_links.definitions(self.passages).values())

    def saying(self, text: str) -> list[Statement]:
        """The statements that a page's sentence quotes, with or without context before them."""
        return next(filter(None, map(self.statements.get, endings(text))), [])

    def places(self, cited: Citation, sentence: Sentence) -> list[Citation]:
        """Find where a footnote's words may stand, the likeliest place first."""
        text = sentence.claim.text
        if cited.quote and cited.quote != text and (found := self._places_of_quote(cited.quote)):
            return found
        matching = self.saying(text) or [
            statement
            for words, statements in self.statements.items()
            if words in text or text.rstrip(".") in words
            for statement in statements
        ]
        matching = sorted(matching, key=lambda statement: -len(statement.text))
        own = [statement.citation for statement in matching]
        leads = [statement.lead for statement in matching if statement.lead]
        referents = [referent.citation for referent in map(referent_of, matching) if referent]
        # A heading is no statement, and is quoted only to point to its section.
        headings = self.headings.get(endings(text)[-1], [])
        # A later footnote may be for the line that defines a link's address.
        addresses = self.addresses if len(sentence.labels) > 1 else []
        return [*own, *leads, *referents, *headings, *addresses]

    def _places_of_quote(self, quote: str) -> list[Citation]:
        pattern = r"\s+".join(map(re.escape, quote.split()))
        found = []
        for match in re.finditer(pattern, self.source.text):
            first = self.source.text.count("\n", 0, match.start()) + 1
            found.append(self.cite(first, first + match[0].count("\n"), match[0]))
        return found

    def cite(self, first: int, last: int, quote: str) -> Citation:
        above = [e.passage for e in self.passages if e.passage.start_line <= first]
        context = []
        if above:
            skipped = above[-1].text.split("\n")[: first - above[-1].start_line]
            start = sum(len(line) + 1 for line in skipped)
            context = above[-1].context_at(start, start + len(quote))
        return Citation(
            source=self.source.name,
            digest=self.source.digest,
            start_line=first,
            end_line=last,
            quote=quote,
            locator=locator_at(self.source.locators, first),
            path=self.source.path,
            section=" › ".join(above[-1].headings) if above else None,
            context=context,
        )


class Binder:
    """Binds footnotes to the versions of their candidate sources. It lasts for one transaction."""

    def __init__(self, tx: Transaction, candidates: Candidates) -> None:
        self._tx = tx
        self.candidates = candidates
        self._version = lru_cache(CACHED)(self._read_version)

    def bound(self, content: Content) -> Content:
        """Return the content with as many of its footnotes bound as can be."""
        notes = dict(content.notes)
        for sentence in [*content.sentences, *content.sentences_in(content.generated)]:
            if sentence.claim.text == TOMBSTONE:
                continue
            for label in sentence.labels:
                if label in notes and not footnotes.is_bound(notes[label]):
                    notes[label] = self._find(content, sentence, label) or notes[label]
        for cited in notes.values():
            self._link(cited)
        return replace(self._with_verdicts(content, notes), notes=notes)

    def _with_verdicts(self, content: Content, notes: dict[str, Citation]) -> Content:
        """Judge the sentences that came without a verdict: a quote, if its lines say just that."""
        verdicts = dict(content.verdicts)
        reworded = []
        cited_before = content.cited
        for sentence in content.sentences:
            if sentence.claim.reason != BY_HAND or not sentence.labels:
                continue
            label = sentence.labels[0]
            before = cited_before.get(label)
            if before is None or before == notes.get(label):  # it was not bound just now
                continue
            version = self._version(before.source, before.digest, notes[label].digest)
            matching = version.saying(sentence.claim.text) if version else []
            words = without_context(replace(sentence.claim, citations=[notes[label]]))
            if any(s.citation == notes[label] and s.text == words for s in matching):
                verdicts[sentence.key] = Verdict("quoted")
            else:  # they are a person's words, whatever the file's hash suggested
                reworded.append(sentence.key)
        generated = content.generated
        if reworded:
            generated = content.with_sentences(dict.fromkeys(reworded, "")).generated
        return replace(content, verdicts=verdicts, generated=generated)

    def _find(self, content: Content, sentence: Sentence, label: str) -> Citation | None:
        cited = content.notes[label]
        row = self.candidates.get((cited.source, cited.digest))
        if not row:
            return None
        if same := self._version(cited.source, cited.digest, cited.digest):
            return _in_same_version(same, cited, sentence)
        later = self._version(cited.source, cited.digest, row["digest"])
        if not later or not later.passages:
            return None
        if checksums.of_setting(cited, checksums.ANYWHERE) in content.checksums:
            return _by_words(later, cited, sentence, label)
        for place in later.places(cited, sentence):
            if not (units := later.layout.units_cited(place)):
                continue
            setting = checksums_of(later.layout, units)
            # With fewer copies than there were, the one that went may be the one that was cited.
            if any(
                _checksum(cited, setting, copies=copies) in content.checksums
                for copies in range(1, min(setting.copies, MOST_COPIES) + 1)
            ):
                return place
        return None

    def _link(self, cited: Citation) -> None:
        """Tie a footnote to its source by a version without text, so that a purge reaches it."""
        if row := self.candidates.get((cited.source, cited.digest)):
            versions.add_placeholder(self._tx, row["id"], cited.digest)

    def _read_version(self, name: str, short_digest: str, wanted: str) -> _Version | None:
        """Load the version of a footnote's source whose digest begins with `wanted`."""
        row = self.candidates[name, short_digest]
        version = self._tx.row(
            "SELECT digest, locators, text FROM versions"
            " WHERE source_id = ? AND digest LIKE ? AND text IS NOT NULL",
            row["id"],
            f"{wanted}%",
        )
        return _Version(self._tx, row, version) if version else None


def _checksum(cited: Citation, setting: QuoteChecksums, *, copies: int) -> str:
    described = [setting.words, setting.context, str(min(copies, MOST_COPIES))]
    return checksums.of_setting(cited, "\0".join(described))


def _in_same_version(version: _Version, cited: Citation, sentence: Sentence) -> Citation | None:
    lines = cited.start_line, cited.end_line
    for place in version.places(cited, sentence):
        if (place.start_line, place.end_line) == lines:
            return place
    if not 1 <= cited.start_line <= cited.end_line <= len(version.source.lines):
        return None
    # A person has reworded the sentence, which still rests on these lines.
    quote = version.source.between(*lines).strip()
    return version.cite(*lines, quote) if quote else None


def _by_words(
    version: _Version, cited: Citation, sentence: Sentence, label: str
) -> Citation | None:
    """Bind a footnote that has no record of its setting, if its words are in the source once."""
    if cited.quote and cited.quote != sentence.claim.text:
        found = version.places(cited, sentence)
        found = [place for place in found if place.quote.split() == cited.quote.split()]
        return found[0] if len(found) == 1 else None
    matching = version.saying(sentence.claim.text)
    if len(matching) != 1:
        return None
    # A row is cited first, and then its table's header.
    return matching[0].citation if label == sentence.labels[0] else matching[0].lead
