"""The limits on what a site, a live source or a model sends, and a server that exceeds them."""

import json
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from limits_sizes import HUGE, LONG, MB, Limits, Send, add, with_settings, words

from citevault import CitevaultError, Vault

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from casework import asked

URL = "EXCESSIVE_SERVER"
"""The variable that gives its address to the processes which make the calls."""
LONG_WAIT = 100


class _Request(BaseHTTPRequestHandler):
    """The path begins with /HOW/SIZE. No length is declared, so the client has to count."""

    def do_GET(self) -> None:
        _, how, size, *rest = self.path.split("/")
        with suppress(ConnectionError):
            if how == "redirects" and int(size):
                self._begin(302, Location=f"/redirects/{int(size) - 1}")
            elif how == "silence":
                time.sleep(int(size))
                self._send([b"Tea."])
            elif how == "drip":
                self._send(time.sleep(1) or b"a" for _ in range(int(size)))
            elif rest[-1:] == ["models"]:
                self._send([json.dumps({"data": [{"id": "tiny"}]}).encode()])
            elif rest in ([], ["v1", "chat", "completions"]):
                self._send(b"a" * min(MB, int(size) - sent) for sent in range(0, int(size), MB))
            else:
                self._begin(404)

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()

    def _begin(self, status: int, **headers: str) -> None:
        self.send_response(status)
        for name, value in {"Content-Type": "text/plain", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def _send(self, chunks) -> None:
        self._begin(200)
        for chunk in chunks:
            self.wfile.write(chunk)

    def log_message(self, *ignored) -> None:
        pass


@contextmanager
def excessive_server() -> Iterator[None]:
    with ThreadingHTTPServer(("127.0.0.1", 0), _Request) as server:
        os.environ[URL] = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield
        server.shutdown()


def download(how: str) -> Send:
    return lambda vault, size: add(vault, f"{os.environ[URL]}/{how}/{size}")


def read(vault: Vault, settings: str, operation: str, **arguments: str) -> None:
    with with_settings(vault, settings) as reading:
        result = reading.operations.run(operation, arguments)
    if not result.claims:
        raise CitevaultError(result.text)


def read_service(how: str) -> Send:
    def send(vault: Vault, size: int) -> None:
        settings = (
            f'[readers.shop]\ntype = "http-json"\nurl = "{os.environ[URL]}"\n'
            "[readers.shop.operations.stock]\n"
            f'description = "The stock."\npath = "/{how}/{size}"\nfields = ["name"]\n'
        )
        read(vault, settings, "shop.stock")

    return send


def read_project_file(vault: Vault, size: int) -> None:
    project = vault.path.parent / "project"
    project.mkdir(exist_ok=True)
    (project / "long.txt").write_text(words(size), encoding="utf-8")
    settings = f'[readers.app]\ntype = "project"\npath = "{project}"\n'
    read(vault, settings, "app.project_read", path="long.txt")


def with_wordy_model(vault: Vault, size: int) -> Vault:
    url = f"{os.environ[URL]}/bytes/{size}/v1"
    return with_settings(vault, f'[models.default]\napi = "openai"\nurl = "{url}"\nname = "tiny"')


def write_a_page(vault: Vault, size: int) -> None:
    with with_wordy_model(vault, size) as writing:
        for failure in writing.wiki.compile(topic="Sourdough").failed:
            raise CitevaultError(failure.reason)


def open_a_case(vault: Vault, size: int) -> None:
    with with_wordy_model(vault, size) as asking:
        case = asking.cases.investigate(asked())
        if case.holds_slot:
            asking.cases.release(case.case, "The model has stopped.")
    if case.noncompletion:
        raise CitevaultError(case.noncompletion.message)


LIMITS: Limits = {
    "download": (100 * MB, HUGE, download("bytes")),
    "download's redirects": (10, HUGE, download("redirects")),
    "download's silence": (15, LONG_WAIT, download("silence")),
    "download's seconds": (60, LONG_WAIT, download("drip")),
    "live read": (MB, HUGE, read_service("bytes")),
    "live read's seconds": (10, LONG_WAIT, read_service("drip")),
    "live read of a file": (MB, LONG, read_project_file),
    "model's response": (2 * MB, HUGE, write_a_page),
    "model's response in a case": (262_144, HUGE, open_a_case),
}
