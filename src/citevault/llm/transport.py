"""Make one HTTP request to a model's server, with time and size limits and no retry or redirect."""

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
# Local servers are given placeholders such as "none", which a real answer may contain too.
_REAL_KEY_CHARS = 12


@dataclass(frozen=True)
class Response:
    status: int | None
    body: bytes
    broken: CallFailed | None = None
    """Why the body is not whole."""
    retry_after: int = 0


class Transport:
    def __init__(
        self,
        model: ModelSettings,
        *,
        key_header: str | None = None,
        headers: dict[str, str] | None = None,
    ) -> None:
        """The key is sent as a bearer token, unless `key_header` names a header of its own."""
        self._model = model
        self._key_header = key_header
        # A connection that the server closed while idle would look like a lost call.
        limits = httpx2.Limits(max_keepalive_connections=0)
        self._client = httpx2.Client(limits=limits, headers=headers, **client_options(model.url))

    def close(self) -> None:
        self._client.close()

    def send(
        self, url: str, body: bytes | None, seconds: float, max_bytes: int = RESPONSE_BYTES
    ) -> Response:
        """POST the body, or GET if there is none. A failure is returned in `broken`, not raised."""
        status = None
        broken = None
        retry_after = ""
        key = ""
        received = bytearray()
        deadline = time.monotonic() + seconds
        try:
            key = self._key()
            headers = {"Content-Type": "application/json", "Accept-Encoding": "identity"}
            if key and self._key_header:
                headers[self._key_header] = key
            elif key:
                headers["Authorization"] = f"Bearer {key}"
            with self._client.stream(
                "GET" if body is None else "POST",
                url,
                content=body,
                headers=headers,
                timeout=httpx2.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS)),
            ) as reply:
                status = reply.status_code
                retry_after = reply.headers.get("Retry-After", "")
                for chunk in reply.iter_bytes():
                    received += chunk
                    if len(received) > max_bytes:
                        message = f"The response is over the limit of {max_bytes:,} bytes."
                        raise CallFailed("oversized", message)
                    if time.monotonic() > deadline:
                        raise httpx2.ReadTimeout("")
        except CallFailed as failure:
            broken = failure
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            broken = to_call_failure(error, self._model.url, seconds)
        content = bytes(received)
        if key and (status != 200 or len(key) >= _REAL_KEY_CHARS):  # servers echo a wrong key
            content = content.replace(key.encode(), b"[key]")
        return Response(
            status=status,
            body=content[:max_bytes],
            broken=broken,
            retry_after=int(retry_after[:6]) if retry_after.isdecimal() else 0,
        )

    def _key(self) -> str:
        """Read the API key from the environment. Empty if the model needs none."""
        variable = self._model.api_key_env
        if not variable:
            return ""
        key = os.environ.get(variable, "").strip()
        # A setting that does not look like a variable's name may be the key itself: hide it.
        named = variable if variable.isupper() else "that api_key_env names"
        if not key:
            raise CallFailed("no_key", f"The environment variable {named} is not set.")
        if not (key.isascii() and key.isprintable()):
            raise CallFailed("no_key", f"The variable {named} holds characters that no key has.")
        return key


def client_options(url: str) -> dict[str, Any]:
    """Return HTTP client options that use the environment's proxy and certificates for https only.

    A proxy would see the text of a plain request to a local model. Such a request needs no
    certificates either, and they are slow to load.
    """
    secure = url.lower().startswith("https")
    return {"trust_env": secure, "verify": secure or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}


def to_call_failure(error: Exception, url: str, seconds: float) -> CallFailed:
    """Turn an HTTP library's error into a `CallFailed`."""
    unsent = httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError | httpx2.InvalidURL
    if isinstance(error, unsent):
        return CallFailed("unreachable", f"{url} cannot be reached: {error}.")
    if isinstance(error, httpx2.TimeoutException):
        return CallFailed("timeout", f"{url} gave no whole response in {seconds:g} seconds.")
    return CallFailed("dropped", f"{url} dropped the connection before its response was whole.")
