"""Report the pinned statements whose evidence has changed, from the files alone."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from citevault.errors import InvalidInput
from citevault.evidence.findings import Finding
from citevault.pins import statements
from citevault.pins.checkout import Checkout
from citevault.pins.follow import Follower, Outcome
from citevault.pins.lock import Lock, Pin
from citevault.pins.statements import Stated
from citevault.pins.vault_sources import VaultSources

PURGED = "A source that it rested on was purged."
WITHOUT_EVIDENCE = "No evidence was found for it."
NOT_PINNED = "It is new or was edited, and has no pin."
_FROM_GRAVEST = ("words", "context", "absent", "neighbour", "none")


def findings(
    checkout: Checkout, vault: VaultSources | None, *, only: Collection[str] | None = None
) -> list[Finding]:
    """Check every pinned file, or `only` these. With no `vault`, outside sources are absent."""
    lock = statements.present_lock(checkout)
    follower = Follower(checkout, vault, pinned_files=lock.files)
    files = [file for file in lock.files if only is None or file in only]
    return [finding for file in files for finding in _of_file(checkout, follower, lock, file)]


def _gravest(outcomes: list[Outcome]) -> Outcome | None:
    """Return the outcome with the gravest change."""
    return min(outcomes, key=lambda outcome: _FROM_GRAVEST.index(outcome.change), default=None)


def _of_file(checkout: Checkout, follower: Follower, lock: Lock, file: str) -> Iterator[Finding]:
    pins = lock.of_file(file)
    if not checkout.has(file):
        message = f"It is pinned, but is gone. `citevault pin --forget {file}` confirms that."
        yield Finding(code="unpinned", severity="warning", message=message, file=file)
        return
    try:
        stated = statements.stated_in(checkout, file, pins)
    except InvalidInput as error:
        # Passing would say that its statements were checked.
        yield Finding(code="unreadable", severity="blocking", message=error.message, file=file)
        return
    is_whole = file in lock.whole_files
    for each in stated:
        if finding := _of_statement(follower, each, is_whole=is_whole):
            yield replace(finding, claim=each.text, file=file, line=each.line)
    if not is_whole:
        for pin in statements.without_statement(pins, stated):
            message = "This pinned statement is gone, or was rewritten."
            yield Finding("unpinned", "warning", message, claim=pin.statement, file=file)


def _of_statement(follower: Follower, stated: Stated, *, is_whole: bool) -> Finding | None:
    pin = stated.pin
    if stated.earlier:
        message = f"It was edited since it was pinned, as “{stated.earlier.statement}”"
        return Finding("unpinned", "warning", message)
    if pin is None:
        return Finding("unpinned", "warning", NOT_PINNED) if is_whole else None
    if pin.state == "open":
        return Finding("unpinned", "warning", WITHOUT_EVIDENCE)
    return _of_evidence(follower, pin)


def _of_evidence(follower: Follower, pin: Pin) -> Finding | None:
    if pin.was_purged:
        return Finding(code="stale", severity="blocking", message=PURGED, change="words")
    outcome = _gravest([follower.follow(lines, pin.statement) for lines in pin.evidence])
    if not outcome or outcome.change == "none":
        return None
    if outcome.change == "absent":
        return Finding(code="absent", severity="warning", message=outcome.message, old=outcome.old)
    return Finding(
        code="stale" if outcome.is_stale else "neighbour",
        severity="blocking" if outcome.is_stale else "warning",
        message=outcome.message,
        old=outcome.old,
        new=outcome.new,
        change=outcome.change,
    )
