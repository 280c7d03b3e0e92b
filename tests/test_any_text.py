"""Whatever text comes in by a door gives a result or one of our own errors, and does no damage."""

from contextlib import suppress

import casework
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from kitchen import HOLDS, NOTES, claim

from citevault import CitevaultError, Quote, SourceText

PIECES = [
    *(
        "\n",
        "\n\n",
        "\r",
        " ",
        "\t",
        "\0",
        "\x0c",
        "\x85",
        "\u2028",
        "\ufeff",
        "é",
        "İ",
        "水温",
        "²",
    ),
    *"\"'`*_^~$%&#|\\/:;,.-+=!?()[]{}<>",
    *("[[", "]]", "[[Kettle]]", "[^1]", "[^2]", "[^1]: ", "```", "<!--", "-->", "%%", "---\n"),
    *("# ", "- ", "1. ", "> ", "|-|-|", "&#", "&amp;", "0", "1", "9" * 20, "NOT", "NEAR(", "OR"),
    *("kettle", "Tea", "It holds. ", "notes/kettle.md", ".."),
]
storable = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)
# Bytes that are not UTF-8 reach a program's arguments as halves of surrogate pairs.
texts = storable | storable.map(lambda text: f"{text}\udcff")
keys = st.sampled_from(["id", "revision", "aliases", "related", "draft", "title", "tags"])
fronts = st.dictionaries(keys, storable, max_size=3).map(
    lambda entries: "".join(f"{key}: {value}\n" for key, value in entries.items())
)
quickly = settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def kitchen(reading, write, server):
    casework.plays(server)
    vault = reading(server.settings())
    vault.add(write(NOTES), embed=False)
    vault.wiki.compile(topic="Kettle", quote=True, auto_approve=True)
    yield vault
    assert vault.doctor().problems == []


@quickly
@given(texts)
def test_no_text_in_a_query_hides_its_other_words(kitchen, text):
    if "\udcff" in text:
        with pytest.raises(CitevaultError, match="not valid Unicode"):
            kitchen.search(text)
    else:
        hits = kitchen.search(f"{text} larder {text}", top_k=50, mode="keyword").hits
        assert any("larder" in hit.quote for hit in hits)


@quickly
@given(texts)
@example("\udcff")
def test_any_name_filter_or_date_is_used_or_refused(kitchen, text):
    for use in (
        *(kitchen.read, kitchen.status, kitchen.wiki.page, kitchen.review.show),
        *(kitchen.cases.show, kitchen.memory.history, kitchen.conversations.show),
        lambda text: kitchen.read("notes/tea.md", digest=text),
        lambda text: kitchen.search("tea", mode="keyword", path=text),
        lambda text: kitchen.search("tea", mode="keyword", tags=[text]),
        lambda text: kitchen.search("tea", mode="keyword", project=text),
        lambda text: kitchen.search("tea", mode="keyword", as_of=text),
        lambda text: kitchen.memory.remember("Tea is hot.", expires=text),
        lambda text: kitchen.memory.remember("Tea.", citations=[Quote("notes/tea.md", text)]),
        lambda text: kitchen.memory.remember(text, tags=[text], project=text),
    ):
        with suppress(CitevaultError):
            use(text)


@quickly
@given(fronts, storable)
@example("revision: 0000000019\n", "")
@example("", f"A &#{'9' * 5000}; in a sentence.")
def test_any_edit_of_a_page_is_taken_in_and_its_file_is_left_as_saved(kitchen, front, body):
    file = kitchen.path / "wiki/self/Kettle.md"
    file.write_bytes(saved := f"---\n{front}---\n{body}\n\nOurs has a dent.\n".encode())
    assert "Ours has a dent." in kitchen.wiki.page("wiki/self/Kettle.md").text
    assert file.read_bytes() == saved


@quickly
@given(storable)
def test_any_words_of_a_proposed_claim_stay_one_claim_with_its_citation(kitchen, text):
    words = f"The kettle {text} holds water."
    proposal = kitchen.wiki.propose("Pot", [claim(words, "notes/kettle.md", HOLDS)])
    [read_back] = kitchen.review.show(proposal.id).claims
    assert [citation.quote for citation in read_back.citations] == [HOLDS]


@quickly
@given(texts, st.sampled_from(["question", "base", "acceptance", "id", "name", "path", "range"]))
def test_any_text_in_a_request_is_frozen_or_refused(kitchen, server, text, place):
    sources = {"name": SourceText(text, "a"), "path": text, "range": f"notes/tea.md:{text}"}
    fields = {"sources": [sources[place]]} if place in sources else {place: text}
    calls = len(server.chats)
    try:
        case = kitchen.cases.investigate(casework.asked(**fields))
    except CitevaultError:
        assert len(server.chats) == calls
    else:
        assert f"request {case.digests.request}\n" in server.chats[-1].material
