"""Find where the memories' files and the database disagree, for `doctor`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from citevault.context import Context
from citevault.errors import CitevaultError
from citevault.memory import deleted_files, duplicates, file_format, files, import_edits, records
from citevault.memory.records import Record
from citevault.store import Transaction, edits, versions

# What a memory's file says of it, and an edit cannot change. Each clone has its own approver.
_FIXED = ("id", "author", "worded_by", "time", "project")


@dataclass(frozen=True)
class Disagreement:
    path: str
    message: str
    hint: str | None = None
    """What a person must do. With none, taking the file in or writing it again mends it."""


def disagreements(tx: Transaction, context: Context) -> Iterator[Disagreement]:
    """Compare the files with the database, and change nothing."""
    vault = context.settings.vault
    for folder in files.FOLDERS.values():
        for name in sorted(file.name for file in (vault / folder).glob("[!.]*.md")):
            path = f"{folder}/{name}"
            try:
                file = edits.read(vault, path)
                memory = import_edits.owner_of(tx, path)
                found = _of_memory(tx, memory, file) if memory else _of_unknown_file(tx, file)
            except CitevaultError as error:
                found = Disagreement(path, error.message, error.hint or "Correct the file.")
            if found:
                yield found
    for path in sorted(deleted_files.paths(tx, vault)):
        yield Disagreement(path, "It was deleted, and its memory is not archived yet.")


def _of_unknown_file(tx: Transaction, file: edits.File) -> Disagreement:
    if archived := deleted_files.archived_for(tx, file.path):
        deleted_files.require_not_repeated(tx, archived)
        return Disagreement(file.path, "It is back, and its memory is still archived.")
    record = import_edits.new_memory(tx, file, file_format.parse(file.text))
    record = replace(record, key=duplicates.key_of(record))
    for same in duplicates.repeated(tx, record, duplicates.nearest(tx, record)):
        if same.id != record.replaces:
            return Disagreement(
                file.path, f"Memory {same.id} says that already.", "Delete the file."
            )
    return Disagreement(file.path, "The database has no such memory, and it is not proposed yet.")


def _of_memory(tx: Transaction, memory: Record, file: edits.File) -> Disagreement | None:
    if file.path != files.path_of(memory):
        return Disagreement(
            file.path, "It is not approved in this vault yet.", _review_hint(memory)
        )
    parsed = file_format.parse(file.text)
    edited = import_edits.as_edited(memory, parsed)
    if edited != memory:
        return _of_edit(tx, memory, edited, file.path)
    ours = file_format.parse(file_format.render(memory, leads={}))
    if changed := [key for key in _FIXED if _value(parsed, key) != _value(ours, key)]:
        return Disagreement(file.path, f"Its {changed[0]} is not as the database has it.")
    if not _cites_the_same(parsed, ours):
        return Disagreement(file.path, "What it cites is not as the database has it.")
    for cited in memory.citations:
        if not versions.source_of(tx, cited.source, cited.digest):
            hint = "Add that source. If it is gone, correct the memory or forget it."
            return Disagreement(file.path, "It cites a source that is not in this vault.", hint)
    return None


def _of_edit(tx: Transaction, memory: Record, edited: Record, path: str) -> Disagreement:
    for other in records.where(tx, f"key = ? AND {records.ACTIVE}", duplicates.key_of(edited)):
        if other.state == "proposed" and other.replaces == memory.id:
            return Disagreement(path, "Its edit awaits review.", _review_hint(other))
        if other.id not in (memory.id, memory.replaces):
            message = f"It was edited to say what memory {other.id} says."
            return Disagreement(path, message, "Undo the edit.")
    return Disagreement(path, "It was edited, and the database does not have the edit.")


def _cites_the_same(theirs: file_format.Parsed, ours: file_format.Parsed) -> bool:
    """Whether the quotes agree. Names, lines and digests may differ from clone to clone."""
    cited, known = theirs.citations(), ours.citations()
    return len(cited) == len(known) and all(
        not one.quote or one.quote.split() == other.quote.split()
        for one, other in zip(cited, known, strict=True)
    )


def _value(parsed: file_format.Parsed, key: str) -> str | float | None:
    return parsed.time(key) if key == "time" else parsed.text(key)


def _review_hint(proposal: Record) -> str:
    return f"Run `citevault review approve {proposal.id}`, or reject it."
