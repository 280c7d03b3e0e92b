"""Listen on an address, and serve until a signal."""

import ipaddress
import socket
import threading
from dataclasses import dataclass, replace

import uvicorn

from citevault import logs
from citevault.access import sign_ins
from citevault.errors import CitevaultError, InvalidInput
from citevault.server import app
from citevault.vault import Vault, context_of
from citevault.worker.signals import wait_for

# For the requests that are under way at a shutdown.
GRACE_SECONDS = 15


@dataclass(frozen=True)
class Address:
    url: str
    warnings: list[str]
    sign_in: str | None = None
    """A link that works once."""


def with_link(vault: Vault, address: Address) -> Address:
    """Add a link that signs the owner in once, from this machine."""
    local_url = address.url.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:")
    code = sign_ins.owners_link(context_of(vault).db)
    return replace(address, sign_in=f"{local_url}/signin?code={code}")


def listen(host: str, port: int) -> socket.socket:
    """Open the listening socket, or say why that is not possible."""
    if not host.strip():  # to a socket, that means every address
        raise InvalidInput("The host is empty.", "Name an address, such as 127.0.0.1 or 0.0.0.0.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise InvalidInput(
            f"Cannot listen on {host}:{port}: {cause}.", "Give another --host or --port."
        ) from error
    # Its connections inherit this. Without it, each response waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Server:
    def __init__(self, vault: Vault, listener: socket.socket, signalled: threading.Event) -> None:
        self._listener = listener
        self._signalled = signalled
        config = uvicorn.Config(
            app.build(vault, signalled),
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        self._server = uvicorn.Server(config)

    @property
    def address(self) -> Address:
        host, port = self._listener.getsockname()[:2]
        warnings = []
        if not ipaddress.ip_address(host).is_loopback:
            warnings.append(
                "Others can connect, and tokens travel unencrypted. Put a TLS proxy in front."
            )
        if ":" in host:
            host = f"[{host}]"
        return Address(f"http://{host}:{port}", warnings)

    def serve_until_signalled(self) -> None:
        """Serve until a signal comes. Uvicorn runs in a thread, so it leaves signals to us."""

        def run() -> None:
            try:
                self._server.run([self._listener])
            finally:
                self._signalled.set()

        thread = threading.Thread(target=run, name="http")
        thread.start()
        logs.event("serving", url=self.address.url)
        wait_for(self._signalled)
        self._server.should_exit = True
        thread.join()
        if not self._server.started:
            raise CitevaultError("The server did not start.", "Its log says why.")
