"""Send GET requests within limits of time and size. None is redirected or repeated."""

import json
import os
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from citevault.readers.operation import ReadFailed, Request
from citevault.settings.loading import PIPE_PREFIX


class Fetcher:
    """Sends the requests of one read, which share that read's time and bytes."""

    def __init__(
        self,
        request: Request,
        url: str,
        headers: Mapping[str, str] | None = None,
        socket: Path | None = None,
    ) -> None:
        self._request = request
        self._url = url.rstrip("/")
        self._socket = socket
        self._headers = {"Accept": "application/json", **(headers or {})}
        self._deadline = time.monotonic() + request.seconds
        self._bytes_left = request.max_bytes

    def json(self, path: str, query: Mapping[str, str] | None = None, **headers: str) -> Any:
        body = self.get(path, query, **headers)[0]
        try:
            return json.loads(body)
        except (ValueError, RecursionError) as error:
            raise ReadFailed("malformed", "The reply is not JSON.") from error

    def get(
        self, path: str, query: Mapping[str, str] | None = None, **headers: str
    ) -> tuple[bytes, Mapping[str, str]]:
        """Return the body and headers of a 200 reply, or raise `ReadFailed`."""
        import httpx2

        from citevault.llm.transport import client_options

        options = client_options(self._url)
        body = bytearray()
        if self._socket and str(self._socket).startswith(PIPE_PREFIX):
            from citevault.readers.builtin.named_pipe import PipeTransport

            options["transport"] = PipeTransport(self._socket)
        elif self._socket:
            options["transport"] = httpx2.HTTPTransport(uds=str(self._socket), **options)
        # A compressed reply could be far larger than its limit before it was measured.
        sent = self._headers | headers | {"Accept-Encoding": "identity"}
        seconds = max(self._deadline - time.monotonic(), 0.001)
        try:
            with (
                httpx2.Client(timeout=seconds, **options) as client,
                client.stream("GET", self._url + path, params=query, headers=sent) as reply,
            ):
                _require_ok(reply.status_code)
                for chunk in reply.iter_raw():
                    body += chunk
                    if len(body) > self._bytes_left:
                        limit = f"{self._request.max_bytes:,} bytes"
                        raise ReadFailed("malformed", f"The reply is over {limit}; none was used.")
                    if time.monotonic() > self._deadline:
                        raise httpx2.ReadTimeout("")
        except httpx2.TimeoutException as error:
            late = f"It gave no whole reply in {self._request.seconds:g} seconds."
            raise ReadFailed("unavailable", late) from error
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            where = self._socket or self._url
            raise ReadFailed("unavailable", f"{where} cannot be reached: {error}.") from error
        self._bytes_left -= len(body)
        return bytes(body), reply.headers


def secret(variable: str) -> str:
    """Read a secret from an environment variable, or raise `ReadFailed`."""
    value = os.environ.get(variable, "").strip()
    if not (value and value.isascii() and value.isprintable()):
        # What is not written like a variable's name may be the secret itself.
        named = variable if variable.isupper() else "that its settings name"
        raise ReadFailed("unavailable", f"The variable {named} is not set, or is not plain ASCII.")
    return value


def objects(value: object, what: str) -> list[dict[str, Any]]:
    """Return a JSON value if it is a list of objects, or raise `ReadFailed`."""
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise ReadFailed("malformed", f"The reply has no list of {what}.")
    return value


def _require_ok(status: int) -> None:
    if status in (401, 403):
        raise ReadFailed("forbidden", f"The service refused the request: HTTP {status}.")
    if 300 <= status < 400:
        raise ReadFailed("unavailable", f"It redirects (HTTP {status}), which is never followed.")
    if status != 200:
        raise ReadFailed("unavailable", f"The service answered HTTP {status}.")
