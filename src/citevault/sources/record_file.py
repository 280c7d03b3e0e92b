"""The last stage of a sync: keep a file out if it was taken out, and otherwise record it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from citevault.sources import attachments, catalog, exclusions
from citevault.sources.catalog import FileResult
from citevault.sources.exclusions import Exclusion
from citevault.sources.identity import Identified
from citevault.sources.moved_folders import hash_of_file
from citevault.sources.read_file import FileOutcome
from citevault.store import Transaction, stored_path


@dataclass(frozen=True)
class Named:
    """The paths that the owner named. They come in although they were taken out."""

    paths: Collection[str] = ()
    even_if_purged: bool = True

    def takes_back(self, path: str, exclusion: Exclusion | None) -> bool:
        is_purged = bool(exclusion and exclusion.purged)
        return path in self.paths and (self.even_if_purged or not is_purged)


def record(tx: Transaction, file: Identified, named: Named) -> tuple[FileResult, str | None]:
    """Returns the result, and the path that the source had if it moved."""
    outcome, came_from = file.outcome, file.came_from
    continues = came_from.source_id if came_from else None
    mail = attachments.file_of(outcome.path)
    if mail != outcome.path and not _has_source(tx, mail):
        return FileResult(outcome.name, "skipped", "Its mail was removed meanwhile."), None
    if file.resembles and not named.takes_back(outcome.path, file.resembles):
        _keep_out_apart(tx, outcome, file.resembles)
    exclusion = _exclusion_of(tx, file)
    if exclusion:
        if not named.takes_back(outcome.path, exclusion):
            if outcome.content:
                content = outcome.content
                exclusions.update(tx, exclusion.with_content(content.source, content.file_hash))
            return catalog.record(tx, _skipped(outcome, exclusion.reason))
        exclusions.delete(tx, exclusion)
        continues = exclusion.source_id
        if outcome.content:
            for version in exclusions.of_copies(tx, outcome.content.source.digest):
                if version.is_only_a_version:
                    exclusions.delete(tx, version)
    elif outcome.content and not continues and not _has_source(tx, outcome.path):
        content = outcome.content
        originals = exclusions.of_copies(tx, content.source.digest, content.file_hash)
        if not all(named.takes_back(outcome.path, original) for original in originals):
            return catalog.record(tx, _skipped(outcome, exclusions.COPY))
        for original in originals:
            exclusions.update(tx, replace(original, bars_copies=False))
    return catalog.record(tx, outcome, continues=continues)


def _keep_out_apart(tx: Transaction, outcome: FileOutcome, like: Exclusion) -> None:
    """Give a file that may or may not be one that was taken out an exclusion of its own.

    So it cannot leak, and to purge it or take it back does nothing to the other's history.
    """
    path = stored_path(outcome.path)
    if exclusions.get(tx, like.id) and not exclusions.at(tx, path):
        own = Exclusion(
            path=path, purged=like.purged, bars_copies=like.bars_copies, only_alike=True
        )
        exclusions.add(tx, own)


def _exclusion_of(tx: Transaction, file: Identified) -> Exclusion | None:
    """As it stands in this transaction, since a file may be removed while it is read."""
    came_from = file.came_from
    at_path = exclusions.at(tx, stored_path(file.outcome.path))
    if not came_from:
        return at_path or _moved_out_of_folder(tx, file.outcome)
    if came_from.exclusion:
        own = exclusions.get(tx, came_from.exclusion.id)
    else:
        own = exclusions.at(tx, came_from.path or "")
        if own and own.source_id != came_from.source_id:
            own = None
    if at_path and at_path != own:  # another file has taken its place
        exclusions.update(tx, replace(at_path, missing=True))
    return own


def _moved_out_of_folder(tx: Transaction, outcome: FileOutcome) -> Exclusion | None:
    """A removed folder is not scanned, so nothing else sees another file take a name in it."""
    if not outcome.content or _has_source(tx, outcome.path):
        return None
    for original in exclusions.of_copies(tx, outcome.content.source.digest):
        if original.with_folder and hash_of_file(Path(original.path or "")) != original.file_hash:
            return original
    return None


def _has_source(tx: Transaction, path: str) -> bool:
    return bool(tx.value("SELECT source_id FROM files WHERE path = ?", path))


def _skipped(outcome: FileOutcome, reason: str) -> FileOutcome:
    if outcome.state == "skipped" and not outcome.recipe:
        return outcome  # it was not even read, for a reason of its own
    return replace(outcome, state="skipped", reason=reason, content=None)
