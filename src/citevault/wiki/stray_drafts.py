"""Handle the files in the drafts' folder that belong to no pending item.

Those of a lost database return to the inbox. One that was saved after its item was decided stays
where it is, and is reported, since it may hold a person's words.
"""

from dataclasses import replace
from pathlib import Path, PurePosixPath

from citevault.access import OWNER
from citevault.context import Context
from citevault.errors import UnreadableFile
from citevault.evidence.secrets.typed import masked_path
from citevault.review import items
from citevault.sources.conflict_copies import is_conflict_copy
from citevault.store import Transaction, edits, outbox
from citevault.store.edits import File
from citevault.wiki import drafts, files, footnote_binding, make_draft, pages, redaction
from citevault.wiki.drafts import Draft
from citevault.wiki.folders import DRAFTS, NAMESPACES
from citevault.wiki.text import from_file, pagefile


def paths(tx: Transaction, vault: Path) -> list[str]:
    if not tx.keeps_files():
        return []
    present = {f"{DRAFTS}/{file.name}" for file in (vault / DRAFTS).glob("*.md")}
    pending = {drafts.path_of(item) for item in drafts.pending(tx)} if present else set()
    return sorted(path for path in present - pending if path.isprintable())


def explain(tx: Transaction, path: str) -> tuple[str, str]:
    """Say why a stray file is not in the inbox, and what to do about it."""
    if item := items.get(tx, _title_and_id(path)[1]):
        message = f"{path} was saved too late. {items.outcome(tx, item)}"
        return message, "Take what you want from it, and delete it."
    hint = "`citevault review list` takes in a draft once its sources are added. Else delete it."
    return f"{path} is not in the inbox.", hint


def recover(context: Context) -> list[str]:
    """Put the drafts of a lost database into the inbox. Returns warnings."""
    db, vault = context.db, context.settings.vault
    warnings: list[str] = []
    with db.read() as tx:
        if not paths(tx, vault):
            return []
    # Under the files' lock, so that two processes do not both take in one file.
    with outbox.writing(db, vault):
        files.write_queued(context)
        with db.read() as tx:
            strays = paths(tx, vault)
        for path in strays:
            try:
                if not _recover(context, edits.read(vault, path), warnings):
                    with db.read() as tx:
                        warnings.append(" ".join(explain(tx, path)))
            except UnreadableFile as error:
                warnings.append(str(error))
        files.write_queued(context)
    return warnings


def _recover(context: Context, file: File, warnings: list[str]) -> bool:
    """Make an item of one stray file. Returns False if it has to stay where it is."""
    title, item_id = _title_and_id(file.path)
    front = pagefile.front_of(file.text, provenance={"draft": item_id})
    if front.get("draft") != item_id or is_conflict_copy(file.path):
        return False
    namespace = front.get("namespace") or "self"
    if namespace not in NAMESPACES:
        namespace = "self"
    with context.db.write() as tx:
        if items.get(tx, item_id):
            return False
        [redacted], purge_warnings = redaction.redact(tx, [file], item_id)
        unbound = from_file.content_of(redacted.text, title, item_id)
        content = footnote_binding.bound_draft(tx, unbound)
        if not content:
            return False
        provenance = from_file.provenance_of(front, content)
        provenance |= {"author": OWNER.name, "by_person": False}
        if unbound.hash != front.get("hash"):
            provenance["edited_by"] = "an edit of its file"
        page = pages.titled(tx, namespace, content.title)
        published = [pages.revision(tx, page).content] if page and page.live else []
        content, findings = make_draft.with_edits(content, published)
    warnings += purge_warnings
    findings += redaction.credential_findings(file.text, content.title, file.path)
    # Whoever happens to look at the inbox first is not its author.
    as_owner = replace(context, principal=OWNER)
    draft = Draft.replacing(page, namespace, content, provenance)
    drafts.add(as_owner, draft, findings, [], warnings, taken_from=file)
    return True


def _title_and_id(path: str) -> tuple[str, str]:
    """The title and the item's id in a draft's file name."""
    title, _, item_id = PurePosixPath(path).stem.rpartition(" ")
    return masked_path(title), item_id
