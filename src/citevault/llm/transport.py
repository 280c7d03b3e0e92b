"""One HTTP exchange with a model's server: bounded, and never repeated or redirected."""

import os
import ssl
import time
from dataclasses import dataclass
from typing import Any

import httpx2

from citevault.llm.failures import CallFailed
from citevault.settings import ModelSettings

CONNECT_SECONDS = 5
RESPONSE_BYTES = 2_000_000
# Local servers are given placeholders such as "none", which a true answer may hold too.
_REAL_KEY_CHARS = 12


@dataclass(frozen=True)
class Response:
    status: int | None
    body: bytes
    broken: CallFailed | None = None
    """Why the body is not whole."""
    retry_after: int = 0


class Transport:
    def __init__(self, model: ModelSettings) -> None:
        self._model = model
        # A connection that the server closed while idle would look like a lost call.
        limits = httpx2.Limits(max_keepalive_connections=0)
        self._client = httpx2.Client(limits=limits, **client_options(model.url))

    def close(self) -> None:
        self._client.close()

    def send(
        self, url: str, body: bytes | None, seconds: float, most: int = RESPONSE_BYTES
    ) -> Response:
        """A POST, or with no body a GET. It raises nothing: what went wrong is in `broken`."""
        status, received, broken, retry_after, key = None, bytearray(), None, "", ""
        deadline = time.monotonic() + seconds
        try:
            key = self._key()
            with self._client.stream(
                "GET" if body is None else "POST",
                url,
                content=body,
                headers={"Content-Type": "application/json", "Accept-Encoding": "identity"}
                | ({"Authorization": f"Bearer {key}"} if key else {}),
                timeout=httpx2.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS)),
            ) as reply:
                status, retry_after = reply.status_code, reply.headers.get("Retry-After", "")
                for chunk in reply.iter_bytes():
                    received += chunk
                    if len(received) > most:
                        message = f"The response is over the limit of {most:,} bytes."
                        raise CallFailed("oversized", message)
                    if time.monotonic() > deadline:
                        raise httpx2.ReadTimeout("")
        except CallFailed as failure:
            broken = failure
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            broken = explained(error, self._model.url, seconds)
        kept = bytes(received)
        if key and (status != 200 or len(key) >= _REAL_KEY_CHARS):  # servers echo a wrong key
            kept = kept.replace(key.encode(), b"[key]")
        wait = int(retry_after[:6]) if retry_after.isdecimal() else 0
        return Response(status, kept[:most], broken, wait)

    def _key(self) -> str:
        variable = self._model.api_key_env
        if not variable:
            return ""
        key = os.environ.get(variable, "").strip()
        # What is not written like a variable's name may be the key itself.
        named = variable if variable.isupper() else "that api_key_env names"
        if not key:
            raise CallFailed("no_key", f"The environment variable {named} is not set.")
        if not (key.isascii() and key.isprintable()):
            raise CallFailed("no_key", f"The variable {named} holds characters that no key has.")
        return key


def client_options(url: str) -> dict[str, Any]:
    """A proxy from the environment would be shown the text of a plain request to a local model.
    Such a request needs no certificates either, which are slow to load."""
    secure = url.lower().startswith("https")
    return {"trust_env": secure, "verify": secure or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}


def explained(error: Exception, url: str, seconds: float) -> CallFailed:
    unsent = httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError | httpx2.InvalidURL
    if isinstance(error, unsent):
        return CallFailed("unreachable", f"{url} cannot be reached: {error}.")
    if isinstance(error, httpx2.TimeoutException):
        return CallFailed("timeout", f"{url} gave no whole response in {seconds:g} seconds.")
    return CallFailed("dropped", f"{url} dropped the connection before its response was whole.")
