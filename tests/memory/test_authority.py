import pytest
from agent import session

from citevault import CitevaultError

MONDAY, FRIDAY = "Backups run Monday.", "Backups run Friday."
POLICY = "[memory]\nauto_approve_principals = ['scribe']\nauto_approve_projects = ['Scratch']"


def test_two_mcp_clients_share_a_committed_memory_and_neither_can_commit(vault):
    search = ("kb_search", {"query": "backups", "project": "atlas"})
    remember = ("kb_remember", {"content": MONDAY, "tags": ["ops"], "project": "atlas"})
    approving = ("kb_remember", {"content": MONDAY, "approve": True})
    tools, (proposed, found, refused) = session(remember, search, approving, name="scribe")
    memory = proposed.structured_content["id"]
    assert not [tool for tool in tools if "approve" in tool.name or "review" in tool.name]
    assert (found.structured_content["hits"], refused.is_error) == ([], True)
    _, (again, unseen) = session(remember, ("kb_status", {"id": memory}), name="clerk")
    assert (again.structured_content["state"], unseen.is_error) == ("duplicate", True)
    assert vault.memory.list().memories == []

    vault.review.approve(memory)
    _, results = session(
        search,
        ("kb_ask", {"question": "When do backups run?", "session_id": "s", "history_budget": 99}),
        ("kb_remember", {"content": FRIDAY, "replaces": memory}),
        name="clerk",
    )
    found, asked, replacing = (result.structured_content for result in results)
    assert found["hits"][0]["source"] == f"memory/{memory}"
    assert "(scribe, " in asked["text"]
    assert replacing["state"] == "proposed"


def test_an_agent_cannot_approve_forget_or_pass_for_the_owner(vault, commit, as_agent, live):
    scribe, memory = as_agent("scribe"), commit(MONDAY)
    own = scribe.memory.correct(memory, FRIDAY)
    for act in (
        lambda: scribe.review.approve(own.id),
        lambda: scribe.memory.remember("Tea is hot.", approve=True),
        lambda: scribe.memory.forget(memory),
        lambda: scribe.memory.forget(own.id, purge=True),
    ):
        with pytest.raises(CitevaultError) as refusal:
            act()
        assert refusal.value.code == "forbidden"
    with pytest.raises(CitevaultError, match="cannot be named"):
        as_agent("Owner")
    scribe.memory.forget(own.id)
    assert (live(), vault.review.items().items) == ([MONDAY], [])


def test_a_policy_admits_by_principal_or_project(configured, as_agent):
    configured(POLICY)
    scribe, clerk = as_agent("scribe").memory, as_agent("clerk").memory
    assert scribe.remember(MONDAY).state == "committed"
    assert clerk.remember("Tea is hot.", project="scratch").state == "committed"
    waiting = clerk.remember("Tea is hot.")
    assert waiting.state == "proposed"
    assert scribe.remember("Tea is hot.").state == "duplicate"
    with pytest.raises(CitevaultError, match="must be so too"):
        clerk.remember(FRIDAY, project="scratch", replaces=scribe.remember(MONDAY).id)


def test_a_policy_supersedes_only_what_is_named(configured, as_agent, live):
    vault = configured(POLICY)
    memory = as_agent("scribe").memory
    first = memory.remember(MONDAY).id
    held = memory.remember(FRIDAY)
    assert (held.state, live()) == ("proposed", [MONDAY])
    assert f"replacing {first}" in held.message
    assert memory.remember(FRIDAY).id == held.id
    named = memory.remember(FRIDAY, replaces=first)
    assert (named.state, named.supersedes, live()) == ("committed", [first], [FRIDAY])
    retried = memory.remember(FRIDAY, replaces=first)
    assert (retried.state, retried.id) == ("duplicate", named.id)
    assert vault.review.items().items == []
    assert memory.remember("The backups run on Friday").findings[0].code == "similar"


def test_a_private_memory_does_not_exist_for_anyone_else(vault, as_agent):
    scribe, clerk = as_agent("scribe"), as_agent("clerk", operator=True)
    memory = scribe.memory.remember(MONDAY, private=True).id
    vault.review.approve(memory)
    assert scribe.search("backups").hits[0].source == f"memory/{memory}"
    assert MONDAY in scribe.memory.brief().text
    assert not (vault.path / "memory").exists()
    for other in (clerk, vault):
        assert (
            other.search("backups").hits == other.search("backups", as_of="2999-01-01").hits == []
        )
        assert other.ask("When do backups run?").status == "no_evidence"
        assert other.memory.list(state="all").memories == other.wiki.graph().nodes == []
        assert other.memory.brief().text == ""
        for act in (
            other.memory.history,
            other.memory.forget,
            lambda name, other=other: other.memory.correct(name, FRIDAY),
            lambda name, other=other: other.read(f"memory/{name}"),
        ):
            errors = []
            for name in (memory, "0123456789"):
                with pytest.raises(CitevaultError) as refusal:
                    act(name)
                errors.append(str(refusal.value).replace(name, ""))
            assert errors[0] == errors[1]
    theirs = clerk.memory.remember(FRIDAY, private=True)
    assert (theirs.state, theirs.findings) == ("proposed", [])
    assert scribe.ask("When do backups run?", save=True).proposal is None


def test_an_unapproved_proposal_reaches_no_other_agent(vault, as_agent):
    as_agent("scribe").memory.remember(MONDAY)
    clerk = as_agent("clerk")
    theirs = clerk.memory.remember(FRIDAY)
    assert (
        "Monday" not in f"{theirs} {clerk.review.show(theirs.id)} {clerk.memory.list(state='all')}"
    )
    assert MONDAY in vault.review.show(theirs.id).diff


def test_the_command_line(cli):
    first = cli(
        "remember", "-", "--project", "p", "--tag", "ops", "--json", stdin=f"{MONDAY}\r\n"
    ).json
    assert cli("review", "approve", first["id"]).returncode == 0
    assert MONDAY in cli("remember", FRIDAY, "--project", "p").stdout
    assert f"superseded memory {first['id']}" in cli("review", "approve", "--all").stdout
    assert "superseded" in cli("memory", "history", first["id"]).stdout
    cli("remember", "My locker is the blue one.", "--private", "--approve")
    brief = cli("memory", "brief", "--project", "p", "--budget", "200").stdout
    assert (FRIDAY in brief, "locker" in brief) == (True, False)
    assert len(cli("memory", "list", "--json").json["memories"]) == 2
    refused = cli("remember", "", "--json")
    assert (refused.returncode, refused.json["error"]["code"]) == (2, "invalid_input")
    assert "purged" in cli("memory", "forget", first["id"], "--purge").stdout
