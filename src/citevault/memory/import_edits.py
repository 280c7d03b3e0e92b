"""Import what others did to the memories' files. An edit or a new file becomes a proposal."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath
from typing import cast, get_args

from citevault.context import Context
from citevault.errors import CitevaultError, Conflict, StoreError
from citevault.evidence.source import JudgedBy, Support, digest_of
from citevault.index.filters import project_key
from citevault.memory import (
    citation_binding,
    deleted_files,
    file_format,
    files,
    propose,
    records,
    validate,
)
from citevault.memory.file_format import Parsed
from citevault.memory.records import BY_EDIT, Record
from citevault.review import items
from citevault.sources import find_quote
from citevault.sources.conflict_copies import is_conflict_copy
from citevault.store import Transaction, edits, outbox, versions
from citevault.store.clock import timestamp

_NO_AUTHOR = "outside"
_DELETE = "Delete the file. `citevault remember` proposes any words of it that you want."


def import_files(context: Context, paths: Iterable[str]) -> list[str]:
    """Import the files at these paths, then archive the memories of deleted ones.

    Returns warnings. Deletions come last, so that a pulled correction still finds what it replaces.
    """
    warnings: list[str] = []
    for path in paths:
        try:
            warnings += _import_file(context, path)
        except CitevaultError as error:
            warnings.append(f"{path} was not taken in, and is left alone. {error}")
    try:
        warnings += deleted_files.archive(context)
    except StoreError as error:
        warnings.append(str(error))
    return warnings + files.flush(context)


def _import_file(context: Context, path: str) -> list[str]:
    if not os.path.lexists(context.settings.vault / path):
        return []
    file = edits.read(context.settings.vault, path)
    warnings = deleted_files.restore(context, path)
    with context.db.read() as tx:
        memory = owner_of(tx, path)
    if memory:
        return warnings + _import_edit(context, memory, file)
    return warnings + _import_new(context, file)


def is_id(name: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{10}", name))


def owner_of(tx: Transaction, path: str) -> Record | None:
    """The live or pending memory whose own file this is."""
    for memory in records.where(tx, "id = ?", PurePosixPath(path).stem):
        own_path = files.path_of(memory)
        if own_path and path in (own_path, files.committed_path(memory.id)):
            return memory
    return None


def as_edited(memory: Record, parsed: Parsed) -> Record:
    """The memory with the words, tags and expiry that its file has now."""
    edited = memory
    if parsed.body != memory.content:
        edited = replace(edited, content=validate.content(parsed.body))
    if parsed.fields and parsed.texts("tags") != memory.tags:
        edited = replace(edited, tags=validate.tags(parsed.texts("tags")))
    expiry = parsed.time("expires")
    if parsed.fields and _to_the_second(expiry) != _to_the_second(memory.expires_at):
        edited = replace(edited, expires_at=expiry)
    return edited


def new_memory(tx: Transaction, file: edits.File, parsed: Parsed) -> Record:
    """Read the memory that an unknown file describes. Raises if it may not be proposed."""
    place = PurePosixPath(file.path)
    if is_conflict_copy(place.name):
        raise Conflict("It is a sync client's conflict copy.", _DELETE)
    for name in filter(None, (place.stem, parsed.text("id"))):
        for known in records.where(tx, "id = ?", name):
            what = "is a copy of" if known.is_active else f"is of the {known.state}"
            raise Conflict(f"It {what} memory {known.id}.", _DELETE)
    project = _label(parsed, "project")
    support = parsed.text("support")
    judged_by = parsed.text("judged_by")
    keeps_id = is_id(place.stem) and not items.get(tx, place.stem)
    record = Record(
        id=place.stem if keeps_id else "",
        content=validate.content(parsed.body),
        author=_label(parsed, "author") or _NO_AUTHOR,
        worded_by=_label(parsed, "worded_by"),
        visibility="shared",
        project=project,
        project_key=project_key(project),
        tags=validate.tags(parsed.texts("tags")),
        citations=parsed.citations(),
        support=cast(Support, support) if support in get_args(Support) else "unchecked",
        judged_by=cast(JudgedBy, judged_by) if judged_by in get_args(JudgedBy) else None,
        expires_at=parsed.time("expires"),
        replaces=_label(parsed, "replaces"),
        approver=_label(parsed, "approver"),
        created_at=parsed.time("time") or tx.now(),
        committed_at=parsed.time("committed"),
    )
    _validate_citations(tx, record)
    return record


def has_approved_words(parsed: Parsed) -> bool:
    """False if the file shows that its words were changed after their approval."""
    return parsed.text("approved_text") in (None, digest_of(parsed.body))


def _validate_citations(tx: Transaction, record: Record) -> None:
    validate.citation_count(len(record.citations))
    for cited in record.citations:
        validate.without_secret(f"{cited.quote}\n{cited.section or ''}", "cited text")
        source = versions.source_of(tx, cited.source, cited.digest)
        if source and source["state"] == "purged":
            raise Conflict("It cites a source that was purged.", "Delete the file.")


def _import_edit(context: Context, memory: Record, file: edits.File) -> list[str]:
    with context.db.read() as tx:
        known_hash = tx.value("SELECT hash FROM vault_files WHERE path = ?", file.path)
        leads = citation_binding.leads_of(tx, memory.citations)
    warnings = []
    retained = True
    if file.hash != known_hash:  # git and sync clients write the same bytes again
        parsed = file_format.parse(file.text)
        edited = as_edited(memory, parsed)
        if edited != memory:
            warnings += _propose_edit(context, memory, edited, file.path)
        retained = parsed.has_only(memory, leads)
        if not retained and replace(edited, content=memory.content) == memory:
            warnings.append(
                f"Of {file.path}, only the text, tags and expiry count."
                f" It is copied to {outbox.KEPT} before it is ever replaced."
            )
    with context.db.write() as tx:
        files.mark_read(tx, file, retained=retained)
    return warnings


def _propose_edit(context: Context, memory: Record, edited: Record, path: str) -> list[str]:
    submitted = propose.reword(context, memory, edited, BY_EDIT)
    proposal = submitted.record
    is_waiting = proposal.state == "proposed" and proposal.replaces == memory.id
    if not (submitted.item or is_waiting):
        raise Conflict(f"Memory {proposal.id} says that already.", "Undo the edit.")
    return [*submitted.warnings, f"The edit of {path} awaits review as {proposal.id}."]


def _import_new(context: Context, file: edits.File) -> list[str]:
    parsed = file_format.parse(file.text)
    with context.db.read() as tx:
        described = new_memory(tx, file, parsed)
        replaced = records.where(tx, f"id = ? AND {records.ACTIVE}", described.replaces)
    record = replace(
        described,
        citations=citation_binding.Finder(context).citations(described, parsed.leads()),
        replaces=next((old.id for old in replaced if old.scope == described.scope), None),
        worded_by=described.worded_by if has_approved_words(parsed) else BY_EDIT,
        # What the file says of its support and its approval is not taken on trust.
        support="unchecked",
        judged_by=None,
        approver=None,
        committed_at=None,
    )
    with context.db.read() as tx:
        places = find_quote.again(tx, record.citations)
    record, warnings = propose.with_citations(context, record, places)
    submitted = propose.submit(context, record)
    if not submitted.item:
        raise Conflict(f"Memory {submitted.record.id} says that already.", _DELETE)
    with context.db.write() as tx:
        if record.id:
            files.mark_read(tx, file, retained=parsed.has_only(described, parsed.leads()))
        else:  # its file is written again, named by its new id
            files.mark_read(tx, file, retained=not parsed.front_lines)
            outbox.put(tx, file.path, None)
    waiting = f"{file.path} is no memory yet. It awaits review as {submitted.record.id}."
    return [*warnings, *submitted.warnings, waiting]


def _label(parsed: Parsed, key: str) -> str | None:
    typed = parsed.text(key)
    return validate.label(typed, key) if typed else None


def _to_the_second(seconds: float | None) -> str | None:
    return timestamp(seconds) if seconds else None
