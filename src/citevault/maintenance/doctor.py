"""Check the database, the index, the files and the digests against each other."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from citevault.cases import records as cases
from citevault.context import Context
from citevault.errors import CitevaultError, InvalidCitation
from citevault.evidence.source import Source, digest_of
from citevault.index import segments
from citevault.maintenance import keeper
from citevault.memory import file_checks, import_edits, recall, records, transitions
from citevault.memory import files as memory_files
from citevault.sources import exclusions
from citevault.sources.sync import sync
from citevault.sources.visibility import WITHHELD, Hidden
from citevault.store import Transaction, edits, index_page, outbox, versions
from citevault.wiki import file_checks as wiki_file_checks
from citevault.wiki import files, pages
from citevault.wiki.folders import DRAFTS
from citevault.wiki.packs import current
from citevault.wiki.publish import Batch
from citevault.wiki.text import footnotes

_RESTORE = "Restore the database from a backup."
_STRAY_TERMS = "SELECT rowid FROM passage_terms EXCEPT SELECT id FROM passages"
_REPAIR = wiki_file_checks.REPAIR_HINT
_TAKE_IN = "`citevault doctor --repair` proposes what is new in it, and keeps a copy of the rest."


@dataclass(frozen=True)
class Problem:
    code: str
    """database, digest, citation, index or file."""
    subject: str
    message: str
    hint: str


@dataclass(frozen=True)
class Diagnosis:
    problems: list[Problem]
    repaired: list[Problem]


def examine(context: Context, *, repair: bool) -> Diagnosis:
    """Find the vault's problems, and with `repair` mend those that can be mended safely."""
    diagnosis = _diagnose(context, repair=repair)
    with context.db.read() as tx:
        hidden = Hidden(tx, context.principal.visibilities)
        problems = [
            replace(problem, subject=WITHHELD, message="Only the vault's owner is told more.")
            if hidden.is_told_by(problem)
            else problem
            for problem in diagnosis.problems
        ]
        return Diagnosis(problems, hidden.without(diagnosis.repaired))


def _diagnose(context: Context, *, repair: bool) -> Diagnosis:
    found = _problems(context)
    faults = [problem for problem in found if problem.hint in (_REPAIR, _TAKE_IN)]
    if not repair or not faults:
        return Diagnosis(found, [])
    _take_in_memories(context, [fault.subject for fault in faults if fault.hint == _TAKE_IN])
    _repair(context, [fault for fault in faults if fault.hint == _REPAIR])
    left = _problems(context)
    return Diagnosis(left, [problem for problem in faults if problem not in left])


def _problems(context: Context) -> list[Problem]:
    warnings = files.finish_flush(context) or files.refresh(context)
    warnings += recall.refresh(context)
    file_warnings = [Problem("file", "wiki", warning, "") for warning in warnings]
    with outbox.writing(context.db, context.settings.vault), context.db.read() as tx:
        if damage := [Problem("database", *fault, _RESTORE) for fault in tx.faults()]:
            return damage
        return [
            *file_warnings,
            *_texts(tx),
            *(Problem("file", name, exclusions.UNERASED, "") for name in exclusions.unerased(tx)),
            *_index(tx),
            *_pages(tx),
            *_cases(tx),
            *(_files(tx, context) if tx.keeps_files() else ()),
        ]


def _texts(tx: Transaction) -> Iterator[Problem]:
    """Check that each retained text has its digest, and that a current one has its passages."""
    for source_id, name, digest, is_current in tx.rows(
        "SELECT id, name, v.digest, state = 'current' AND s.digest = v.digest"
        " FROM versions v JOIN sources s ON s.id = source_id WHERE text IS NOT NULL"
    ):
        source = Source(name, versions.text_of(tx, source_id, digest) or "")
        if source.digest != digest:
            yield Problem("digest", name, f"The text of {digest} has been altered.", _RESTORE)
        elif is_current and not _has_its_passages(tx, source_id, source):
            yield Problem("index", name, "Its passages are not those of its text.", _REPAIR)
    for [name] in tx.rows(
        "SELECT name FROM sources s WHERE state = 'current' AND NOT EXISTS (SELECT 1 FROM versions"
        " WHERE source_id = id AND digest = s.digest AND text IS NOT NULL)"
        " UNION SELECT name FROM citations c JOIN sources ON id = source_id WHERE NOT EXISTS"
        " (SELECT 1 FROM versions WHERE source_id = id AND digest = c.digest)"
    ):
        yield Problem("digest", name, "A version that is current or cited is gone.", _RESTORE)


def _has_its_passages(tx: Transaction, source_id: int, source: Source) -> bool:
    rows = tx.rows("SELECT start_line, text FROM passages WHERE source_id = ?", source_id)
    return all(
        text in "".join(source.lines[line - 1 : line + text.count("\n")]) for line, text in rows
    )


def _index(tx: Transaction) -> Iterator[Problem]:
    for [name] in tx.rows(
        "SELECT DISTINCT name FROM passages p JOIN sources s ON s.id = source_id"
        " WHERE state NOT IN ('current', 'archived')"
        " OR p.id IN (SELECT id FROM passages EXCEPT SELECT rowid FROM passage_terms)"
    ):
        yield Problem("index", name, "The keyword index is out of step with it.", _REPAIR)
    if tx.value(_STRAY_TERMS):
        yield Problem("index", "index", "It has terms of passages that are gone.", _REPAIR)
    elif not segments.are_sound(tx):
        yield Problem("index", "index", "Its postings are not those of the passages.", _REPAIR)


def _pages(tx: Transaction) -> Iterator[Problem]:
    for page in pages.live(tx):
        content = pages.revision(tx, page).content
        if content.hash != page.hash:
            yield Problem("digest", page.path, "Its revision has been altered.", _RESTORE)
        for citation in content.cited.values():
            try:
                # One that was purged or is not bound has no text, and is stale.
                if citation.quote and footnotes.is_bound(citation):
                    versions.resolve(tx, citation)
            except InvalidCitation as error:
                yield Problem("citation", page.path, error.message, _RESTORE)


def _cases(tx: Transaction) -> Iterator[Problem]:
    for [case_id] in tx.rows("SELECT id FROM cases WHERE NOT purged"):
        [record] = cases.where(tx, "id = ?", case_id)
        try:
            cases.request(tx, record)
            for part in ("profile", "candidate", "verdict"):
                cases.body(tx, record, part)
        except CitevaultError as error:
            yield Problem("digest", case_id, error.message, _RESTORE)
    for case_id, digest, body in tx.rows("SELECT case_id, digest, body FROM case_feedback"):
        if body and digest_of(body) != digest:
            yield Problem("digest", case_id, "Its feedback has been altered.", _RESTORE)


def _files(tx: Transaction, context: Context) -> Iterator[Problem]:
    waiting = {row[0] for row in tx.rows("SELECT path FROM outbox")}
    for path in sorted(waiting):
        yield Problem("file", path, "It is still to be written.", "Check that it can be.")
    reported = set()
    for found in file_checks.disagreements(tx, context):
        if found.path not in waiting:
            reported.add(found.path)
            yield Problem("file", found.path, found.message, found.hint or _TAKE_IN)
    for path, message, hint in wiki_file_checks.disagreements(tx, context.settings.vault):
        yield Problem("file", path, message, hint)
    wanted = keeper.texts(tx)
    yield from _drafts(tx, context, {path: wanted[path] for path in wanted.keys() - waiting})
    seen = dict(map(tuple, tx.rows("SELECT path, hash FROM vault_files")))
    for path in sorted(wanted.keys() - waiting - reported):
        file = context.settings.vault / path
        # A person may delete the index page or write their own, and an older vault has none yet.
        if path == index_page.PATH and not index_page.is_generated(file):
            continue
        if not file.is_file():
            yield Problem("file", path, "It is missing.", _REPAIR)
            continue
        if path.startswith((DRAFTS, "memory/")):  # they have checks of their own
            continue
        accepted = [outbox.hash_of(wanted[path].encode())]
        if path.startswith("wiki/") and path in seen:  # a page may be saved in another encoding
            accepted.append(seen[path])
        data = file.read_bytes()
        if path == index_page.PATH:
            data = data.replace(b"\r\n", b"\n")
        if outbox.hash_of(data) not in accepted:
            is_derived = path.startswith(current.FOLDER) or path == index_page.PATH
            hint = _REPAIR if is_derived else "Save it again, as UTF-8."
            yield Problem("file", path, "It is not as the database has it.", hint)


def _drafts(tx: Transaction, context: Context, wanted: dict[str, str]) -> Iterator[Problem]:
    vault = context.settings.vault
    for path in sorted(path for path in wanted if path.startswith(DRAFTS)):
        if not edits.has_changed(tx, vault, path):
            continue
        try:
            file = edits.read(vault, path)
        except CitevaultError as error:
            yield Problem("file", path, error.message, error.hint)
            continue
        seen = tx.value("SELECT hash FROM vault_files WHERE path = ?", path)
        if file.hash != seen and file.text != wanted[path]:
            hint = "`citevault review list` takes the edit in, or says why it cannot."
            yield Problem(
                "file", path, "It was edited, and its draft does not have the edit.", hint
            )


def _take_in_memories(context: Context, paths: list[str]) -> None:
    """Import these memories' files.

    What cannot be proposed, such as another author, is copied aside and written over.
    """
    import_edits.import_files(context, paths)
    with context.db.write() as tx:
        for found in file_checks.disagreements(tx, context):
            memory = import_edits.owner_of(tx, found.path)
            if memory and not found.hint and found.path in paths:
                memory_files.put(tx, memory)


def _repair(context: Context, faults: list[Problem]) -> None:
    """Rebuild what is derived from other things, so that nothing can be lost."""
    subjects = {problem.subject for problem in faults}
    with context.db.write() as tx:
        gone = "SELECT id FROM sources WHERE state NOT IN ('current', 'archived')"
        tx.run(f"DELETE FROM passages WHERE source_id IN ({gone})")
        tx.run(f"DELETE FROM passage_terms WHERE rowid IN ({_STRAY_TERMS})")
        if any(problem.code == "index" for problem in faults):
            segments.rebuild_all(tx)
        tx.run_many(
            "UPDATE files SET signature = NULL, recipe = NULL WHERE name = ?",
            [(name,) for name in subjects],
        )
        batch = Batch(tx, context.principal.name)
        batch.rerender({page.id for page in pages.live(tx) if page.path in subjects})
        batch.close()
        for memory in records.newest(tx, "committed_at IS NOT NULL AND state != 'purged'"):
            if memory.name in subjects:
                transitions.index(tx, memory)
        for path, text in keeper.derived(tx).items():
            if path in subjects:
                outbox.put(tx, path, text)
    files.flush(context)
    sync(context.db, context.settings, None)
