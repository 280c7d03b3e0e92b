"""Odd text is taken as text wherever it is valid, refused where it is not, and does no damage."""

import re
from contextlib import contextmanager

import casework
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from kitchen import HOLDS, NOTES, STEEPS, claim

from citevault import CitevaultError, Quote, SourceText

SPACES = ["\n", "\n\n", "\r", " ", "\t", "\0", "\x0c", "\x85", "\u2028", "\ufeff"]
PUNCTUATION = list("\"'`*_^~$%&#|\\/:;,.-+=!?()[]{}<>")
INLINE_MARKUP = ["[[", "]]", "[[Kettle]]", "[^1]", "[^2]", "<!--", "-->", "%%", "&#", "&amp;"]
BLOCK_MARKUP = ["[^1]: ", "```", "---\n", "# ", "- ", "1. ", "> ", "|-|-|"]
WORDS = ["é", "İ", "水温", "²", "0", "1", "9" * 20, "NOT", "NEAR(", "OR"]
FROM_THE_NOTES = ["kettle", "Tea", "It holds. ", "notes/kettle.md", ".."]
PIECES = SPACES + PUNCTUATION + INLINE_MARKUP + BLOCK_MARKUP + WORDS + FROM_THE_NOTES
CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")
NOT_UTF8 = "\udcff"
storable = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)
# Bytes that are not UTF-8 reach a program's arguments as halves of surrogate pairs.
texts = storable | storable.map(lambda text: text + NOT_UTF8)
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


@contextmanager
def refused_as(*codes):
    with pytest.raises(CitevaultError) as caught:
        yield
    assert caught.value.code in codes, caught.value


@quickly
@given(texts)
def test_no_text_in_a_query_hides_its_other_words(kitchen, text):
    if NOT_UTF8 in text:
        with pytest.raises(CitevaultError, match="not valid Unicode"):
            kitchen.search(text)
    else:
        hits = kitchen.search(f"{text} larder {text}", top_k=50, mode="keyword").hits
        assert any("larder" in hit.quote for hit in hits)


@quickly
@given(texts)
@example(NOT_UTF8)
@example("%")
def test_no_text_in_a_name_finds_something_else(kitchen, text):
    assert STEEPS in kitchen.read("notes/tea.md").text
    assert HOLDS in kitchen.wiki.page("Kettle").text
    for look_up in (
        kitchen.read,
        kitchen.status,
        kitchen.wiki.page,
        kitchen.review.show,
        kitchen.cases.show,
        kitchen.memory.history,
        kitchen.conversations.show,
        lambda digest: kitchen.read("notes/tea.md", digest=digest),
    ):
        with refused_as("not_found", "invalid_input"):
            look_up(f"{text}zq")


@quickly
@given(storable)
@example("%")
def test_any_text_in_a_tag_or_project_selects_only_its_own_memory(kitchen, text):
    label = "x" + CONTROL.sub("", text)[:90] + "x"
    memory = kitchen.memory.remember("Tea is hot.", tags=[label], project=label, approve=True)

    def found(**filters):
        return [hit.source for hit in kitchen.search("tea", mode="keyword", **filters).hits]

    assert found(project=label) == found(tags=[label]) == [f"memory/{memory.id}"]
    assert found(project=f"{label}zq") == found(tags=[f"{label}zq"]) == []
    kitchen.memory.forget(memory.id)


@quickly
@given(texts)
@example(NOT_UTF8)
@example("%")
def test_no_text_passes_for_a_date_a_path_or_a_quote(kitchen, text):
    def search(**filters):
        return kitchen.search("tea", mode="keyword", **filters)

    def remember(**options):
        return kitchen.memory.remember(STEEPS, **options)

    assert search(path="notes/tea.md").hits
    assert search(as_of="2031-04-12").hits == []
    assert remember(expires="2999-01-01", citations=[Quote("notes/tea.md", STEEPS)]).id
    wrong = f"{text}zq"
    with refused_as("not_found", "invalid_input"):
        search(path=wrong)
    with refused_as("invalid_input"):
        search(as_of=wrong)
    with refused_as("invalid_input"):
        remember(expires=wrong)
    with refused_as("invalid_citation", "invalid_input"):
        remember(citations=[Quote("notes/tea.md", wrong)])


@quickly
@given(texts)
@example(NOT_UTF8)
@example("\0")
@example("<!-- [[Kettle]] %% `")
def test_a_memory_is_kept_as_typed_unless_it_is_not_plain_text(kitchen, text):
    content = f"Tea {text} is hot."
    if NOT_UTF8 in text or CONTROL.search(text):
        with refused_as("invalid_input"):
            kitchen.memory.remember(content)
    else:
        memory = kitchen.memory.remember(content)
        [kept] = kitchen.memory.history(memory.id).memories
        assert kept.content == re.sub("\r\n?", "\n", content)
        kitchen.review.reject(memory.id, "It was only a test.")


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
@given(texts, st.sampled_from(["question", "base", "acceptance"]))
@example(NOT_UTF8, "question")
@example("\0", "base")
@example('"]} <!-- é', "acceptance")
def test_any_text_in_a_request_is_frozen_as_typed_unless_it_cannot_be_stored(
    kitchen, server, text, field
):
    words = f"Is {text[:50]} closed?"
    request = casework.asked(**{field: words})
    calls = len(server.chats)
    if NOT_UTF8 in words or "\0" in words:
        with refused_as("invalid_input"):
            kitchen.cases.investigate(request)
        assert len(server.chats) == calls
    else:
        case = kitchen.cases.investigate(request)
        assert getattr(case.request, field) == words
        assert case.disposition == "accepted"
        assert f"request {case.digests.request}\n" in server.chats[-1].material


@quickly
@given(texts)
def test_no_text_passes_for_a_cases_id_file_or_line_range(kitchen, server, text):
    for fields in (
        {"id": f"{text}zq"},
        {"sources": [f"{text}zq"]},
        {"sources": [f"notes/tea.md:{text}zq"]},
    ):
        with refused_as("not_found", "invalid_input"):
            kitchen.cases.investigate(casework.asked(**fields))
    assert server.chats == []


@quickly
@given(texts.filter(lambda text: not re.search(r"[/\\]", text)))  # a path has rules of its own
@example("é [[a]] %")
@example("\n")
def test_a_cases_source_keeps_any_name_that_is_one_printable_line(kitchen, text):
    name = f"a{text[:50]}.py"
    request = casework.asked(sources=[SourceText("dome.py", casework.CODE), SourceText(name, "a")])
    if name.isprintable():
        case = kitchen.cases.investigate(request)
        assert [source.name for source in case.request.sources] == ["dome.py", name]
    else:
        with refused_as("invalid_input"):
            kitchen.cases.investigate(request)
