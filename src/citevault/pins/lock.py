"""What `citevault.lock` holds."""

from dataclasses import dataclass, field
from typing import Literal

from citevault.evidence.quote_checksums import QuoteChecksums
from citevault.evidence.source import JudgedBy

State = Literal["pinned", "open", "skipped"]


@dataclass(frozen=True, kw_only=True)
class Lines:
    """Lines that a statement rests on. Only a file that git shares has its words here."""

    path: str | None = None
    """Relative to the vault's folder, with forward slashes."""
    source: str | None = None
    """The name in the vault, of a source that has no `path`."""
    first: int
    last: int
    locator: str | None = None
    context: tuple[str, ...] = ()
    quote: str = ""
    digest: str
    file_hash: str | None = None
    """Of the file's bytes. While it is the same, the file need not be read."""
    checksums: QuoteChecksums
    also_in: tuple[str, ...] = ()
    """Hashes of the other paths that had these words, and of the other names that had this value.

    With them, a copy is not taken for a move, nor a sibling for a new name.
    """

    @property
    def name(self) -> str:
        return self.path or self.source or ""


@dataclass(frozen=True, kw_only=True)
class Pin:
    """A statement that was looked at, whether or not evidence was found."""

    file: str
    statement: str
    under: tuple[str, ...] = ()
    """Its headings and labels, which tell it from the same words elsewhere in the file."""
    state: State
    judged_by: JudgedBy | None = None
    judge: str | None = None
    """The agent's name, if one judged."""
    evidence: tuple[Lines, ...] = ()
    was_purged: bool = False
    """Whether a purge took some of its evidence away."""


@dataclass(frozen=True)
class Lock:
    whole_files: frozenset[str] = frozenset()
    """The files of which every statement should have a pin. In others, only some were chosen."""
    pins: list[Pin] = field(default_factory=list)

    @property
    def files(self) -> list[str]:
        return sorted({*self.whole_files, *(pin.file for pin in self.pins)})

    def of_file(self, file: str) -> list[Pin]:
        return [pin for pin in self.pins if pin.file == file]

    def with_file(self, file: str, pins: list[Pin], *, is_whole: bool) -> "Lock":
        rest = self.without_file(file)
        whole_files = rest.whole_files | {file} if is_whole else rest.whole_files
        return Lock(whole_files=whole_files, pins=[*rest.pins, *pins])

    def without_file(self, file: str) -> "Lock":
        return Lock(
            whole_files=self.whole_files - {file},
            pins=[pin for pin in self.pins if pin.file != file],
        )
