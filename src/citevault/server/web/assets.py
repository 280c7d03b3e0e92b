"""The stylesheet, script and icon. An address names its content, so it can be cached for good."""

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
    if (name := request.path_params["name"]) not in _TYPES:
        raise NotFound("There is no such file.")
    return Response(
        _content(name), 200, {"Cache-Control": "max-age=31536000, immutable"}, _TYPES[name]
    )


@cache
def _content(name: str) -> bytes:
    return Path(__file__).with_name("static").joinpath(name).read_bytes()
