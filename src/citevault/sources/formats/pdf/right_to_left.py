"""Put Arabic and Hebrew in the order in which they are read, where PDFium does not."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby, pairwise

from citevault.sources.formats.pdf.glyphs import Glyph

_LETTER = re.compile("[\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3]")
_SCRIPT = re.compile("[\u05b0-\u05bd\u05d0-\u05f2\u0620-\u065f\u066e-\u06d3]")
"""The letters and their vowel signs."""
_DIRECTIONS = {"R": "R", "AL": "R", "L": "L", "EN": "0", "AN": "0", "CS": ",", "ES": ",", "ET": "%"}
"""A character for each bidirectional class of Unicode that the next two patterns tell apart."""
_LEFTWARDS = re.compile(r"R(?:[^L]*R)?")
_RIGHTWARDS = re.compile(r"L(?:[^R]*[L0])?|%*0+(?:,0+)*%*")


def has_letters(letters: str) -> bool:
    return _LETTER.search(letters) is not None


def from_places(from_left: list[Glyph]) -> list[Glyph]:
    """Return in reading order a phrase whose glyphs are listed from the left."""
    items: list[Glyph | None] = []  # None is a space
    for glyph in from_left:
        items += [None, glyph] if glyph.after_space and items else [glyph]
    directions = "".join(map(_direction, items))
    if directions.count("R") > directions.count("L"):
        items = _from_right(items, directions)
    else:
        for quoted in _LEFTWARDS.finditer(directions):
            stretch = slice(*quoted.span())
            items[stretch] = _from_right(items[stretch], quoted[0])
    return [
        replace(glyph, after_space=last is None)
        for last, glyph in pairwise([None, *items])
        if glyph is not None
    ]


def _direction(glyph: Glyph | None) -> str:
    return _DIRECTIONS.get(unicodedata.bidirectional(glyph.text[0]), " ") if glyph else " "


def _from_right(items: list[Glyph | None], directions: str) -> list[Glyph | None]:
    """Reverse all but the numbers and the words of other scripts."""
    items = list(items)
    for found in _RIGHTWARDS.finditer(directions):
        stretch = slice(*found.span())
        items[stretch] = reversed(items[stretch])
    return items[::-1]


def put_in_order(glyphs: list[Glyph]) -> list[Glyph]:
    _order_ligatures(glyphs)
    found: list[Glyph] = []
    for is_script, group in groupby(glyphs, key=lambda glyph: bool(_SCRIPT.match(glyph.text))):
        if not is_script:
            found += group
            continue
        for phrase in _split(list(group), _starts_line):
            found += _ordered_phrase(phrase)
    return found


def _order_ligatures(glyphs: list[Glyph]) -> None:
    """PDFium reverses right-to-left text, and with it the letters that share one glyph."""
    for _, group in groupby(glyphs, key=lambda glyph: (glyph.left, glyph.right, glyph.handle)):
        letters = [glyph for glyph in group if _LETTER.match(glyph.text)]
        for glyph, text in zip(letters, [each.text for each in reversed(letters)], strict=True):
            glyph.text = text


def _split(glyphs: list[Glyph], is_start: Callable[[Glyph, Glyph], bool]) -> list[list[Glyph]]:
    parts = [glyphs[:1]]
    for last, glyph in pairwise(glyphs):
        if is_start(last, glyph):
            parts.append([])
        parts[-1].append(glyph)
    return parts


def _starts_line(last: Glyph, glyph: Glyph) -> bool:
    return abs(glyph.style.baseline - last.style.baseline) > glyph.style.size / 2


def _starts_word(last: Glyph, glyph: Glyph) -> bool:
    return glyph.index != last.index + 1  # a space or a line break was between them


def _ordered_phrase(phrase: list[Glyph]) -> list[Glyph]:
    """A browser draws each joined letter apart, and PDFium may then list them from the left."""
    words = [_ordered_word(word) for word in _split(phrase, _starts_word)]
    from_right = sorted(words, key=lambda word: -word[0].middle)
    is_one_cell = all(
        word[-1].left - following[0].right < word[0].style.size
        for word, following in pairwise(from_right)
    )
    if from_right != words and is_one_cell:
        starts_with_space = words[0][0].after_space
        for word in from_right:
            word[0].after_space = starts_with_space or word is not from_right[0]
        words = from_right
    return [glyph for word in words for glyph in word]


def _ordered_word(word: list[Glyph]) -> list[Glyph]:
    # A vowel is drawn over its letter, so its place shows no direction.
    letters = [glyph for glyph in word if _LETTER.match(glyph.text)]
    if all(glyph.middle < last.middle + last.style.size / 8 for last, glyph in pairwise(letters)):
        return word
    ordered = sorted(word, key=lambda glyph: -glyph.middle)
    word[0].after_space, ordered[0].after_space = False, word[0].after_space
    return ordered
