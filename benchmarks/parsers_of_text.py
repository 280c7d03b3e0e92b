"""The parsers that any text goes through, and the marks that mean something to them."""

from functools import partial
from typing import get_args

from citevault.checker.draft import statements_in
from citevault.evidence.blocks import Syntax
from citevault.evidence.escaping import escape
from citevault.evidence.layout import Layout
from citevault.evidence.links import links_in
from citevault.evidence.markup import plain
from citevault.evidence.secrets import without_credentials
from citevault.evidence.sentences import sentence_spans
from citevault.evidence.splitting import split_passages
from citevault.evidence.terms import content_terms, indexed
from citevault.wiki.text import footnotes, pagefile
from citevault.wiki.text.content import Content

CHARACTERS = list("`[]()*_#|\\<>-=!.,:\"'&^%$~1aA \t\n水“")
MARKUP = [
    "[[",
    "]]",
    "[a](",
    "[^1]",
    "[^",
    "<!--",
    "%%",
    "**a ",
    "``a",
    "` `` ",
    "<a ",
    "<v.",
    "&a",
]
WORDS = ["a ", "a\n", "A\n", "*\n", "a. ", "A. ", "a.", "a-", "a:", ":a", "a:\n", "\n ", "\n\n"]
STRUCTURE = ["1.", "1,000", "\\u0041", '",', '""', "- a\n", "> ", "# a\n", "|-", "a|\n", "\\|"]
PHRASES = ["”, but ", " says “", "password ", "://", "token=a "]
PIECES = CHARACTERS + MARKUP + WORDS + STRUCTURE + PHRASES
# Each is an opening and an ending.
FRAMES = [
    ("", ""),
    ("x", "x"),
    ("[", ""),
    ("[[", "]]"),
    ("a|b\n", "x"),
    ("```", ""),
    ("> “", ""),
    ("---\na: ", "\n"),
    ("---\naliases: ", "\n---\n"),
    ("[^1]: ", ""),
    ("<!--", ""),
    ("00:01.000 --> 00:02.000\n", ""),
    ('{"role": "a", "text": "', '"}'),
]


def passages(syntax: Syntax, text: str) -> list:
    return list(split_passages(text, syntax, "title", ()))


PARSERS = {
    "query": content_terms,
    "terms": indexed,
    "claims": statements_in,
    "links": lambda text: links_in(f"{text}[[a]]"),
    "sentences": sentence_spans,
    "escaping": escape,
    "credentials": without_credentials,
    "anchors": partial(Layout, syntax="markdown"),
    "page file": lambda text: pagefile.parse(text, Content("title", "", "")).sentences,
    "footnotes": footnotes.read,
    **{f"{s} markup": partial(plain, syntax=s) for s in ("markdown", "rst", "captions", "data")},
    **{f"{s} passages": partial(passages, s) for s in get_args(Syntax) if s != "plain"},
}
