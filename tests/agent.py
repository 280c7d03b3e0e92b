"""An agent, as the official MCP client talking to the real program."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager, contextmanager

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client


def session(*calls, name="scribe", **env):
    """Make the calls through the official client, and return the tools and the results."""

    async def run():
        server = StdioServerParameters(
            command=sys.executable,
            args=["-m", "citevault", "mcp", "--as", name],
            env={**os.environ, **env},
        )
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            return tools, [await client.call_tool(name, arguments) for name, arguments in calls]

    return asyncio.run(run())


@contextmanager
def connected(server):
    """Keep a connection open, and yield a function that calls a tool over it.

    `server` is the arguments of `citevault mcp`, or the address of `serve` with a token. The
    function returns a tool's result, or its error's text.
    """

    @asynccontextmanager
    async def connect():
        if server[0].startswith("http"):
            url, token = server
            headers = {"Authorization": f"Bearer {token}"}
            async with (
                httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False) as http,
                Client(streamable_http_client(f"{url}/mcp", http_client=http)) as client,
            ):
                yield client
        else:
            arguments = ["-m", "citevault", "mcp", *server]
            program = StdioServerParameters(command=sys.executable, args=arguments, env=os.environ)
            async with Client(program) as client:
                yield client

    with start_blocking_portal() as portal, portal.wrap_async_context_manager(connect()) as client:

        def call(tool, **arguments):
            result = portal.call(client.call_tool, tool, arguments)
            return result.content[0].text if result.is_error else result.structured_content

        yield call
