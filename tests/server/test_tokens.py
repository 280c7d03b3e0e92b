import pytest
from databases import stored

from citevault import CitevaultError


def test_a_token_is_shown_once_and_stored_only_as_a_hash(vault, cli):
    made = cli("token", "create", "scribe", "--agent", "--json").json
    assert (made["scopes"], made["operator"]) == (["propose", "read"], False)
    assert made["token"] not in cli("token", "list", "--json").stdout
    assert made["token"].encode() not in stored(vault)
    assert cli("token", "create", "ana").stdout.count("\n") == 1
    assert cli("token", "revoke", "scribe", "--json").json["state"] == "revoked"
    with pytest.raises(CitevaultError, match="credential"):
        vault.memory.remember(f"Use {made['token']} for it.")


def test_a_rotation_keeps_what_is_not_given_and_a_revocation_keeps_nothing(vault):
    first = vault.tokens.create("Bot", agent=True, operator=True, scopes=["ingest"], expires="7d")
    second = vault.tokens.create("bot")
    assert (second.name, second.kind, second.generation) == ("Bot", "agent", 2)
    assert (second.scopes, second.operator) == (["ingest"], True)
    assert second.expires >= first.expires
    vault.tokens.revoke("BOT")
    third = vault.tokens.create("bot")
    assert (third.kind, third.scopes, third.operator) == ("agent", ["propose", "read"], False)
    assert [entry.generation for entry in vault.tokens.list().tokens] == [3]


@pytest.mark.parametrize(
    ("name", "rights", "cause"),
    [
        ("bot", {"agent": True, "scopes": ["review"]}, "Only a person"),
        ("ana", {"agent": True}, "is a person"),
        ("Owner", {"agent": True}, "is a person"),
        ("policy", {}, "Nobody can be named"),
        ("a/b", {}, "Nobody can be named"),
        ("bo", {"scopes": ["read,ingest"]}, "no scope"),
        ("bo", {"expires": "2020-01-01"}, "has passed"),
    ],
)
def test_a_token_that_cannot_be_is_refused(vault, name, rights, cause):
    ana = vault.tokens.create("ana")
    with pytest.raises(CitevaultError, match=cause):
        vault.tokens.create(name, **rights)
    assert [(t.name, t.state) for t in vault.tokens.list().tokens] == [(ana.name, "live")]


def test_an_agent_cannot_make_tokens_or_take_a_persons_name(vault, as_agent, cli):
    vault.tokens.create("ana")
    with pytest.raises(CitevaultError, match="owner"):
        as_agent("scribe", operator=True).tokens.create("friend")
    assert "ana is a person" in cli("mcp", "--as", "Ana", stdin="").stderr
