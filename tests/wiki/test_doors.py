"""The wiki from the command line, and as an agent has it."""

import os
import pty
import subprocess
import sys

import pytest
from agent import session
from kitchen import HOLDS, STEEPS, states, swap


def proposal(title, **more):
    claims = [{"text": STEEPS, "evidence": [{"source": "notes/tea.md", "quote": STEEPS}]}]
    return "kb_propose", {"title": title, "claims": claims, **more}


def test_from_compile_to_a_failing_check(cli, notes):
    drafts = {d["title"]: d["id"] for d in cli("compile", "--json").json["drafts"]}
    assert [item["kind"] for item in cli("review", "list", "--json").json["items"]] == ["page"] * 3
    assert "notes/kettle.md:3" in cli("review", "show", drafts["Kettle"]).stdout
    assert cli("review", "reject", drafts["Sourdough"], "--reason", "Dull.").returncode == 0
    assert cli("review", "approve", drafts["Sourdough"]).returncode == 1
    assert cli("review", "approve", "--all").returncode == 0
    paths = [page["path"] for page in cli("pages", "--json").json["pages"]]
    assert paths == ["wiki/self/Green tea.md", "wiki/self/Kettle.md"]
    assert [cli(command).returncode for command in ("check", "audit", "doctor")] == [0, 0, 0]
    swap(notes / "kettle.md", "two litres", "three litres")
    check = cli("check")
    assert check.returncode == 1
    assert all(text in check.stdout for text in ("Kettle", "notes/kettle.md:3", HOLDS, "three"))


def test_page_and_pack_commands(cli, wiki, tmp_path):
    assert cli("page", "rename", "Kettle", "Boiler", "--json").json["path"] == "wiki/self/Boiler.md"
    assert "+# Boiler" in cli("page", "diff", "Boiler").stdout
    assert "From Kettle." in cli("page", "history", "Boiler").stdout
    assert HOLDS in cli("page", "show", "Boiler").stdout
    assert cli("page", "archive", "Boil", "--json").json["error"]["code"] == "not_found"
    cli("pack", "export", tmp_path / "pack")
    assert cli("pack", "verify", tmp_path / "pack", CITEVAULT_VAULT="none").returncode == 0
    (tmp_path / "pack/llms.txt").unlink()
    assert cli("pack", "verify", tmp_path / "pack").returncode == 1


def test_review_in_a_terminal_edits_approves_rejects_and_skips(vault, notes):
    vault.wiki.compile()
    first, _, last = vault.review.items().items
    ours, theirs = pty.openpty()
    env = os.environ | {"VISUAL": "sed -i '$ a Checked on a Friday.'"}
    command = [sys.executable, "-m", "citevault", "review"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=env) as review:
        os.write(ours, b"e\na\nr\nToo thin.\ns\n")
        shown = b""
        while b"Still to review" not in shown:
            shown += os.read(ours, 4096)
    assert (review.returncode, list(states(vault))) == (0, [first.title])
    assert "Checked on a Friday." in vault.wiki.page(first.title).text
    assert vault.review.items().items == [last]


def test_review_in_a_terminal_shows_footnotes_only_on_request(vault, notes):
    vault.wiki.compile(topic="Kettle")
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "citevault", "review"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs):
        os.write(ours, b"l\nq\n")
        shown = b""
        while b"Still to review" not in shown:
            shown += os.read(ours, 4096)
    first, on_request, _ = shown.decode().split("Audit:")
    assert HOLDS in first
    assert ("[^1]: " in first, "[^1]: " in on_request) == (False, True)


def test_an_agent_proposes_compiles_audits_and_reads_its_feedback(vault, notes):
    _, results = session(
        proposal("Steeping", auto_approve=True),
        ("kb_compile", {"auto_approve": True}),
        ("kb_audit", {}),
    )
    proposed, compiled, audited = (result.structured_content for result in results)
    assert (proposed["state"], compiled["published"], audited["pages"]) == ("pending", [], [])
    vault.review.reject(proposed["id"], "Add the temperature.")
    _, [status] = session(("kb_status", {"id": proposed["id"]}))
    assert status.structured_content["reason"] == "Add the temperature."


def test_guards_bind_agents_even_under_a_policy_that_approves(configured, wiki):
    vault = configured("[wiki]\nauto_approve = 'always'")
    vault.wiki.guard("Green tea", "protected")
    vault.wiki.guard("Kettle", "frozen")
    hashes = {page.title: page.hash for page in vault.wiki.pages().pages}
    _, results = session(
        proposal("Green tea"),
        proposal("Green tea", page_hash=hashes["Kettle"]),
        proposal("Kettle", page_hash=hashes["Kettle"]),
        proposal("Green tea", page_hash=hashes["Green tea"]),
    )
    assert [result.is_error for result in results] == [True, True, True, False]
    assert results[-1].structured_content["state"] == "approved"


@pytest.mark.parametrize("guard", ["protected", "frozen"])
def test_a_guard_set_after_a_proposal_is_checked_at_publication(vault, wiki, guard):
    _, [result] = session(proposal("Green tea"))
    vault.wiki.guard("Green tea", guard)
    [refusal] = vault.review.approve(result.structured_content["id"], override="Go.").refused
    assert guard in refusal.reasons[0]


def test_a_frozen_page_is_never_published_automatically(vault, notes, wiki):
    vault.wiki.guard("Kettle", "frozen")
    swap(notes / "kettle.md", "two litres", "three litres")
    assert vault.wiki.compile(auto_approve=True).published == []
    assert vault.review.approve_all().published
