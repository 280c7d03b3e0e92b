"""Split a pinned file into its statements, and give each the pin that it has."""

from collections import defaultdict
from dataclasses import dataclass, replace

from citevault.checker.draft import statements_in
from citevault.errors import CitevaultError, InvalidInput
from citevault.evidence.layout import unwrapped
from citevault.evidence.statements import Statement
from citevault.evidence.terms import shared, term_set
from citevault.evidence.version import Version
from citevault.pins import lock_file
from citevault.pins.checkout import Checkout
from citevault.pins.lock import Lock, Pin

# A pinned file that is gone was renamed to the file that has this share of its statements.
RENAMED_SHARE = 0.5
# So many of its longest statements are sought.
MOST_SOUGHT = 5
# A statement was edited from one with which it shares so many of their terms.
EDITED_SHARE = 0.5


@dataclass(frozen=True)
class Stated:
    """A statement where it stands now."""

    file: str
    statement: Statement
    pin: Pin | None
    earlier: Pin | None = None
    """If it has no pin: that of the statement from which it seems to have been edited."""

    @property
    def text(self) -> str:
        return self.statement.text

    @property
    def line(self) -> int:
        return self.statement.citation.start_line

    @property
    def last_line(self) -> int:
        return self.statement.citation.end_line

    @property
    def under(self) -> tuple[str, ...]:
        return _under(self.statement)


def stated_in(checkout: Checkout, file: str, pins: list[Pin]) -> list[Stated]:
    """List a file's statements. A pin follows its words, however they were moved or wrapped."""
    version = version_of(checkout, file)
    statements = statements_in(version.source.text, version.syntax)
    exact = {_key(pin.statement, pin.under): pin for pin in pins}
    stated = [
        Stated(file=file, statement=each, pin=exact.get(_key(each.text, _under(each))))
        for each in statements
    ]
    by_words = defaultdict(list)
    for pin in without_statement(pins, stated):
        by_words[squeezed(pin.statement)].append(pin)
    for position, each in enumerate(stated):
        if not each.pin and (moved := by_words.get(squeezed(each.text))):
            stated[position] = replace(each, pin=moved.pop(0))
    return _with_earlier(stated, without_statement(pins, stated))


def version_of(checkout: Checkout, file: str) -> Version:
    try:
        return checkout.version(file)
    except CitevaultError as error:
        raise InvalidInput(f"{file} cannot be read. {error.message}", error.hint) from error


def without_statement(pins: list[Pin], stated: list[Stated]) -> list[Pin]:
    """The pins that none of these statements has, or had before an edit."""
    standing = {pin for each in stated for pin in (each.pin, each.earlier)}
    return [pin for pin in pins if pin not in standing]


def _present_path(
    checkout: Checkout, file: str, pins: list[Pin], *, taken: list[str]
) -> str | None:
    """Where a pinned file is now. It cannot have become one of the `taken` files."""
    if checkout.has(file):
        return file
    evidence = {lines.path for pin in pins for lines in pin.evidence}
    sought = sorted((pin.statement for pin in pins), key=len)[-MOST_SOUGHT:]
    paths = dict.fromkeys(path for text in sought for path in checkout.others_with(text, like=file))
    for path in paths:
        if path in taken or path in evidence:
            continue
        try:
            kept = sum(each.pin is not None for each in stated_in(checkout, path, pins))
        except InvalidInput:
            continue
        if kept >= RENAMED_SHARE * len(pins):
            return path
    return None


def present_lock(checkout: Checkout) -> Lock:
    return following_renames(checkout, lock_file.read(checkout.folder))


def following_renames(checkout: Checkout, lock: Lock) -> Lock:
    """Return the lock with each pinned file that was renamed under its new path."""
    for file in lock.files:
        pins = lock.of_file(file)
        path = _present_path(checkout, file, pins, taken=lock.files)
        if path and path != file:
            moved = [replace(pin, file=path) for pin in pins]
            is_whole = file in lock.whole_files
            lock = lock.without_file(file).with_file(path, moved, is_whole=is_whole)
    return lock


def squeezed(text: str) -> str:
    return "".join(text.split())


def _key(text: str, under: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(squeezed, (text, *under)))


def _under(statement: Statement) -> tuple[str, ...]:
    """Its headings and labels. A row has its header's words in its own text."""
    leads = (
        [] if statement.kind == "row" else [unwrapped(each.text) for each in statement.governors]
    )
    # A paragraph that merely stands above a list is no label, and is edited on its own.
    labels = [lead for lead in leads if not lead.endswith(".")]
    return tuple(filter(None, (*statement.evidence.passage.headings, *labels)))


def _with_earlier(stated: list[Stated], left_over: list[Pin]) -> list[Stated]:
    """Give each pin that lost its statement to the unpinned statement that is most like it."""
    with_evidence = [pin for pin in left_over if pin.evidence]
    if not with_evidence:
        return stated
    unpinned = {
        position: term_set(each.text) for position, each in enumerate(stated) if not each.pin
    }
    for pin in with_evidence:
        terms = term_set(pin.statement)
        shares = {position: shared(terms, own) for position, own in unpinned.items()}
        best = max(shares, key=shares.__getitem__, default=None)
        if best is not None and shares[best] >= EDITED_SHARE:
            stated[best] = replace(stated[best], earlier=pin)
            del unpinned[best]
    return stated
