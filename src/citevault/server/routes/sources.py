"""Routes for adding, listing, reading and removing sources."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, TypeVar

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import ValidationError

from citevault.errors import InvalidInput
from citevault.evidence import strict_json
from citevault.evidence.lines import parse_range
from citevault.server import errors
from citevault.server.inputs import Caller, JobBody, Key, Paged, Paging
from citevault.server.routes.jobs import Accepted, accepted
from citevault.sources import uploads
from citevault.sources.open_version import Reading
from citevault.sources.removal import Removal
from citevault.sources.roots import DocType
from citevault.sources.status import FileStatus

router = APIRouter(prefix="/api", tags=["Sources"])
MOST_FILES = 1000


class Ingest(JobBody):
    namespace: Literal["self", "world"] | None = None
    doc_type: DocType | None = None
    encoding: str | None = None


class Upload(Ingest):
    replace: Literal["true", "false"] = "true"
    """With false, nothing is stored if a file would replace an earlier upload."""


class Path(Ingest):
    path: str
    exclude: list[str] = []


Shape = TypeVar("Shape", bound=Ingest)


@dataclass(frozen=True)
class SourcesPage(Paged):
    files: list[FileStatus]
    counts: dict[str, int]
    passages: int
    pending_vectors: int


def _describe_ingest_body() -> dict[str, Any]:
    """Describe both bodies of `ingest` for OpenAPI. FastAPI describes only one for a route."""
    form: dict[str, Any] = Upload.model_json_schema() | {"required": ["file"]}
    file = {"type": "string", "format": "binary"}
    form["properties"]["file"] = {"type": "array", "items": file, "minItems": 1}
    schemas = {"application/json": Path.model_json_schema(), "multipart/form-data": form}
    content = {kind: {"schema": schema} for kind, schema in schemas.items()}
    return {"requestBody": {"required": True, "content": content}}


@router.post("/ingest", status_code=202, openapi_extra=_describe_ingest_body())
async def ingest(vault: Caller, request: Request, response: Response, key: Key = None) -> Accepted:
    """Index uploaded files, or a path on the server that the owner has added or allowed."""
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        files, fields = await _read_form(request)
        options = dict(_validated(Upload, fields))
        may_replace = options.pop("replace") == "true"
        submit = partial(vault.jobs.ingest, files, replace=may_replace, **options)
    else:
        options = dict(_validated(Path, strict_json.parsed(await request.body())))
        submit = partial(vault.jobs.ingest, options.pop("path"), **options)
    return accepted(await run_in_threadpool(submit, key=key), response)


@router.get("/sources")
def list_sources(vault: Caller, window: Paging, under: str | None = None) -> SourcesPage:
    """Each file with its state and, if it was left out, the reason."""
    found = vault.status(under)
    return SourcesPage(
        next_offset=window.next_offset(found.files),
        files=window.page_of(found.files),
        counts=found.counts,
        passages=found.passages,
        pending_vectors=found.pending_vectors,
    )


@router.get("/sources/{name:path}")
def read_source(
    vault: Caller, name: str, lines: str | None = None, digest: str | None = None
) -> Reading:
    """Its text: now, or in the version that a citation's digest names. `lines` is such as 7-12."""
    return vault.read(name, lines=parse_range(lines) if lines else None, digest=digest)


@router.delete("/sources/{name:path}")
def remove_source(vault: Caller, name: str, dry_run: bool = False) -> Removal:
    """One's own upload; or, for a person who is an operator, any source or folder of them."""
    return vault.remove(name, dry_run=dry_run)


async def _read_form(request: Request) -> tuple[dict[str, bytes], dict[str, str]]:
    files: dict[str, bytes] = {}
    fields: dict[str, str] = {}
    async with request.form(max_files=MOST_FILES) as form:
        for field, value in form.multi_items():
            is_file = not isinstance(value, str)
            if is_file != (field == "file"):
                hint = "Each file goes in a field named file, as with curl -F file=@notes.md."
                raise InvalidInput(f"The field {field[:60]!r} has the wrong name or kind.", hint)
            if isinstance(value, str):
                _add_once(fields, field, value)
            else:
                _add_once(files, uploads.name_as_chosen(value.filename or ""), await value.read())
    return files, fields


def _add_once(found: dict[str, Any], name: str, value: object) -> None:
    if name in found:
        raise InvalidInput(f"{name[:80]!r} is given twice.", "Give each name once.")
    found[name] = value


def _validated(shape: type[Shape], given: object) -> Shape:
    try:
        return shape.model_validate(given)
    except ValidationError as error:
        raise errors.from_validation(error.errors()) from error
