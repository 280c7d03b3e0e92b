"""Pin the statements of a person's own files, settle the open ones, and list them."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from citevault.checker.verify import MOST_CLAIMS
from citevault.context import Context
from citevault.errors import Conflict, InvalidInput, NotFound
from citevault.evidence.lines import parse_range, split_reference
from citevault.evidence.secrets.typed import has_credential
from citevault.index.filters import Filter
from citevault.pins import choices, lock_file, proposals, statements, withhold
from citevault.pins.checkout import Checkout
from citevault.pins.choices import Choice
from citevault.pins.find_evidence import Finder, Search
from citevault.pins.listing import listed
from citevault.pins.lock import Lock
from citevault.pins.pin_file import Decided, Pinner
from citevault.pins.statements import Stated
from citevault.pins.store import save
from citevault.pins.vault_sources import VaultSources
from citevault.pins.views import PinnedStatement, Pinning
from citevault.progress import Progress, silent
from citevault.settings import StrPath, absolute
from citevault.sources import api as sources
from citevault.sources import freshness

LineRange = tuple[int, int | None]


class Pins:
    def __init__(self, context: Context, search: Search) -> None:
        self._context = context
        self._search = search

    def pin(
        self, *files: StrPath, against: str | None = None, progress: Progress = silent
    ) -> Pinning:
        """Find the evidence for these files' statements, and record it in `citevault.lock`.

        With no files, those that are pinned already. `README.md:10-20` takes only those lines.
        """
        self._context.principal.require_owner("pin a file")
        checkout = self._checkout()
        lock = statements.present_lock(checkout)
        chosen = self._chosen(checkout, lock, files)
        return self._pin(checkout, chosen, against, progress, are_named=bool(files))

    def name_of(self, file: StrPath) -> str:
        """Return a file's name in the lock, with any lines that were given, or refuse it."""
        self._context.principal.require_owner("pin a file")
        checkout = self._checkout()
        [(name, ranges)] = self._chosen(checkout, statements.present_lock(checkout), [file]).items()
        return f"{name}:{split_reference(str(file))[1]}" if ranges else name

    def pin_again(self, file: str, *, progress: Progress = silent) -> Pinning:
        """Look at one pinned file again. If only some of its lines are pinned, that stays so."""
        self._context.principal.require_owner("pin a file")
        checkout = self._checkout()
        if file not in statements.present_lock(checkout).files or not checkout.has(file):
            raise NotFound(f"{file[:200]} is not pinned, or is gone.")
        return self._pin(checkout, {file: []}, None, progress, are_named=False)

    def _pin(
        self,
        checkout: Checkout,
        chosen: dict[str, list[LineRange]],
        against: str | None,
        progress: Progress,
        *,
        are_named: bool,
    ) -> Pinning:
        """Pin the chosen files. A file that is named without lines is pinned whole from then on."""
        lock = statements.present_lock(checkout)
        warnings = sources.sync_all(self._context, embed=False, progress=progress).warnings
        finder = self._finder(checkout, lock, list(chosen), against)
        pinner = Pinner(self._context, checkout, lock, list(chosen))
        shown = []
        for file, ranges in chosen.items():
            stated = self._stated(checkout, lock, file)
            is_whole = not ranges if are_named else file in lock.whole_files
            is_wanted = partial(_is_wanted, ranges=ranges, is_whole=is_whole)
            wanted = list(filter(is_wanted, stated))
            _require_few(file, [each for each in wanted if not each.pin])
            decided = []
            for each in pinner.decide(finder, stated, wanted=is_wanted):
                decided.append(each)
                progress(file, len(decided), len(wanted))
            warnings += pinner.retain(decided)
            pins = [each.pin for each in decided]
            save(checkout, file, pins, make_whole=is_whole, prune=not ranges)
            shown += [each.shown for each in decided]
        return Pinning(shown, list(dict.fromkeys([*warnings, *finder.warnings])))

    def settle(self, file: StrPath, *chosen: Choice) -> Pinning:
        """Pin statements on the owner's word."""
        self._context.principal.require_owner("settle a pin")
        checkout = self._checkout()
        path = self._path(checkout, file)
        pinner, decided = self._on_word(checkout, path, chosen)
        warnings = pinner.retain(decided)
        save(checkout, path, [each.pin for each in decided])
        return Pinning([each.shown for each in decided], warnings)

    def propose(self, file: str, *chosen: Choice) -> Pinning:
        """Propose pins on the caller's word. They reach the lock when a person approves them."""
        self._context.principal.require("read")
        self._context.principal.require("propose")
        checkout = self._checkout()
        path = self._path(checkout, file)
        _, decided = self._on_word(checkout, path, chosen)
        item = proposals.add(self._context, checkout, path, decided)
        return Pinning([each.shown for each in decided], [], proposal=item.id)

    def unsettled(self, file: str, *, from_line: int = 1, limit: int = 10) -> Pinning:
        """A file's first statements that have no pin or a stale one, each with the nearest lines.

        Nothing is recorded.
        """
        self._context.principal.require("read")
        self._context.principal.require("propose")
        checkout = self._checkout()
        lock = statements.present_lock(checkout)
        path = self._path(checkout, file)
        pinner = Pinner(self._context, checkout, lock, [path])
        finder = self._finder(checkout, lock, [path], against=None)
        stated = self._stated(checkout, lock, path)

        def is_wanted(each: Stated) -> bool:
            return each.line >= from_line and not pinner.shown(each, each.pin).is_settled

        found: list[PinnedStatement] = []
        warnings = []
        for each in pinner.decide(finder, stated, wanted=is_wanted):
            shown = each.shown
            if shown.state == "skipped":
                continue
            if len(found) == limit:
                warnings.append(f"There are more, from line {shown.line} on.")
                break
            if shown.is_settled:
                reason = "The first of the nearest lines bear it out, but it has no pin on them."
                shown = replace(
                    shown, state="open", citations=[], nearest=shown.citations, reason=reason
                )
            found.append(shown)
        return Pinning(withhold.statements(self._context, checkout, found), warnings)

    def all(self) -> Pinning:
        """Every statement of the pinned files, as it stands now. No model takes part."""
        self._context.principal.require("read")
        return Pinning(listed(self._context), [])

    def forget(self, *files: StrPath) -> Pinning:
        """Take these files' pins out of the lock. The files need not exist."""
        self._context.principal.require_owner("forget pins")
        checkout = self._checkout()
        with lock_file.changing(checkout.folder) as present:
            lock = statements.following_renames(checkout, present)
            for file in files:
                paths = [
                    checkout.relative(absolute(file, base)) for base in (None, checkout.folder)
                ]
                path = next((path for path in paths if path and path in lock.files), None)
                if not path:
                    raise NotFound(f"{file} is not pinned.", f"Pinned: {', '.join(lock.files)}")
                lock = lock.without_file(path)
            lock_file.write(checkout.folder, lock)
        return Pinning([], [])

    def _on_word(
        self, checkout: Checkout, file: str, chosen: Sequence[Choice]
    ) -> tuple[Pinner, list[Decided]]:
        if not chosen:
            raise InvalidInput("No statement was named.")
        _require_few(file, chosen)
        principal = self._context.principal
        lock = statements.present_lock(checkout)
        pinner = Pinner(self._context, checkout, lock, [file])
        stated = self._stated(checkout, lock, file)
        decided = [
            pinner.on_word_of(
                choices.statement_of(choice, stated, file),
                choices.evidence_of(self._context, checkout, pinner.sources, choice, file),
                judged_by="person" if principal.person else "agent",
                judge=None if principal.person else principal.name,
            )
            for choice in chosen
        ]
        return pinner, decided

    def _checkout(self) -> Checkout:
        if not self._context.db.keeps_files():
            raise Conflict("This node does not have the vault's files.", "Pin on the keeper.")
        return Checkout(self._context.settings.vault, self._context.settings.encoders)

    def _stated(self, checkout: Checkout, lock: Lock, file: str) -> list[Stated]:
        return statements.stated_in(checkout, file, lock.of_file(file))

    def _chosen(
        self, checkout: Checkout, lock: Lock, files: Sequence[StrPath]
    ) -> dict[str, list[LineRange]]:
        """Each file to pin, with the lines that were named in it."""
        if not files and not lock.files:
            raise InvalidInput("Nothing is pinned yet.", "Name a file: `citevault pin README.md`.")
        chosen: dict[str, list[LineRange]] = {}
        for typed in files:
            name, lines = split_reference(str(typed))
            if not lines or choices.path_in_folder(checkout, typed):
                chosen[self._path(checkout, typed)] = []
            else:
                chosen.setdefault(self._path(checkout, name), []).append(parse_range(lines))
        return chosen or {file: [] for file in lock.files if checkout.has(file)}

    def _path(self, checkout: Checkout, typed: StrPath) -> str:
        """The path of a file that may be pinned. Only the owner may name one that is no source."""
        path = choices.path_in_folder(checkout, typed) if self._context.principal.owner else None
        if not path and not (self._context.principal.owner and os.path.lexists(typed)):
            name = choices.source_named(self._context, checkout, str(typed))
            version = VaultSources(self._context.db.read).current(name)
            path = checkout.relative(version.source.path) if version else None
        if not path or not checkout.has(path):
            folder = checkout.folder if self._context.principal.owner else "the vault's folder"
            raise InvalidInput(
                f"{typed} is no file in {folder}, where the lock is.",
                "In your project, run `citevault init` and `citevault add .`, and pin it there.",
            )
        if checkout.is_ignored(path) or has_credential(path):
            message = f"{typed} is ignored by git, or has a credential in its name."
            raise InvalidInput(message, "The lock would carry its words into git.")
        return path

    def _finder(
        self, checkout: Checkout, lock: Lock, files: list[str], against: str | None
    ) -> Finder:
        """Make the finder of evidence for these files.

        Two pinned files that say the same would bear each other out, so neither is evidence.
        """
        context = self._context
        name = choices.source_named(context, checkout, against) if against else None
        if name:
            freshness.require_current(context.db, context.settings, name)
        left_out = [str(checkout.folder / file) for file in (files if name else files + lock.files)]
        digests = {statements.version_of(checkout, file).source.digest for file in files}
        with context.db.read() as tx:
            rows = tx.rows(
                "SELECT path, digest FROM sources WHERE state = 'current' AND visibility = 'shared'"
            )
        left_out += [path for path, digest in rows if path and digest in digests]
        if all(path in left_out for path, _ in rows):
            raise InvalidInput("The vault has no other source.", "First run `citevault add .`.")
        return Finder(context, self._search, Filter(("shared",), path=name, without=left_out))


def _is_wanted(stated: Stated, *, ranges: list[LineRange], is_whole: bool) -> bool:
    if not ranges:
        return is_whole or bool(stated.pin or stated.earlier)
    return any(
        first <= stated.last_line and stated.line <= (last or stated.line) for first, last in ranges
    )


def _require_few(file: str, wanted: Sequence[object]) -> None:
    if len(wanted) > MOST_CLAIMS:
        raise InvalidInput(
            f"{file} has {len(wanted):,} statements; the limit is {MOST_CLAIMS:,} at a time.",
            f"Pin it in parts, such as {file}:1-500.",
        )
