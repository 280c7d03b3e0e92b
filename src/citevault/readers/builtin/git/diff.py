"""The lines that a change removed from a file and added to it, masked."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from citevault.errors import NotADocument, TooLarge
from citevault.readers.builtin.git.changes import DIFF_OPTIONS, Change
from citevault.readers.builtin.git.checkout import Checkout
from citevault.readers.builtin.git.contents import NO_FILE, Contents, Version

_HUNK = re.compile(rb"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)


class Line(NamedTuple):
    number: int
    """In the old version if it was removed, and in the new one if it was added."""
    text: str
    is_added: bool


class Diff(NamedTuple):
    hunks: list[list[Line]]
    old: Version
    new: Version

    @property
    def lines(self) -> list[Line]:
        return [line for hunk in self.hunks for line in hunk]

    def masked(self, text: str) -> str:
        """Mask a text that may repeat a secret of either version without saying what it is."""
        return self.old.masked.elsewhere(self.new.masked.elsewhere(text))

    def heading_of(self, line: Line) -> str | None:
        """The nearest line above that is indented less, such as a function's first."""
        lines = (self.new if line.is_added else self.old).lines
        if depth := _indentation(line.text):
            for above in reversed(lines[: line.number - 1]):
                if above.strip() and _indentation(above) < depth:
                    return above
        return None


def diff_of(checkout: Checkout, contents: Contents, change: Change, later: Sequence[str]) -> Diff:
    """Compare a file's two versions, or raise `NotADocument`. `later` are its later names."""
    names = {*change.names, *later}
    contents.require_shown(names)
    if change.is_submodule or change.old_blob == change.blob:
        return Diff(hunks=[], old=NO_FILE, new=NO_FILE)

    def version(blob: str | None) -> Version:
        if not blob:
            return NO_FILE
        return contents.version(names, checkout.output("cat-file", "blob", blob))

    try:
        old = version(change.old_blob)
        new = version(change.blob)
        if change.old_blob and change.blob:
            spans = list(_changed_spans(checkout, change.old_blob, change.blob))
        else:
            spans = [(range(1, len(old.lines) + 1), range(1, len(new.lines) + 1))]
    except TooLarge as error:
        raise NotADocument(f"It is over {checkout.max_bytes:,} bytes.") from error
    hunks = [
        _lines(old, removed, is_added=False) + _lines(new, added, is_added=True)
        for removed, added in spans
    ]
    return Diff(hunks=[hunk for hunk in hunks if hunk], old=old, new=new)


def _changed_spans(checkout: Checkout, old_blob: str, blob: str) -> Iterator[tuple[range, range]]:
    """Yield the numbers of the lines that each hunk removes, and of those that it adds."""
    options = (*DIFF_OPTIONS, "--text", "--unified=0", "--inter-hunk-context=0", "--no-relative")
    for hunk in _HUNK.finditer(checkout.output("diff", *options, old_blob, blob)):
        old_start, old_count, start, count = map(int, hunk.groups(b"1"))
        yield range(old_start, old_start + old_count), range(start, start + count)


def _lines(version: Version, numbers: range, *, is_added: bool) -> list[Line]:
    texts = version.lines[numbers.start - 1 : numbers.stop - 1]
    return [Line(number, text, is_added) for number, text in enumerate(texts, numbers.start)]


def _indentation(text: str) -> int:
    return len(text) - len(text.lstrip())
