"""Send an HTTP request through a named pipe, where Docker listens on Windows."""

import http.client
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

import httpx2

CHUNK_BYTES = 65_536


class PipeTransport(httpx2.BaseTransport):
    """A pipe is opened like a file, and has no timeout. The read's own deadline bounds the wait."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        head = [b"GET %s HTTP/1.1" % request.url.raw_path]
        head += [b"%s: %s" % header for header in request.headers.raw]
        try:
            pipe = _Pipe(self._path, "r+")
            reply = http.client.HTTPResponse(cast("Any", pipe))
            pipe.write(b"\r\n".join([*head, b"", b""]))
            reply.begin()
        except (OSError, http.client.HTTPException) as error:
            raise httpx2.ConnectError(str(error)) from error
        return httpx2.Response(reply.status, headers=reply.getheaders(), stream=_Body(reply))


class _Pipe(io.FileIO):
    def makefile(self, mode: str) -> io.BufferedReader:
        """This is all that `HTTPResponse` asks of a socket."""
        return io.BufferedReader(self)


class _Body(httpx2.SyncByteStream):
    def __init__(self, reply: http.client.HTTPResponse) -> None:
        self._reply = reply

    def __iter__(self) -> Iterator[bytes]:
        try:
            while chunk := self._reply.read1(CHUNK_BYTES):
                yield chunk
        except (OSError, http.client.HTTPException) as error:
            raise httpx2.ReadError(str(error)) from error

    def close(self) -> None:
        self._reply.close()
