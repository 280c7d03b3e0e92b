"""The pages for listing, uploading and adding sources."""

from pathlib import Path

from citevault.errors import InvalidInput
from citevault.server.web.routing import ROWS, Pages, Redirect, View, Visit
from citevault.sources import addresses, dropped_uploads, history, removal_target, uploads
from citevault.sources.listing import source_files
from citevault.sources.roots import DOC_TYPES

pages = Pages()


@pages.get("/sources")
def listing(visit: Visit) -> View:
    words = visit.query("q").strip()
    state = visit.query("state")
    found = source_files(visit.context, words, state, visit.offset, ROWS)
    jobs = [job for job in visit.vault.jobs.list().jobs if job.kind in ("ingest", "embed")]
    waiting = [job for job in jobs if not job.ended]
    active = [job for job in waiting if job.state == "running"] or waiting[:1]
    dropped = dropped_uploads.listed(visit.context)
    return View("sources", {"found": found, "jobs": active, "dropped": dropped})


@pages.post("/sources", listing)
def upload(visit: Visit) -> Redirect:
    files = {uploads.name_as_chosen(name): data for name, data in visit.files}
    if not files:
        raise InvalidInput("No file was chosen.")
    if len(files) < len(visit.files):
        raise InvalidInput(
            "Two of the files have the same name.", "Rename one, or send them apart."
        )
    receipt = visit.vault.jobs.ingest(
        files,
        namespace=visit.typed("namespace") or None,
        encoding=visit.typed("encoding").strip() or None,
        replace=bool(visit.typed("replace")),
    )
    sentences = [f"Received {len(files):,} {'file' if len(files) == 1 else 'files'}."]
    for status in ("replacement", "new", "unchanged"):
        if names := [name for name, sent_as in receipt.uploads.items() if sent_as == status]:
            sentences.append(f"{status.capitalize()}: {uploads.listed(names)}.")
    return Redirect("/sources", " ".join(sentences))


@pages.post("/sources/dismiss", listing)
def dismiss(visit: Visit) -> Redirect:
    count = dropped_uploads.dismiss(visit.context, visit.all("id"))
    return Redirect("/sources", "Dismissed." if count else "")


@pages.get("/sources/versions")
def versions(visit: Visit) -> View:
    return View("versions", {"file": history.of_file(visit.context, visit.query("name"))})


@pages.get("/sources/folders")
def folders(visit: Visit) -> View:
    status = visit.vault.status()
    with visit.context.db.read() as tx:
        keeps_files = tx.keeps_files()
    return View(
        "folders",
        {
            "added": status.added,
            "web_pages": [file for file in status.files if file.address],
            "keeps_files": keeps_files,
            "doc_types": [("", "As before, or auto"), *((kind, kind) for kind in DOC_TYPES)],
            "may_remove": removal_target.may_remove,
        },
    )


@pages.post("/sources/folders", folders)
def add(visit: Visit) -> Redirect:
    visit.context.principal.require("ingest")
    receipt = visit.vault.jobs.ingest(
        _path_or_address(visit.typed("path")),
        namespace=visit.typed("namespace") or None,
        doc_type=visit.typed("doc_type") or None,
        exclude=visit.lines("exclude"),
        encoding=visit.typed("encoding").strip() or None,
    )
    return Redirect(f"/activity/jobs/{receipt.id}")


def _path_or_address(typed: str) -> str:
    """Refuse a relative path, since nobody at a browser knows where the server was started."""
    text = typed.strip()
    if text[:1] in ("'", '"') and text.endswith(text[0]):  # as a file manager copies it
        text = text[1:-1]
    if not (addresses.is_address(text) or text.startswith("~") or Path(text).is_absolute()):
        raise InvalidInput(
            "That is neither a whole path nor a web address.",
            "Write it as ~/notes, /srv/notes or https://example.org/page.",
        )
    return text
