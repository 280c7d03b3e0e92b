"""Serve the stylesheets, scripts and icon.

Their folder in the URL is a hash of them all, so they can be cached forever, and a script can
import another by its plain name.
"""

from functools import cache
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from citevault.errors import NotFound
from citevault.store.outbox import hash_of

_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def url_of(name: str) -> str:
    return f"/static/{_version()}/{name}"


async def serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _files():
        raise NotFound("There is no such file.")
    headers = {"Cache-Control": "max-age=31536000, immutable"}
    return Response(_files()[name], headers=headers, media_type=_TYPES[Path(name).suffix])


@cache
def _version() -> str:
    return hash_of(b"".join(_files().values()))[-12:]


@cache
def _files() -> dict[str, bytes]:
    files = sorted(Path(__file__).with_name("static").iterdir())
    return {file.name: file.read_bytes() for file in files if file.suffix in _TYPES}
