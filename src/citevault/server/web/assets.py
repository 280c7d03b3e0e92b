"""Serve the stylesheet, script and icon. Their URLs hold a hash, so they can be cached forever."""

from functools import cache
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from citevault.errors import NotFound
from citevault.store.outbox import hash_of

_TYPES = {"style.css": "text/css", "app.js": "text/javascript", "icon.svg": "image/svg+xml"}


@cache
def url_of(name: str) -> str:
    return f"/static/{name}?{hash_of(_content(name))[-12:]}"


async def serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _TYPES:
        raise NotFound("There is no such file.")
    headers = {"Cache-Control": "max-age=31536000, immutable"}
    return Response(_content(name), headers=headers, media_type=_TYPES[name])


@cache
def _content(name: str) -> bytes:
    return Path(__file__).with_name("static").joinpath(name).read_bytes()
