"""Split a pinned file into its statements, and give each the pin that it has."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from citevault.checker.draft import statements_in
from citevault.errors import CitevaultError, InvalidInput
from citevault.evidence.statements import Statement
from citevault.evidence.version import Version
from citevault.pins import lock_file
from citevault.pins.checkout import Checkout
from citevault.pins.lock import Lock, Pin

# A pinned file that is gone was renamed to the file that has this share of its statements.
RENAMED_SHARE = 0.5
# So many of its longest statements are sought.
MOST_SOUGHT = 5


@dataclass(frozen=True)
class Stated:
    """A statement where it stands now."""

    file: str
    statement: Statement
    pin: Pin | None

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
    paired: dict[int, Pin] = {}
    left = _pair(statements, pins, paired, key=lambda text, under: (squeezed(text), under))
    _pair(statements, left, paired, key=lambda text, under: squeezed(text))
    return [
        Stated(file=file, statement=statement, pin=paired.get(position))
        for position, statement in enumerate(statements)
    ]


def version_of(checkout: Checkout, file: str) -> Version:
    try:
        return checkout.version(file)
    except CitevaultError as error:
        raise InvalidInput(f"{file} cannot be read. {error.message}", error.hint) from error


def without_statement(pins: list[Pin], stated: list[Stated]) -> list[Pin]:
    """The pins whose statements were edited or deleted."""
    standing = {squeezed(each.text) for each in stated}
    return [pin for pin in pins if squeezed(pin.statement) not in standing]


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


def _under(statement: Statement) -> tuple[str, ...]:
    passage = statement.evidence.passage
    return tuple(filter(None, passage.headings))


def _pair(
    statements: list[Statement],
    pins: list[Pin],
    paired: dict[int, Pin],
    *,
    key: Callable[[str, tuple[str, ...]], Hashable],
) -> list[Pin]:
    """Add to `paired` the statements and pins that have the same key. Returns the other pins."""
    waiting = defaultdict(list)
    for pin in pins:
        waiting[key(pin.statement, pin.under)].append(pin)
    for position, statement in enumerate(statements):
        if position not in paired and (same := waiting[key(statement.text, _under(statement))]):
            paired[position] = same.pop(0)
    return [pin for same in waiting.values() for pin in same]
