"""The real `citevault serve`, on a free port, with clients for its principals."""

import asyncio
import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx2
import psutil
from databases import environment_of
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from model_server import eventually

from citevault.access import sign_ins
from citevault.vault import context_of

EXAMPLES = Path(__file__).parent.parent / "examples" / "observatory"


def program(vault, *arguments, log, env=None):
    command = [sys.executable, "-m", "citevault", *arguments, "--vault", str(vault.path)]
    with log.open("ab") as stream:
        return subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=stream,
            env={**os.environ, **environment_of(vault), **(env or {})},
        )


def has_ended(process):
    """An orphan may stay a zombie. Its files are closed once its other threads are gone too."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1
    except psutil.NoSuchProcess:
        return True


class Served:
    def __init__(self, vault, *arguments, env=None):
        self.vault, self._log = vault, vault.path.parent / "serve.log"
        self.process = program(
            vault, "serve", "--port", "0", "--json", *arguments, log=self._log, env=env
        )
        line = self.process.stdout.readline()
        assert b"url" in line, (line, self.log)
        self.url, self.link = map(json.loads(line).get, ("url", "sign_in"))
        self._clients = ExitStack()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._clients.close()
        self.kill()

    def kill(self):
        """Kill the server, and wait for its child process to follow."""
        children = []
        with suppress(psutil.NoSuchProcess):
            children = psutil.Process(self.process.pid).children()
        self.process.kill()
        self.process.communicate()
        eventually(lambda: all(map(has_ended, children)))

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        client = httpx2.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)
        client.token = token
        return self._clients.enter_context(client)

    def enrol(self, name, **rights):
        return self.client(self.vault.tokens.create(name, **rights).token)

    def signed_in(self, name, **rights):
        """A client with a browser's cookie, whose `send_form` adds the CSRF token."""
        client = self.client()
        client.post("/signin", data={"token": self.vault.tokens.create(name, **rights).token})
        return self._with_forms(client)

    def as_owner(self):
        """Like `signed_in`, but by the link that `serve --open` makes."""
        client = self.client()
        client.get("/signin", params={"code": sign_ins.owners_link(context_of(self.vault).db)})
        return self._with_forms(client)

    def _with_forms(self, client):
        client.csrf = re.search(r'name="csrf" value="(\w+)"', client.get("/review").text)[1]
        client.send_form = lambda path, /, files=None, **fields: client.post(
            path, data={"csrf": client.csrf, **fields}, files=files
        )
        return client

    def mcp(self, token, *calls):
        """Make the calls through the official client, and return the tools and the results."""

        async def run():
            headers = {"Authorization": f"Bearer {token}"}
            async with (
                httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False) as http,
                Client(streamable_http_client(f"{self.url}/mcp", http_client=http)) as client,
            ):
                tools = (await client.list_tools()).tools
                return tools, [await client.call_tool(*call) for call in calls]

        return asyncio.run(run())


def ended(vault, job):
    """The receipt of a job, given its id or the response that accepted it."""
    if not isinstance(job, str):
        assert job.status_code == 202, job.text
        job = job.json()["job"]
    eventually(lambda: vault.jobs.show(job).ended)
    return vault.jobs.show(job)


def refusal(response):
    error = response.json()["error"]
    assert error.keys() == {"code", "message", "hint"}
    return response.status_code, error["code"]
