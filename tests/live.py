"""Live sources for tests: stand-in services, a real repository, and a plug-in."""

import json
import os
import socketserver
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from serving import EXAMPLES

NO_SMALL_MODELS = 'encoders = { download = false, folder = "no-models" }\n'
EXAMPLE_READERS = (EXAMPLES.parent / "readers.toml").read_text(encoding="utf-8")
EXAMPLE_TABLES = (EXAMPLES.parent / "readers.sql").read_text(encoding="utf-8")


class _Request(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        self.query = dict(parse_qsl(url.query))
        self.server.requests.append(self)
        if url.path not in self.server.pages:
            self.server.strays.append(self.path)
        page = self.server.pages.get(url.path, (404, {}, {}))
        page = page(self) if callable(page) else page
        status, body, headers = page if isinstance(page, tuple) else (200, page, {})
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    def parse_request(self):
        understood = super().parse_request()
        if self.command != "GET":
            self.server.strays.append(self.requestline)
        return understood

    def log_message(self, *ignored):
        pass


@contextmanager
def stand_in(pages, socket=None):
    """It fails the test if anything is asked of it but a GET of one of those paths."""
    if socket:
        server = socketserver.ThreadingUnixStreamServer(str(socket), _Request)
    else:
        server = ThreadingHTTPServer(("127.0.0.1", 0), _Request)
        server.url = f"http://127.0.0.1:{server.server_port}"
    server.pages, server.requests, server.strays, server.daemon_threads = pages, [], [], True
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
    assert server.strays == []


def docker_pages(**states):
    containers = [
        {"Names": [f"/{name}"], "State": state, "Status": state.title(), "Image": f"{name}:1"}
        | {"Command": "serve --key hush-hush", "Labels": {"key": "hush-hush"}}
        for name, state in states.items()
    ]
    return {"/_ping": (200, b"OK", {"Api-Version": "1.47"}), "/v1.47/containers/json": containers}


def git(folder, *arguments, **env):
    identity = ("-c", "user.name=keyholder", "-c", "user.email=keyholder@localhost")
    command = ["git", "-C", folder, *identity, *arguments]
    done = subprocess.run(command, check=True, capture_output=True, env={**os.environ, **env})
    return done.stdout.decode().strip()


def repository(folder, *subjects):
    folder.mkdir(exist_ok=True)
    git(folder, "init", "--quiet", "--initial-branch=main")
    for subject in subjects:
        (folder / "notes.txt").write_text(subject, encoding="utf-8")
        git(folder, "add", "--all")
        git(folder, "commit", "--quiet", "--message", subject)
    return folder


def snapshot(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in files}


def rows(result):
    return [claim.text for claim in result.claims]


def statuses(answer):
    """Of the live reads. The documents must have been searched too."""
    found = {read.operation: read.status for read in answer.reads}
    del found["vault.search"]
    return found


def bench(options):
    """The plug-in's entry point. It gives whatever operations the test has put here."""
    return sys.modules[__name__].OPERATIONS
