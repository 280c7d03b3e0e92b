import pytest

from citevault import CitevaultError


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (" \n", {}, "empty"),
        ("…", {}, "no words"),
        ("tea " * 1001, {}, "the limit is 4,000"),
        ("a\0b", {}, "control characters"),
        ("tea \udc80", {}, "not valid Unicode"),
        ("Tea is hot.", {"expires": "2001-01-01"}, "has passed"),
        ("Tea is hot.", {"expires": "soon"}, "not a date"),
        ("Tea is hot.", {"tags": ["#"]}, "tag is empty"),
        ("Tea is hot.", {"project": "p" * 101}, "the limit is 100"),
        ("Tea is hot.", {"replaces": "nothing"}, "no memory"),
    ],
    ids=range(10),
)
def test_bad_input_is_refused_with_its_cause(vault, content, options, cause):
    with pytest.raises(CitevaultError, match=cause):
        vault.memory.remember(content, **options)
    assert vault.review.items().items == []


@pytest.mark.parametrize(
    "content",
    [
        "The wifi password for the office is zq7walrus",
        "password: zqwalrus",
        "export API_KEY=zq7walrus",
        '{"token": "zq7walrus"}',
        "It is at postgres://app:zq7walrus@db/main",
        "Use gh" + "p_zq7walrus" + "a" * 27,
        "Use sk" + "-zqwalrus" + "a" * 20,
        "Send Bearer zq7walrus1234567890",
        "-----BEGIN OPENSSH " + "PRIVATE KEY-----\nzq7walrus",
    ],
)
def test_a_credential_is_refused_and_neither_kept_nor_repeated(vault, traces, content):
    with pytest.raises(CitevaultError, match="credential") as refusal:
        vault.memory.remember(content)
    assert "walrus" not in str(refusal.value)
    assert traces("walrus") == []


@pytest.mark.parametrize(
    "content",
    [
        "The API key is in 1Password.",
        "The token is valid for 24h.",
        "Set max_tokens=4096 and API_KEY=$MY_KEY.",
        "The password is 12 characters long.",
        "The release is commit 3f786850e387550fdab836ed7e6dc881de23001b.",
        "---\nid: x\n---\n<b>茶</b> `a` [[b]] 100% _c_",
    ],
)
def test_other_text_is_kept_as_it_was_typed(vault, content):
    vault.memory.remember(content, approve=True)
    assert vault.memory.list().memories[0].content == content
    assert vault.sync().warnings == vault.doctor().problems == []
