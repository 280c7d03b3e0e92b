"""An agent, as the official MCP client talking to the real program."""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters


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
