import asyncio
import json
import os
import re
import tomllib

from mcp import Client, StdioServerParameters

from citevault.evidence.token_estimate import estimate
from citevault.mcp import client_setup, workflows
from citevault.mcp.size_limit import LIMIT
from citevault.vault import context_of

MODEL = """
[models.default]
url = "http://127.0.0.1:9/v1"
name = "any"
api_key_env = "TEA_KEY"
"""


def test_a_client_that_is_set_up_as_printed_gets_prompts_a_brief_and_bounded_results(
    vault, write, cli
):
    files = {f"walks/{n}.md": f"Walrus {n}. " + f"It dives {n} times. " * 40 for n in range(60)}
    vault.add(write(files | {"pay.md": "#salary Pay is secret."}), embed=False)
    vault.remove("notes/pay.md")
    vault.memory.remember("Backups run Monday.", project="atlas", approve=True)
    vault.memory.remember("I fear geese.", project="diary", private=True, approve=True)
    entry = json.loads(cli("mcp", "--setup", "cursor", "--as", "scribe").stdout)
    server = entry["mcpServers"]["citevault"]
    search = {"query": "walrus dives", "top_k": 60, "mode": "keyword"}

    async def run():
        env = {name: os.environ[name] for name in server.get("env", {})}
        started = StdioServerParameters(command=server["command"], args=server["args"], env=env)
        async with Client(started) as client:
            tools = {tool.name for tool in (await client.list_tools()).tools}
            assert set(re.findall(r"kb_\w+", workflows.skill())) <= tools
            assert len((await client.list_prompts()).prompts) == len(workflows.PROMPTS)
            prompt = await client.get_prompt("answer", {"question": "Why {tea}?"})
            assert prompt.messages[0].content.text.endswith("Why {tea}?")
            brief = await client.call_tool("kb_brief", {"project": "atlas", "budget": 300})
            first = await client.call_tool("kb_search", search)
            [omission] = first.structured_content["omitted"]
            rest = await client.call_tool("kb_search", search | {"part": omission["part"]})
            error = await client.call_tool("kb_search", {"x" * 100_000: 1})
            return brief.structured_content, first, rest, error

    brief, first, rest, error = asyncio.run(run())
    assert "- Backups run Monday. [memory/" in brief["text"]
    assert "- notes/walks/ (60 files): 0.md, 1.md" in brief["text"]
    assert not re.search("pay|salary|geese|diary", brief["text"])
    assert all(len(result.content[0].text) <= LIMIT for result in (first, rest, error))
    hits = first.structured_content["hits"] + rest.structured_content["content"]
    whole = vault.search(**search).hits
    assert [hit["source"] for hit in hits] == [hit.source for hit in whole][: len(hits)]
    assert len(hits) > len(first.structured_content["hits"])
    for budget in range(50, 400, 7):
        briefing = vault.brief(project="atlas", budget=budget)
        assert briefing.tokens == estimate(briefing.text) <= budget


def test_each_snippet_names_the_settings_variables_and_has_none_of_their_values(
    configured, monkeypatch
):
    monkeypatch.setenv("TEA_KEY", "oolong-1234")
    settings = context_of(configured(MODEL)).settings
    texts = {name: client_setup.snippet(name, settings, []).text for name in client_setup.CLIENTS}
    assert not any("oolong" in text for text in texts.values())
    assert "TEA_KEY" in tomllib.loads(texts.pop("codex"))["mcp_servers"]["citevault"]["env_vars"]
    passed = {
        name: servers["citevault"]["env"]["TEA_KEY"]
        for name, text in texts.items()
        for servers in json.loads(text).values()
    }
    assert passed == {
        "claude-code": "${TEA_KEY:-}",
        "claude-desktop": "",
        "cursor": "${env:TEA_KEY}",
        "gemini": "${TEA_KEY}",
        "vscode": "${env:TEA_KEY}",
    }
