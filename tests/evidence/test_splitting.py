from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from citevault.errors import InvalidCitation
from citevault.evidence.blocks import Syntax
from citevault.evidence.lines import split_lines
from citevault.evidence.passage import Evidence
from citevault.evidence.sentences import sentence_spans
from citevault.evidence.source import Citation, Source
from citevault.evidence.splitting import PASSAGE_BYTES, split_passages
from citevault.evidence.statements import statements_of
from citevault.evidence.syntax import markdown

PIECES = ["\n", "\n", "\n\n", " ", "  ", "# ", "- ", "1. ", "> ", "```", "---", "===", "|", "|-|-|"]
PIECES += [":", ". ", ",", ";", '"', "`", "**", "[", "](", ")", "[[", "]]", "<!--", "-->", "{", "}"]
PIECES += ["word", "Word", "水温。", "\u2028", "\t", ".. note:: ", "00:01.000 --> 00:02.000\n"]
PIECES += ["long sentence. " * 60, "x" * 1500]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@given(texts, st.sampled_from(get_args(Syntax)))
def test_every_passage_and_statement_cites_lines_that_hold_it(text, syntax):
    source = Source("a", text)
    for passage in split_passages(text, syntax, "a", ()):
        evidence = Evidence(passage, "a", source.digest)
        source.resolve(evidence.cite())
        assert len(passage.text) <= 4 * PASSAGE_BYTES
        for statement in statements_of(evidence):
            source.resolve(statement.citation)
            source.resolve(statement.lead or statement.citation)


@given(texts, st.sampled_from(["markdown", "rst", "code", "data", "csv"]))
def test_no_word_is_left_out_of_the_passages(text, syntax):
    kept = "".join(passage.text for passage in split_passages(text, syntax, "a", ()))
    assert kept.count("W") == text.count("W")


@given(st.text("ab\r\n\x0b\x0c\x1c"))
def test_lines_end_where_those_of_bytes_do(text):
    assert [line.encode() for line in split_lines(text)] == text.encode().splitlines(keepends=True)


def test_passages_follow_headings_and_ignore_those_in_code():
    text = "# Tea\n\nIntro.\n\n## Green\n\n```\n# no heading\n```\n\nBlack\n-----\nStrong.\n"
    passages = list(split_passages(text, "markdown", "tea", ()))
    assert [(p.start_line, p.headings) for p in passages] == [
        (1, ("Tea",)),
        (5, ("Tea", "Green")),
        (11, ("Tea", "Black")),
    ]


def test_a_no_break_space_after_a_mark_counts_as_a_space():
    text = "# Tea\n\nIntro.\n\n## Green\n\n- Brew it cool\n- Drink it soon\n"
    typed = text.replace("# ", "#\xa0").replace("- ", "-\xa0")
    assert markdown.scan(typed) == markdown.scan(text)
    assert list(split_passages(typed, "markdown", "tea", ()))[-1].headings == ("Tea", "Green")


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Who met J. Smith at 3.30 p.m. on the U.S. coast.", "It rained."],
        ["Use v1.2, e.g. The Tool.", "See `a. B` and [x. Y](http://a.b).", "kubectl works."],
        ["Take vitamin D.", "The dose is small."],
        ["It is “done.”", "Is it?", "Yes!"],
        ["This line is wrapped at about seventy columns, just before the name\nKubernetes."],
    ],
)
def test_sentences_end_where_a_reader_ends_them(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


@pytest.mark.parametrize(
    "text", ["Buy milk\nCall the bank", "Owner: ops\nport: 80", "很冷。不去。"]
)
def test_short_lines_fields_and_cjk_stops_end_sentences(text):
    assert len(sentence_spans(text)) == 2


@pytest.mark.parametrize(
    "change", [{"digest": "sha256:0"}, {"end_line": 3}, {"quote": "two"}, {"quote": ""}]
)
def test_a_citation_resolves_or_is_refused(change):
    source = Source("a", "one\ntwo\n")
    fields = {
        "source": "a",
        "digest": source.digest,
        "start_line": 1,
        "end_line": 1,
        "quote": "one",
    }
    source.resolve(Citation(**fields))
    with pytest.raises(InvalidCitation):
        source.resolve(Citation(**fields | change))
