"""Make a revision of one page's file: an edit of a file that we wrote, or one from elsewhere."""

from collections.abc import Container, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any, cast, get_args

from citevault.evidence.source import digest_of
from citevault.sources.conflict_copies import is_conflict_copy
from citevault.store import Transaction, versions
from citevault.store.clock import timestamp
from citevault.store.edits import File
from citevault.wiki import disputes, graph, pages, scoring
from citevault.wiki.pages import Guard, Page, Revision
from citevault.wiki.publish import Batch, Edit
from citevault.wiki.text import checksums, from_file, linking, names, pagefile
from citevault.wiki.text.content import Content
from citevault.wiki.text.pagefile import Front

ACTOR = "outside"


def revise_all(tx: Transaction, batch: Batch, owned: Sequence[tuple[File, Page | None]]) -> None:
    """Save each file as a revision of its page or as a new page, with the disputes in it."""
    if not owned:
        return
    known = graph.known_names(tx)
    for file, _ in owned:
        known += [_stem(file.path), *pagefile.aliases_in(file.text)]
    mentionable = {checksums.of_mention(name): name for name in known}
    texts = {_revise(tx, batch, file, page, mentionable).id: file.text for file, page in owned}
    disputes.recover(tx, texts)


def reread(tx: Transaction, present: Container[str]) -> None:
    """Read again the files that 0.1.0 took in, where it missed or misread something.

    It dropped keys with the names of ours, bound no footnotes, and made pages of conflict copies.
    """
    batch = Batch(tx, ACTOR)
    for page in pages.live(tx):
        history = pages.history(tx, page)
        latest = history[-1]
        if latest.change != "outside":
            continue
        text = pages.text_of(tx, page)
        content, provenance = latest.content, latest.provenance
        if history[0].change == "outside" and is_conflict_copy(page.path):
            batch.save(
                replace(page, live=False),
                Edit(
                    change="outside",
                    content=content,
                    provenance=provenance,
                    note="A conflict copy.",
                ),
            )
            continue
        file = File(
            path=page.path, raw=text.encode(), text=text, hash=digest_of(text), signature=""
        )
        front = pagefile.front_of(text)
        if front.get("hash") and not content.generated:
            content, provenance = _recovered(file, front)
        else:
            content = pagefile.parse(text, content, provenance)
        if content.hash != page.hash:
            batch.save(
                page,
                Edit(
                    change="outside",
                    content=content,
                    provenance=provenance,
                    note="Read again.",
                    raw=file.raw,
                    text=text,
                ),
            )
    batch.close(checked_out=present)


def _revise(
    tx: Transaction, batch: Batch, file: File, page: Page | None, mentionable: dict[str, str]
) -> Page:
    """Save one file. `mentionable` has the known page names by their checksums."""
    place = PurePosixPath(file.path)
    namespace = place.parts[1]
    stem = _stem(file.path)
    front = pagefile.front_of(file.text)
    earlier = _written_from(tx, page, front) if page else None
    if page and earlier:
        content, provenance = _edited(tx, page, earlier, file)
        if PurePosixPath(page.path).stem == place.stem:
            content = replace(content, title=page.title)
        elif PurePosixPath(names.file_path("", content.title, ())).stem != place.stem:
            content = replace(content, title=stem)
        note = f"Moved from {page.path}." if page.path != file.path else "Edited by hand."
    elif front.get("hash"):
        content, provenance = _recovered(file, front)
        listed = [mentionable[one] for one in front.checksums if one in mentionable]
        content = replace(content, mentions=content.mentions + linking.mentioned(content, listed))
        page = page or batch.new_page(namespace, content.title, file.path, _id(tx, file, front))
        page = replace(page, guard=_guard(front))
        note = "Read from its file."
    else:
        content = pagefile.parse(file.text, Content(stem, "", ""))
        provenance = {"author": ACTOR, "confidence": scoring.score(content, [])}
        page = batch.new_page(namespace, stem, file.path, _id(tx, file, front))
        note = "Written by hand."
    wanted = replace(page, live=True, path=file.path, namespace=namespace)
    return batch.save(
        wanted,
        Edit(
            change="outside",
            content=content,
            provenance=provenance,
            note=note,
            raw=file.raw,
            text=file.text,
        ),
    )


def _written_from(tx: Transaction, page: Page, front: Front) -> Revision | None:
    """Find the revision that the file was written from. None if another clone wrote it.

    It need not be the latest, since an editor may have had an earlier one open.
    """
    if not front.get("hash"):
        return pages.revision(tx, page)
    for revision in reversed(pages.history(tx, page)):
        own = [revision.content.hash, timestamp(revision.created_at), str(revision.number)]
        for stamp in (own, revision.provenance.get("stamp")):
            if stamp and _has_stamp(front, stamp):
                return revision
    return None


def _stamp(front: Front) -> list[str | None]:
    """The keys by which a file names the revision that it was written from."""
    return [front.get("hash"), front.get("time"), front.get("revision")]


def _has_stamp(front: Front, stamp: Sequence[str | None]) -> bool:
    """A value may be absent, since a person may have taken over one of those keys."""
    pairs = zip(_stamp(front), stamp, strict=True)
    return all(written is None or written == wanted for written, wanted in pairs)


def _edited(
    tx: Transaction, page: Page, earlier: Revision, file: File
) -> tuple[Content, dict[str, Any]]:
    """Return the content and provenance of a hand edit of an `earlier` revision."""
    if same := _as_before(tx, page, earlier, file):
        return same.content, same.provenance
    # The links that were generated are in the file now, or were taken out on purpose.
    content = replace(pagefile.parse(file.text, earlier.content, earlier.provenance), mentions=[])
    confidence = min(earlier.provenance.get("confidence", 1.0), scoring.score(content, []))
    return content, earlier.provenance | {"confidence": confidence}


def _as_before(tx: Transaction, page: Page, earlier: Revision, file: File) -> Revision | None:
    """Find the revision that had this very file, as when git switches back to it."""
    if versions.text_of(tx, page.source_id, digest_of(file.text)) is None:
        return None
    select = "SELECT max(number) FROM revisions WHERE page_id = ? AND raw = ?"
    if number := tx.value(select, page.id, file.raw):
        return pages.revision(tx, page, number)
    written = pagefile.front_of(file.text).get("hash") == earlier.content.hash
    return earlier if written and earlier.change != "outside" else None


def _recovered(file: File, front: Front) -> tuple[Content, dict[str, Any]]:
    """Return the content and provenance of a file that another database wrote."""
    content = from_file.content_of(file.text, _stem(file.path))
    provenance = from_file.provenance_of(front, content) | {"stamp": _stamp(front)}
    if content.hash != front.get("hash"):
        provenance["confidence"] = min(
            provenance.get("confidence", 1.0), scoring.score(content, [])
        )
    return content, provenance


def _id(tx: Transaction, file: File, front: Front) -> str | None:
    """Choose a new page's id: the file's own, or one from its path, which every clone shares."""
    page_id = front.get("id") or digest_of(file.path)[-10:]
    return page_id if page_id.isalnum() and not pages.get(tx, page_id) else None


def _guard(front: Front) -> Guard:
    written = front.get("guard")
    return cast(Guard, written) if written in get_args(Guard) else "open"


def _stem(path: str) -> str:
    return names.tidy(PurePosixPath(path).stem)[: names.TITLE_CHARS]
