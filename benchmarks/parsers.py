"""Look for text on which a parser takes more than linear time, by repeating its own marks.

Usage: python benchmarks/parsers.py [--seed N] [--shapes N]

A shape is a run of one piece, then a run of another, between an opening and an ending. It exits
with 1 if four times the text takes over ten times as long.
"""

import argparse
import random
import time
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

CHARS = 3000
GROWTH = 4
TOO_STEEP = 10
NOTICEABLE_SECONDS = 0.001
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


def seconds(parse, shape: tuple[str, ...], chars: int) -> float:
    opening, first, between, second, ending = shape
    runs = (piece * (chars // 2 // len(piece)) for piece in (first, second))
    text = opening + between.join(runs) + ending
    began = time.process_time()
    parse(text)
    return time.process_time() - began


def is_steep(parse, shape: tuple[str, ...]) -> bool:
    """Whether the time grows too fast in three tries, since one timing may be disturbed."""
    for _ in range(3):
        short = seconds(parse, shape, CHARS)
        if short <= NOTICEABLE_SECONDS:
            return False
        if seconds(parse, shape, GROWTH * CHARS) <= TOO_STEEP * short:
            return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--shapes", type=int, default=1000, help="random ones, of two pieces")
    options = parser.parse_args()
    generator = random.Random(options.seed)
    shapes = [(start, piece, "", piece, end) for piece in PIECES for start, end in FRAMES]
    for _ in range(options.shapes):
        opening, ending = generator.choice(FRAMES)
        shapes.append((opening, *generator.choices(PIECES, k=3), ending))
    steep = 0
    for name, parse in PARSERS.items():
        for shape in filter(partial(is_steep, parse), shapes):
            print(f"STEEP {name}: {shape}", flush=True)
            steep += 1
    print(f"{len(PARSERS)} parsers, {len(shapes):,} shapes each. Worse than linear: {steep}")
    raise SystemExit(bool(steep))


if __name__ == "__main__":
    main()
