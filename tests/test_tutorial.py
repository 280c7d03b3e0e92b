"""Follow docs/tutorial.md as a reader would, and compare what happens with what the page shows.

A `console` block holds `$ command` lines, each followed by its output. The `json` block holds an
MCP client's settings. A `text` block holds a `> tool arguments` line and a part of the reply.
"""

import asyncio
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import platformdirs
from mcp import Client, StdioServerParameters

CHECKOUT = Path(__file__).parent.parent
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


class Reader:
    """Has a home folder of their own, and starts in the checkout."""

    def __init__(self, home):
        self.home = home
        self.folder = CHECKOUT
        self.env = {
            **os.environ,
            "HOME": str(home),
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        }
        models = platformdirs.user_cache_path("citevault") / "models"
        self.env.setdefault("CITEVAULT_MODELS", str(models))  # so that none is downloaded again
        del self.env["CITEVAULT_VAULT"]

    def type(self, command):
        """Run a shell command, and return its standard output."""
        if command.startswith("cd ~/"):
            self.folder = self.home / command.removeprefix("cd ~/")
            return ""
        done = subprocess.run(
            ["sh", "-c", command],
            cwd=self.folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        is_negative = done.stdout.startswith("No answer") or "Stale claims:" in done.stdout
        assert done.returncode == (1 if is_negative else 0), (command, done.stderr)
        return done.stdout.replace(str(self.home), "/home/you")

    async def call(self, server, tool, arguments):
        """Call a tool through the official MCP client, and return the reply."""
        async with Client(StdioServerParameters(**server, env=self.env, cwd=self.home)) as client:
            result = await client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        return result.structured_content


def without_ids_and_dates(output):
    output = re.sub(r"\b[0-9a-f]{10}\b", "ID", output)
    return re.sub(r"\d{4}-\d\d-\d\d(?=\))", "DATE", output)


def only_fields_of(shown, reply):
    """Return the reply without the fields that the page leaves out."""
    if isinstance(shown, dict):
        return {key: only_fields_of(value, reply[key]) for key, value in shown.items()}
    if isinstance(shown, list):
        return [only_fields_of(*pair) for pair in zip(shown, reply, strict=True)]
    return reply


def test_every_step_gives_the_output_that_the_page_shows(tmp_path):
    page = (CHECKOUT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    reader = Reader(tmp_path)
    steps = 0
    for language, block in BLOCK.findall(page):
        if language == "console":
            for command, shown in COMMAND.findall(block):
                output = reader.type(command)
                assert without_ids_and_dates(output) == without_ids_and_dates(shown), command
                steps += 1
        elif language == "json":
            server = json.loads(block)["mcpServers"]["citevault"]
        elif language == "text":
            call, _, shown = block.partition("\n")
            tool, arguments = call.removeprefix("> ").split(" ", 1)
            reply = asyncio.run(reader.call(server, tool, json.loads(arguments)))
            assert only_fields_of(json.loads(shown), reply) == json.loads(shown), reply
            steps += 1
        else:
            assert "pip install" in block, "Only the installation may go untested."
    assert steps == len(re.findall(r"^[$>] ", page, re.MULTILINE)) > 0
    assert (tmp_path / "tutorial" / "wiki" / "self" / "Booking a telescope.md").is_file()
