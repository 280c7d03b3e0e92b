"""Find out what has become of the lines that a pin rests on. No model takes part."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from citevault.errors import CitevaultError
from citevault.evidence import quote_checksums
from citevault.evidence.anchors import Followed
from citevault.evidence.findings import Change
from citevault.evidence.layout import Unit
from citevault.evidence.quote_checksums import Found
from citevault.evidence.source import Citation
from citevault.evidence.version import Version
from citevault.pins.checkout import Checkout, short_hash
from citevault.pins.lock import Lines
from citevault.pins.refactored import Refactored, lookalikes, refactored
from citevault.pins.rows import only_other_cells_changed
from citevault.pins.successors import successor_in
from citevault.pins.vault_sources import VaultSources
from citevault.sources import formats
from citevault.sources.track_citations import difference

# A change is told in one sentence if neither side is longer.
SHORT_CHARS = 160


@dataclass(frozen=True)
class Outcome:
    change: Change | Literal["absent"]
    old: Citation
    new: Citation | None = None
    """The same words where they stand now, or what took their place."""
    message: str = ""
    is_edit: bool = False
    """Whether `new` is plainly the old lines with a change."""

    @property
    def is_stale(self) -> bool:
        return self.change in ("context", "words")


class Follower:
    """Follows pinned lines to where they are now, each only once. It lasts for one command."""

    def __init__(
        self, checkout: Checkout, vault: VaultSources | None, *, pinned_files: Collection[str]
    ) -> None:
        """`vault` has the sources outside the folder. Evidence never moves into `pinned_files`."""
        self._checkout = checkout
        self._vault = vault
        self._pinned_files = pinned_files
        self._outcomes: dict[tuple[Lines, str], Outcome] = {}

    def follow(self, lines: Lines, statement: str) -> Outcome:
        """Say what has become of the lines that a statement rests on."""
        if (lines, statement) not in self._outcomes:
            self._outcomes[lines, statement] = self._search(lines, statement)
        return self._outcomes[lines, statement]

    def copies(self, lines: Lines) -> list[str]:
        """The other text files that have these lines, and the names with which they recur."""
        if not lines.path or formats.is_converted(lines.path):
            return []
        files = [version.source.name for version, _ in self._homes(lines, statement="")]
        return list({*files, *lookalikes(self._checkout.version(lines.path), lines)})

    def _search(self, lines: Lines, statement: str) -> Outcome:
        old = Citation(
            source=lines.name,
            digest=lines.digest,
            start_line=lines.first,
            end_line=lines.last,
            quote=lines.quote,
            locator=lines.locator,
            path=str(self._checkout.folder / lines.path) if lines.path else None,
            context=list(lines.context),
        )
        if not lines.path:
            return self._in_vault(lines, old, statement)
        if not self._checkout.has(lines.path):
            gone = Outcome(
                "words",
                old,
                message=f"{lines.path} was deleted, and no other file has these lines.",
            )
            moved = self._moved(lines, old, statement)
            return moved or self._renamed_and_edited(lines, old, statement) or gone
        try:
            if self._checkout.file_hash(lines.path) == lines.file_hash:
                return Outcome("none", old, new=old)
            outcome = _in_version(self._checkout.version(lines.path), lines, old, statement)
        except CitevaultError as error:
            return Outcome("words", old, message=f"{lines.path} has changed. {error.message}")
        may_have_moved = not (outcome.is_edit or formats.is_converted(lines.path))
        if outcome.is_stale and may_have_moved:
            return self._moved(lines, old, statement) or outcome
        return outcome

    def _in_vault(self, lines: Lines, old: Citation, statement: str) -> Outcome:
        known = self._vault.find(old) if self._vault else None
        if not known:
            return Outcome("absent", old, message=f"{lines.name} is not on this machine.")
        if not known.version:
            return Outcome("words", old, message=f"{lines.name} was {known.state}.")
        old = replace(old, quote=known.old_quote(lines.checksums))
        return _in_version(known.version, lines, old, statement)

    def _moved(self, lines: Lines, old: Citation, statement: str) -> Outcome | None:
        """Find the lines in a file that did not have them before."""
        if lines.path and (same := self._same_bytes(lines)):
            moved = replace(old, source=same, path=str(self._checkout.folder / same))
            return Outcome("none", old, new=moved)
        for version, found in self._homes(lines, statement):
            if isinstance(found, Refactored):
                return _as_refactored(version, found, old)
            return _found(version, found.change, found.units, old)
        return None

    def _homes(self, lines: Lines, statement: str) -> Iterator[tuple[Version, Found | Refactored]]:
        """Yield the other files that have these lines as they are, then those that say the same."""
        for version in self._others(lines, lines.quote, same_numbers=True):
            found = quote_checksums.find(version.layout, lines.checksums)
            if found.change in ("none", "neighbour"):
                yield version, found
        if formats.is_code(lines.name):
            for version in self._others(lines, _longest_word(lines), same_numbers=True):
                if same := refactored(version, lines, statement):
                    yield version, same

    def _same_bytes(self, lines: Lines) -> str | None:
        for path in self._candidates(lines, lines.quote):
            try:
                if self._checkout.file_hash(path) == lines.file_hash:
                    return path
            except CitevaultError:
                continue
        return None

    def _renamed_and_edited(self, lines: Lines, old: Citation, statement: str) -> Outcome | None:
        for version in self._others(lines, _longest_word(lines)):
            outcome = _in_version(version, lines, old, statement)
            if outcome.is_edit:
                return outcome
        return None

    def _others(self, lines: Lines, words: str, *, same_numbers: bool = False) -> Iterator[Version]:
        name = _longest_word(lines)
        is_narrowed = same_numbers and formats.is_code(lines.name) and name.isascii()
        for path in self._candidates(lines, words):
            if is_narrowed and not self._checkout.may_have_code(path, name, lines.quote):
                continue
            try:
                yield self._checkout.version(path)
            except CitevaultError:
                continue

    def _candidates(self, lines: Lines, words: str) -> Iterator[str]:
        for path in self._checkout.others_with(words, like=lines.name):
            if self._vault and self._vault.is_taken_out(self._checkout.folder / path):
                continue  # or its name and words would come back, in the lock
            if path not in self._pinned_files and short_hash(path) not in lines.also_in:
                yield path


def _longest_word(lines: Lines) -> str:
    return max(re.findall(r"\w+", lines.quote), key=len, default="")


def _in_version(version: Version, lines: Lines, old: Citation, statement: str) -> Outcome:
    change, units = quote_checksums.find(version.layout, lines.checksums)
    if change in ("none", "neighbour"):
        return _found(version, change, units, old)
    if same := refactored(version, lines, statement):
        return _as_refactored(version, same, old)
    successor = successor_in(version.layout, lines, old.quote or statement)
    # The same words under something else may be another setting's, which was there all along.
    if change == "context" and not (successor and successor.is_edit):
        return _found(version, change, units, old)
    if not successor:
        return Outcome("words", old, message=f"{old.reference} is gone.")
    new = version.cite(successor.units)
    is_row = version.layout.blocks[successor.units[0].block].kind == "row"
    if is_row and successor.is_edit and only_other_cells_changed(old.quote, new, statement):
        return _found(version, "neighbour", successor.units, old)
    return Outcome("words", old, new, message=_was_and_is(old, new), is_edit=successor.is_edit)


def _as_refactored(version: Version, same: Refactored, old: Citation) -> Outcome:
    new = version.cite(same.units)
    if same.new_names:
        names = ", ".join(f"{before} is now {after}" for before, after in same.new_names.items())
        return Outcome("neighbour", old, new, message=f"{new.reference} stands, but {names}.")
    return _found(version, "neighbour" if same.has_other_comments else "none", same.units, old)


def _found(version: Version, change: Change, units: list[Unit], old: Citation) -> Outcome:
    new = version.cite(units)
    message = ""
    if change == "neighbour":
        message = f"{new.reference} stands, but what is beside it has changed."
    elif change == "context":
        message = f"What governs {new.reference} has changed."
        if old.path:  # of other sources, the old context is not kept
            message += f" {difference(Followed.into_context((*old.context,), (*new.context,)))}"
    return Outcome(change, old, new, message=message.strip())


def _was_and_is(old: Citation, new: Citation) -> str:
    was, now = (" ".join(cited.quote.split()) for cited in (old, new))
    if was == now:
        return f"One of the copies of {old.reference} has changed."
    if not was or max(len(was), len(now)) > SHORT_CHARS:
        return f"{new.reference} has changed."
    if was.endswith((".", "!", "?", ":", ",")):
        return f"{new.reference} was “{was}”, and is now “{now}”"
    return f"{new.reference} was {was}, and is now {now}"
