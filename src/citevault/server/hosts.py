"""Keep other sites' pages out: a browser reaches loopback too, under any name."""

from urllib.parse import urlsplit

from starlette.requests import Request

from citevault.errors import Forbidden
from citevault.server.errors import Refused

LOOPBACK = {"localhost", "127.0.0.1", "::1"}
_HINT = "The vault's owner can list its names as hosts, under [server] in citevault.toml."


def check(request: Request, names: tuple[str, ...]) -> None:
    host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
    listed = {name.lower() for name in names}
    own_address, _ = request.scope["server"]
    if _name(f"//{host}") not in {*LOOPBACK, *listed, own_address}:
        raise Refused("wrong_host", f"This server is not {host[:100]!r}.", _HINT)
    if origin is None or origin.lower() in (f"http://{host}", f"https://{host}"):
        return
    # A reverse proxy may have put its own Host in place of the browser's.
    if origin.lower() not in {f"https://{name}" for name in listed}:
        raise Forbidden(f"Pages from {origin[:100]!r} may not use this server.", _HINT)


def _name(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None
