"""Write a file that lies inside another, such as an attachment, as a section of the outer one."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from citevault.errors import CitevaultError, ModelUnavailable, TooLarge
from citevault.evidence.markup import plain
from citevault.evidence.secrets import without_credentials
from citevault.evidence.source import locator_at
from citevault.evidence.syntax import tables
from citevault.evidence.syntax.parse import scan
from citevault.sources import formats, limits
from citevault.sources.formats import writer
from citevault.sources.formats.nesting import nested
from citevault.sources.formats.types import Document, Extraction

MOST_WARNINGS = 10
_NAME_CHARS = 120


@dataclass
class Sections:
    """The text of a mailbox or an archive, as it is being written."""

    outer: Document
    parts: list[tuple[str | None, list[str]]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    chars: int = 0

    def add(self, locator: str | None, blocks: list[str]) -> None:
        self.chars += sum(map(len, blocks))
        if self.chars > limits.TEXT_BYTES:
            raise TooLarge(f"Its text is over {limits.TEXT_BYTES:,} characters.", "Split it.")
        self.parts.append((locator, blocks))

    def read(self, name: str, data: bytes, encoding: str | None = None) -> Extraction:
        """Read an inner file. One that cannot be read gives a marker, and says why."""
        inner = replace(
            self.outer,
            name=name,
            data=data,
            encoding=encoding or self.outer.encoding,
            _set_apart=None,
            _read_linked=None,
        )
        try:
            return (self.outer._read_enclosed or formats.extract)(inner)
        except ModelUnavailable:  # no fault of the file's, so the next sync tries again
            raise
        except CitevaultError as error:
            return Extraction(writer.not_read("file"), warnings=(f"Not indexed. {error.message}",))

    def add_file(self, name: str, heading: str, file: Extraction, *, level: int) -> None:
        """Add an inner file under its heading. Its locators gain its name."""
        name = without_credentials(writer.clean(name))[:_NAME_CHARS]
        # The lines that these name are not those of the whole, which gets its own.
        own = [warning for warning in file.warnings if not warning.startswith("Not read:")]
        self.warnings += [f"{name}: {warning}" for warning in own]
        lead = [writer.heading(level, heading)]
        for label, blocks in _as_markdown(file, level):
            self.add(f"{name}, {label}" if label else name, lead + blocks)
            lead = []

    def assemble(self, title: str | None) -> Extraction:
        warnings = list(dict.fromkeys(map(without_credentials, self.warnings)))
        if len(warnings) > MOST_WARNINGS + 1:
            warnings[MOST_WARNINGS:] = [f"It has {len(warnings) - MOST_WARNINGS:,} more warnings."]
        return writer.assemble(self.parts, title=title, warnings=warnings)


def _as_markdown(file: Extraction, level: int) -> Iterator[tuple[str | None, list[str]]]:
    """Yield the blocks of each page, sheet or turn, with its label."""
    if file.syntax in ("markdown", "plain"):
        lines = nested(file.text, level).split("\n")
        starts = sorted({1, *(line for line, _ in file.locators), len(lines) + 1})
        for start, end in pairwise(starts):
            text = "\n".join(lines[start - 1 : end - 1]).strip("\n")
            yield locator_at(file.locators, start), [text]
    elif file.syntax == "csv":
        yield None, _table(file.text)
    elif file.syntax in ("captions", "turns"):
        yield from _spoken(file)
    else:
        yield None, [writer.code(file.text)]


def _table(text: str) -> list[str]:
    blocks = list(tables.scan(text))
    titles = [writer.paragraph(text[b.start : b.end]) for b in blocks if b.kind == "paragraph"]
    records = [block for block in blocks if block.kind == "row"]
    header = records[0].lead if records else None
    delimiter = tables.delimiter_of(text)
    spans = [*([header] if header else []), *((record.start, record.end) for record in records)]
    rows = [tables.cells_of(text[start:end], delimiter) for start, end in spans]
    if not header:
        return titles + [writer.headerless_row(row) for row in rows]
    return titles + writer.table(dict(enumerate(row)) for row in rows)


def _spoken(file: Extraction) -> Iterator[tuple[str | None, list[str]]]:
    line = 1
    position = 0
    for block in scan(file.text, file.syntax):
        line += file.text.count("\n", position, block.start)
        position = block.start
        words = plain(file.text[block.start : block.end], file.syntax)
        yield locator_at(file.locators, line), [nested(writer.paragraph(words), 0)]
