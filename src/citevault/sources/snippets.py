"""Cut a search hit down to the words around its match."""

import unicodedata

from citevault.evidence.context import as_line
from citevault.evidence.markup import plain, unescaped
from citevault.evidence.terms import content_terms, term_set
from citevault.index.hits import Hit
from citevault.regexes import lazy_regex
from citevault.sources import formats

EXCERPT_WORDS = 40
# A line that is no heading and no sentence, or any line before a list. Other hits need no parse.
_MAY_HAVE_LABEL = lazy_regex(r"(?m)^[^#\s].*(?:[^.\s]\n|\n+\s*(?:[-*+|•]|\d+[.)]) )")
_OPENING_HEADING = lazy_regex(r"\A#{1,6}[ \xa0].*\n(?=\s*\S)")
_CALLOUT = lazy_regex(r"(?m)^[ \t>]*>[ \t]*\[![\w-]+\][+-]?")


def snippet(hit: Hit, query: str) -> str:
    """Return the stretch of the passage that has most of the query's terms, after its labels."""
    terms = set(content_terms(query))
    words = _readable(hit).split()
    # Other scripts need a pattern that is slow to compile, and cannot match such a query anyway.
    comparable = map(_in_ascii, words) if all(map(str.isascii, terms)) else words
    matches = [term_set(word) & terms for word in comparable]
    starts = range(0, max(len(words) - EXCERPT_WORDS, 0) + 5, 5)

    def terms_shown(at: int) -> int:
        # A match needs a few words after it, unless the passage ends there.
        is_last = at + EXCERPT_WORDS >= len(words)
        return len(set().union(*matches[at : at + EXCERPT_WORDS - (0 if is_last else 4)]))

    start = max(starts, key=terms_shown)
    end = start + EXCERPT_WORDS
    before = "… " if start > 0 else ""
    if start > 0 and not formats.is_code(hit.source) and _MAY_HAVE_LABEL.search(hit.quote):
        before = f"{as_line(_labels_cut_off(hit, len(words) - start))} … ".lstrip()
    after = " …" if end < len(words) else ""
    return before + " ".join(words[start:end]) + after


def _readable(hit: Hit) -> str:
    """Return a hit's text without markup, or the heading that its reference shows."""
    if formats.is_code(hit.source):
        return hit.quote
    is_json = hit.source.endswith((".json", ".jsonl", ".ndjson"))
    text = unescaped(hit.quote) if is_json else hit.quote
    if not hit.source.endswith((".yaml", ".yml")):  # there, it would be a comment
        text = _OPENING_HEADING.sub("", text)
    return plain(_CALLOUT.sub("", text), "markdown")


def _in_ascii(word: str) -> str:
    """Return a word without its accents, and with `?` for any other character outside ASCII."""
    if word.isascii():
        return word
    letters = unicodedata.normalize("NFKD", word)
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return bare.encode("ascii", "replace").decode()


def _labels_cut_off(hit: Hit, words_left: int) -> list[str]:
    """Return the labels in a hit that govern an excerpt which begins so many words from its end."""
    from citevault.evidence.context_wording import of_lead
    from citevault.evidence.governing import govern
    from citevault.evidence.syntax.markdown import scan

    text = hit.quote
    end = len(text)
    for block in reversed(list(govern(scan(text), text, "markdown"))):
        line_start = text.rfind("\n", 0, block.start) + 1
        words_left -= len(plain(text[line_start:end], "markdown").split())
        end = line_start
        if words_left <= 0:
            leads = [text[first:last].partition("\n|")[0] for first, last in block.under]
            return [label for lead in leads for label in of_lead(lead, "markdown")]
    return []
