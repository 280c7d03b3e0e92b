"""The pages for listing, uploading and reading sources."""

from citevault.errors import InvalidInput
from citevault.server.web.routing import ROWS, Pages, Redirect, View, Visit
from citevault.sources import uploads
from citevault.sources.listing import dropped_uploads, source_files

pages = Pages()


@pages.get("/sources")
def listing(visit: Visit) -> View:
    words = visit.query("q").strip()
    state = visit.query("state")
    found = source_files(visit.context, words, state, visit.offset, ROWS)
    jobs = [job for job in visit.vault.jobs.list().jobs if job.kind in ("ingest", "embed")]
    waiting = [job for job in jobs if not job.ended]
    active = [job for job in waiting if job.state == "running"] or waiting[:1]
    dropped = dropped_uploads(visit.context)
    return View("sources", {"found": found, "jobs": active, "dropped": dropped})


@pages.post("/sources", listing)
def upload(visit: Visit) -> Redirect:
    if not (files := dict(visit.files)):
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
