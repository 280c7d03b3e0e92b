"""Assemble the application from the REST routes, the web pages, MCP and the middleware."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from importlib.metadata import version

import anyio
from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from mcp.server.transport_security import TransportSecuritySettings
from starlette.routing import Route

from citevault.errors import StoreError
from citevault.mcp.server import Server
from citevault.server import error_responses, errors
from citevault.server.inputs import only_known_parameters
from citevault.server.middleware import RequestMiddleware
from citevault.server.routes import (
    ask,
    cases,
    conflicts,
    jobs,
    memory,
    proxy,
    records,
    review,
    sources,
    wiki,
)
from citevault.server.web import pages
from citevault.vault import Vault, context_of

# Most threads only wait, for a model or for a job.
THREADS = 100


@dataclass(frozen=True)
class Health:
    status: str


def build(vault: Vault, signalled: threading.Event) -> FastAPI:
    """Make the application. `signalled` is set at shutdown, and ends the event streams."""
    tools = Server()
    # With no session and no open stream, each message must carry its token.
    # The SDK's check of hosts is off because the middleware does that.
    mcp = tools.streamable_http_app(
        stateless_http=True,
        json_response=True,
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        anyio.to_thread.current_default_thread_limiter().total_tokens = THREADS
        async with tools.session_manager.run():
            yield

    app = FastAPI(
        title="citevault",
        version=version("citevault"),
        lifespan=lifespan,
        docs_url=None,  # these pages load their scripts from other hosts
        redoc_url=None,
        redirect_slashes=False,
        responses=errors.DOCUMENTED,
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.signalled = signalled
    app.state.db = context_of(vault).db
    error_responses.install(app)

    @app.get("/healthz", tags=["Records"])
    def health() -> Health:
        """Whether the server is up and its database answers. It needs no token."""
        try:
            with context_of(vault).db.read() as tx:
                tx.value("SELECT generation FROM index_state")
        except StoreError as error:  # anyone may ask, so its address is not told
            raise StoreError("The database does not answer.") from error
        return Health("ok")

    token = Depends(HTTPBearer(auto_error=False))  # for OpenAPI; the middleware checks it
    for part in (ask, sources, conflicts, wiki, memory, review, cases, jobs, records):
        app.include_router(part.router, dependencies=[token, Depends(only_known_parameters)])
    app.include_router(proxy.router, dependencies=[token])
    app.router.routes.append(Route("/mcp", mcp, methods=["POST"]))
    app.router.routes += pages.ROUTES
    app.add_middleware(RequestMiddleware, vault=vault)
    return app
