"""Fetch one web address, within limits of size, time and redirects."""

import socket
import time
from base64 import b64encode
from concurrent.futures import Future
from dataclasses import dataclass
from http.client import responses
from ipaddress import IPv4Address, IPv6Address, ip_address
from threading import Thread
from urllib.parse import SplitResult, unquote, urlsplit

import httpx2

from citevault.errors import TooLarge, UnreadableFile
from citevault.sources import limits

_HEADERS = {
    "User-Agent": "citevault",
    "Accept": "text/html, application/xhtml+xml, application/pdf, */*;q=0.8",
    # A compressed reply could be far larger than its limit before it was measured.
    "Accept-Encoding": "identity",
}
_LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")
SAVE_IT = "If it opens in your browser, save it there as HTML or PDF, and add that file."


@dataclass(frozen=True)
class Download:
    data: bytes
    media_type: str
    charset: str | None
    redirected_to: str | None
    """It may hold a credential."""


def download(
    address: SplitResult, deadline: float, *, most_bytes: int, same_origin: bool = False
) -> Download:
    """Return the body of a 200 reply. Any other reply is an error.

    `deadline` is a time on the monotonic clock.
    """
    too_late = f"It gave no whole reply in {limits.DOWNLOAD_SECONDS:g} seconds."
    if time.monotonic() >= deadline:
        raise UnreadableFile(too_late, SAVE_IT)
    result: Future[Download] = Future()

    def run() -> None:
        try:
            result.set_result(_fetch(address, deadline, most_bytes, same_origin=same_origin))
        except Exception as error:
            result.set_exception(error)

    # The client's timeout is for each read, so a server that drips its headers would outlast it.
    Thread(target=run, daemon=True).start()
    try:
        return result.result(timeout=deadline - time.monotonic())
    except TimeoutError:
        message = too_late
    except httpx2.TimeoutException:
        message = f"The server was silent for {limits.SILENT_SECONDS:g} seconds."
    except (httpx2.ConnectError, httpx2.ProxyError) as error:
        message = f"The server cannot be reached: {str(error).rstrip('.')}."
    except (httpx2.UnsupportedProtocol, httpx2.InvalidURL, UnicodeError):
        message = "It is not a usable http or https address, or redirects to one that is not."
    except httpx2.HTTPError as error:  # its text may repeat an address
        message = f"The reply was broken or cut short ({type(error).__name__})."
    raise UnreadableFile(message, SAVE_IT)


def origin(address: str) -> tuple[str, str | None, int]:
    parts = urlsplit(address)
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)


def _fetch(
    address: SplitResult, deadline: float, most_bytes: int, *, same_origin: bool
) -> Download:
    headers = {}
    user, _, host = address.netloc.rpartition("@")
    if user:  # as a header, it is dropped at a redirect to another site
        pair = f"{unquote(address.username or '')}:{unquote(address.password or '')}"
        headers["Authorization"] = f"Basic {b64encode(pair.encode()).decode()}"
    with httpx2.Client(
        headers=_HEADERS,
        timeout=limits.SILENT_SECONDS,
        trust_env=address.hostname not in _LOCAL_HOSTS,  # a proxy would ask its own machine
    ) as client:
        request = client.build_request(
            "GET", address._replace(netloc=host).geturl(), headers=headers
        )
        for redirects in range(limits.REDIRECTS + 1):
            reply = client.send(request, stream=True)
            try:
                if reply.next_request is None:
                    return Download(
                        data=_body(reply, deadline, most_bytes),
                        media_type=_media_type(reply),
                        charset=reply.charset_encoding,
                        redirected_to=str(request.url) if redirects else None,
                    )
                request = reply.next_request
                if same_origin and origin(str(request.url)) != origin(address.geturl()):
                    raise UnreadableFile("It redirects to another site.")
                if leads_inwards(address.hostname or "", request.url.host):
                    message = "It redirects into this machine or a private network."
                    raise UnreadableFile(message, "If you want that address, add it itself.")
            finally:
                reply.close()
    raise UnreadableFile(f"It redirects more than {limits.REDIRECTS} times.", SAVE_IT)


def leads_inwards(named: str, redirected_to: str) -> bool:
    """Whether a site could get a page kept that only this machine can reach, for agents to read."""
    return named != redirected_to and not _networks(redirected_to) <= _networks(named) | {"public"}


def _networks(host: str) -> set[str]:
    try:
        found = socket.getaddrinfo(host, None)
    except OSError:  # only a proxy knows it, or the request will fail by itself
        return set()
    return {_network(ip_address(entry[4][0])) for entry in found}


def _network(address: IPv4Address | IPv6Address) -> str:
    address = getattr(address, "ipv4_mapped", None) or address
    if address.is_global:
        return "public"
    if address.is_loopback or address.is_unspecified:
        return "this machine"
    return "link" if address.is_link_local else "private"


def _media_type(reply: httpx2.Response) -> str:
    return str(reply.headers.get("Content-Type", "")).partition(";")[0].strip().lower()


def _body(reply: httpx2.Response, deadline: float, most_bytes: int) -> bytes:
    if reply.status_code not in (200, 203):
        status = f"{reply.status_code} {responses.get(reply.status_code, '')}".strip()
        raise UnreadableFile(f"The server answered HTTP {status}.", SAVE_IT)
    too_large = TooLarge(f"It is over the limit of {most_bytes:,} bytes.", SAVE_IT)
    stated = reply.headers.get("Content-Length", "")
    if stated.isdecimal() and int(stated) > most_bytes:
        raise too_large
    body = bytearray()
    for chunk in reply.iter_bytes():
        body += chunk
        if len(body) > most_bytes:
            raise too_large
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(body)
