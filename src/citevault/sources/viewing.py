"""Open a citation for a person to look at: its quote, what governs it, and what became of it."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from citevault.context import Context
from citevault.errors import InvalidInput, NotFound
from citevault.evidence import quote_keys
from citevault.evidence.blocks import Span, Syntax
from citevault.evidence.layout import Layout
from citevault.evidence.source import Citation, Source, locator_at
from citevault.index import passages
from citevault.sources import formats, open_version
from citevault.sources.open_version import Reading
from citevault.sources.track_citations import CitationTracker
from citevault.store import Row, versions

_SYNTAXES: dict[str, Syntax] = {".md": "markdown", ".csv": "csv", ".tsv": "csv"}


@dataclass(frozen=True)
class Opened:
    reading: Reading
    source: Source
    """All that the reader may see of the version. Its first line is `reading.start_line`."""
    row: Row | None
    """Of `sources`. None if the source is hidden from the reader, but for the cited lines."""
    syntax: Syntax
    lines: range
    """The cited lines, if any."""
    quote: Span
    """Where the quote is in the source's text."""

    @cached_property
    def citation(self) -> Citation:
        """The citation that was opened. There must be cited lines."""
        return Citation(
            source=self.source.name,
            digest=self.reading.digest,
            start_line=self.lines[0],
            end_line=self.lines[-1],
            quote=self.source.text[slice(*self.quote)],
            locator=locator_at(self.source.locators, self.lines[0]),
        )

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.source.text, self.syntax, name=self.source.name)

    @property
    def context(self) -> list[str]:
        """What governs the quote's beginning, outermost first."""
        if not self.lines or self.syntax == "csv":  # whose header is shown as that of its table
            return []
        units = self.layout.units_in(*self.quote)
        return list(self.layout.context_of(units[:1])) if units else []


@dataclass(frozen=True)
class Change:
    """What became of a quote in the source's present version."""

    now: Citation | None
    """The same words, or what stands in their place. None if nothing does."""
    was: str | None
    """The quote's whole paragraph or row, to compare with `now`. None if the quote stands."""
    message: str


def open_citation(
    context: Context,
    name: str,
    *,
    digest: str | None,
    cited: tuple[int, int | None] | None,
    quote_key: str = "",
) -> Opened:
    """Open a whole version; or only the cited lines, if the rest is hidden from the reader."""
    context.principal.require("read")

    def read(lines: tuple[int, int | None] | None) -> Reading:
        visible = context.principal.visibilities
        return open_version.read(context.db, context.settings, visible, name, lines, digest, None)

    try:
        reading = read(None)
    except NotFound:
        if not cited:
            raise
        reading = read(cited)
        source = Source(reading.source, reading.text)
        row, syntax = None, _syntax_by_name(reading.source)
    else:
        source, row, syntax = _whole(context, reading)
    lines = _cited_lines(reading, cited)
    return Opened(
        reading=reading,
        source=source,
        row=row,
        syntax=syntax,
        lines=lines,
        quote=_quote(source, lines, quote_key, first_line=reading.start_line),
    )


def change_of(context: Context, opened: Opened) -> Change | None:
    """Follow the quote into the present version. None if there is no newer one to be seen."""
    row = opened.row
    if not (row and opened.lines and opened.reading.state == "changed"):
        return None
    if row["digest"] == opened.reading.digest:
        return None
    with context.db.read() as tx:
        tracker = CitationTracker(tx)
        if same := tracker.current(opened.citation):
            return Change(now=same, was=None, message="The quoted words still stand.")
        now = tracker.successor(opened.citation)
        message = "The quoted words have changed." if now else "The quoted words are gone."
        if tracker.change(opened.citation) == "context":
            message = tracker.what_happened(opened.citation)
    cited = opened.lines[0], opened.lines[-1]
    was = opened.source.between(*(opened.layout.lines_of_blocks(*cited) or cited))
    return Change(now=now, was=was.rstrip("\n"), message=message)


def _whole(context: Context, reading: Reading) -> tuple[Source, Row | None, Syntax]:
    source = Source(reading.source, reading.text)
    with context.db.read() as tx:
        row = versions.source_of(tx, reading.source, reading.digest)
        if not row or row["visibility"] not in context.principal.visibilities:
            return source, None, "plain"
        select = "SELECT locators FROM versions WHERE source_id = ? AND digest = ?"
        locators = json.loads(tx.value(select, row["id"], reading.digest))
        syntax = passages.syntaxes(tx, [row["id"]]).get(row["id"])
    source = replace(source, locators=tuple((line, label) for line, label in locators))
    return source, row, syntax or _syntax_by_name(reading.source)


def _syntax_by_name(name: str) -> Syntax:
    """Only a source's passages record its syntax, and they go when it is removed."""
    if formats.is_converted(name):
        return "markdown"
    return _SYNTAXES.get(PurePosixPath(name).suffix.lower(), "plain")


def _cited_lines(reading: Reading, cited: tuple[int, int | None] | None) -> range:
    if not cited:
        return range(0)
    first, last = cited
    last = reading.total_lines if last is None else last
    if not 1 <= first <= last <= reading.total_lines:
        hint = f"Its lines are 1-{reading.total_lines}."
        raise InvalidInput(f"{reading.source} has no lines {first}-{last}.", hint)
    return range(first, last + 1)


def _quote(source: Source, lines: range, key: str, *, first_line: int) -> Span:
    """Find the quote in its lines. Without a key that names it, it is all of them."""
    if not lines:
        return 0, 0
    offset = sum(map(len, source.lines[: lines.start - first_line]))
    text = source.between(lines[0] - first_line + 1, lines[-1] - first_line + 1)
    start, end = quote_keys.find(key, text) or (0, len(text.rstrip("\r\n")))
    return offset + start, offset + end
