"""`citevault serve`: run the HTTP server."""

import threading
import webbrowser
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click
from click.core import ParameterSource

from citevault.cli.options import open_vault, shared_options
from citevault.cli.terminal import finish, say
from citevault.worker.signals import until_signalled

if TYPE_CHECKING:
    from citevault.server.run import Address


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8742,
    show_default=True,
    help="0 takes a free one.",
)
@click.option(
    "--open",
    "browse",
    is_flag=True,
    help="Open the browser, signed in as the owner. A server that is running is used.",
)
@click.option("--no-jobs", is_flag=True, help="Leave the jobs to `worker` processes.")
@shared_options
def command(host: str, port: int, browse: bool, no_jobs: bool) -> None:
    """Serve the web pages, REST and MCP, run jobs and follow the folders, until stopped."""
    from citevault import logs
    from citevault.server import run, running
    from citevault.vault import context_of
    from citevault.worker.child_process import ChildProcess

    logs.start()
    signalled = until_signalled()
    with open_vault() as vault:
        db = context_of(vault).db
        if browse and (url := _wanted_among(running.addresses(db), port)):
            address = run.with_link(vault, run.Address(url, warnings=[]))
            finish(address, _show_running)
            webbrowser.open(address.sign_in or url)
            return
        child = ChildProcess(vault, work="never" if no_jobs else "always")
        with run.listen(host, port) as listener, child:
            server = run.Server(vault, listener, signalled)
            child.wait_until_ready()
            with running.announced(db, server.address.url):
                address = run.with_link(vault, server.address) if browse else server.address
                finish(address, _show)
                if address.sign_in:  # in a thread, since a browser in the terminal does not return
                    threading.Thread(
                        target=webbrowser.open, args=[address.sign_in], daemon=True
                    ).start()
                server.serve_until_signalled()


def _wanted_among(urls: list[str], port: int) -> str | None:
    """Pick a running server. If an address was typed, only a server on that port will do."""
    source_of = click.get_current_context().get_parameter_source
    if all(source_of(name) == ParameterSource.DEFAULT for name in ("host", "port")):
        return next(iter(urls), None)
    return next((url for url in urls if urlsplit(url).port == port), None)


def _show_running(address: "Address") -> None:
    say(f"This vault is already served at {address.url}.", bold=True)
    say(f"If no browser opens, this link signs you in, once: {address.sign_in}")


def _show(address: "Address") -> None:
    say(f"Serving at {address.url}, with MCP at {address.url}/mcp. Ctrl-C stops it.", bold=True)
    if address.sign_in:
        say(f"If no browser opens, this link signs you in, once: {address.sign_in}")
