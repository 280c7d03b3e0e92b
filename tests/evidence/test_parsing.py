import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from citevault.errors import InvalidInput, Malformed
from citevault.evidence import strict_json
from citevault.evidence.escaping import escape
from citevault.evidence.lines import parse_range
from citevault.evidence.links import links_in, rewrite
from citevault.evidence.markup import plain
from citevault.evidence.sentences import sentence_spans
from citevault.evidence.source import Citation
from citevault.wiki.text import pagefile
from citevault.wiki.text.content import Content

PIECES = list("\n \t\"'*_^~$%&#|\\/:;,.-+=!?()[]{}<>`")
PIECES += [
    "\n\n",
    "[[",
    "]]",
    "[[Tea]]",
    "[[a/Tea#Hot|it]]",
    "[^1]",
    "](",
    "<b>",
    "<!--",
    "-->",
    "%%",
    "&amp;",
    "==",
    "1. ",
    "12",
    "word",
    "Word",
    "Dr. ",
    "It is. ",
    "水温。",
    "\xa0",
    "\u2028",
]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
numbers = st.integers(1, 10**9 - 1)


@given(texts)
def test_sentences_are_in_order_and_leave_out_only_spaces_and_quote_marks(text):
    edges = [0, *(edge for span in sentence_spans(text) for edge in span), len(text)]
    assert edges == sorted(edges)
    between = "".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
    assert not between.replace(">", "").strip()


@given(texts)
def test_a_rename_changes_the_target_of_every_link_and_nothing_else(text):
    links = links_in(text)
    assert [text[link.start : link.end] for link in links] == [link.written for link in links]
    assert rewrite(text, lambda link: link.written) == text
    renamed = links_in(rewrite(text, lambda link: link.pointing_to("Pot")))
    assert [link.target for link in renamed] == ["Pot"] * len(links)


@given(texts)
@example("_private")
@example("&amp;")
def test_escaped_text_has_no_link_and_reads_as_it_was_written(text):
    assert links_in(escape(text)) == []
    assert plain(escape(text), "markdown") == " ".join(text.split())


@given(texts, numbers, numbers, st.sampled_from([None, "p. 3", "Ana, 09:30 (late)"]))
def test_a_footnote_is_read_back_with_its_source_and_lines(name, first, last, locator):
    name = " ".join(f"a{name}.md".split())
    cited = Citation(name, "sha256:" + "0" * 64, first, last, "It is hot.", locator)
    content = Content("Tea", "It is hot.[^1]\n", "", {"1": cited})
    text = pagefile.render(content, {"id": "a"}, content.body)
    [read] = pagefile.parse(text, Content("Tea", "", "")).notes.values()
    assert (read.source, read.start_line, read.end_line) == (name, first, last)


@given(texts, st.lists(texts.map(lambda text: " ".join(f"a{text}".split())), max_size=2))
def test_a_page_is_read_back_from_its_file(text, aliases):
    body = f"# Tea\n\n{escape(text)} is hot.\n"
    content = Content("Tea", body, body, aliases=aliases)
    assert pagefile.parse(pagefile.render(content, {"id": "a"}, body), content) == content


@pytest.mark.parametrize("digits", ["00999999", "99999999"])
def test_an_alias_with_an_escape_past_unicode_stays_as_it_was_written(digits):
    entry = f'aliases: "\\U{digits}"\n'
    page = pagefile.parse(f"---\n{entry}---\nTea.\n", Content("Tea", "", ""))
    assert (page.aliases, page.own_keys) == ([], entry)


@given(numbers, numbers)
def test_the_lines_of_a_reference_are_read_back(first, last):
    reference = Citation("a:1.md", "", first, last, "").reference
    assert parse_range(reference.rpartition(":")[2]) == (first, last)


@pytest.mark.parametrize("typed", ["", "-3", "1-2-3", "²", "9" * 5000, "1_0"])
def test_what_is_no_range_is_refused(typed):
    with pytest.raises(InvalidInput):
        parse_range(typed)


def test_a_number_that_would_be_read_as_infinity_is_refused():
    with pytest.raises(Malformed, match="1e999"):
        strict_json.parsed(b"[1e999]")


# These are not timed: at this length, the quadratic time that each once took would be hours.
RUN = 1_000_000


@pytest.mark.parametrize(
    ("opening", "piece", "syntax"),
    [("", "`", "markdown"), ("[", "a", "markdown"), ("", "<v.", "captions")],
)
def test_a_long_run_of_marks_that_never_close_is_plain_text(opening, piece, syntax):
    text = opening + piece * RUN
    assert plain(text, syntax) == text


def test_a_long_run_of_backticks_or_underscores_hides_no_link_or_sentence():
    assert [link.target for link in links_in(f"a {'`' * RUN} [[Tea]]")] == ["Tea"]
    assert sentence_spans(f"Tea\n{'_' * RUN}x") == [(0, RUN + 5)]


def test_a_long_line_that_only_starts_like_a_notice_of_dispute_is_kept():
    body = f"> “{'”, but ' * RUN}\n"
    assert pagefile.parse(body, Content("Tea", "", "")).body == body


def test_bold_may_end_inside_a_word_and_other_marks_may_not():
    assert plain("**S**ave the _max_wait value", "markdown") == "Save the _max_wait value"
