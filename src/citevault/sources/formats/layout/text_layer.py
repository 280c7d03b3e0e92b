"""Read the text layer of a PDF page as runs. The caller holds the PDFium lock."""

import unicodedata
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import pairwise
from typing import Any

from citevault.sources.formats import writer
from citevault.sources.formats.layout import glyphs
from citevault.sources.formats.layout.glyphs import Glyph
from citevault.sources.formats.layout.runs import Run, joined, usual_size

# In font sizes. Word spaces lie between the two, even in most justified text.
_WORD_GAP = 0.2
_CELL_GAP = 0.9
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_TURN_DISTANCE = 100_000


def read(page: Any) -> list[Run]:
    with closing(page.get_textpage()) as text_page:
        found = glyphs.read(text_page.raw)
    by_direction: dict[int, list[list[Run]]] = {}
    for letters in _words(found):
        word = _word(letters)
        groups = by_direction.setdefault(letters[0].style.turns, [])
        if groups and _adjoins(groups[-1][-1], word):
            groups[-1].append(word)
        else:
            groups.append([word])
    # Text in another direction, such as a stamp in the margin, is put far below the main text.
    ranked = sorted(by_direction.values(), key=lambda groups: -sum(map(len, groups)))
    return [
        replace(run, baseline=run.baseline + rank * _TURN_DISTANCE)
        for rank, groups in enumerate(ranked)
        for run in map(_run, groups)
        if run.text
    ]


def _words(found: list[Glyph]) -> Iterator[list[Glyph]]:
    """Split the glyphs wherever there is a space, a wide gap or a change of style."""
    word: list[Glyph] = []
    for glyph in found:
        if word and (
            glyph.after_space
            or glyph.style != word[-1].style
            or abs(glyph.left - word[-1].right) > _CELL_GAP * glyph.style.size
        ):
            yield word
            word = []
        word.append(glyph)
    if word:
        yield word


def _word(letters: list[Glyph]) -> Run:
    text = "".join(letter.text for letter in letters)
    if letters[0].after_space:
        text = f" {text}"
    # Characters beyond the basic plane arrive as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_LIGATURES)
    style = letters[0].style
    return Run(
        text=text,
        left=min(letter.left for letter in letters),
        right=max(letter.right for letter in letters),
        baseline=style.baseline,
        size=style.size,
        bold=style.bold,
        estimated=style.invisible,
    )


def _adjoins(last: Run, word: Run) -> bool:
    size = max(last.size, word.size)
    gap = max(word.left - last.right, last.left - word.right)
    return abs(word.baseline - last.baseline) < 0.7 * size and gap < _CELL_GAP * size


def _run(words: list[Run]) -> Run:
    size = usual_size(words)
    main = min(words, key=lambda word: abs(word.size - size))
    parts = [words[0].text]
    for last, word in pairwise(words):
        after_note_mark = last is words[0] and _is_raised(last, word)
        if after_note_mark or word.left - last.right > _WORD_GAP * size:
            parts.append(" ")
        parts.append(writer.superscript(word.text) if _is_raised(word, last) else word.text)
    text = writer.clean("".join(parts))
    return replace(joined(words), text=text, size=main.size, baseline=main.baseline)


def _is_raised(word: Run, beside: Run) -> bool:
    higher = word.baseline < beside.baseline - 0.2 * beside.size
    return higher and word.size < 0.85 * beside.size and not word.estimated
