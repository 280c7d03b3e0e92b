"""Read letters that carry vowel signs, as in Arabic, Hebrew, Hindi and Thai.

A browser draws a letter and its signs as several objects, and states their text once for all of
them. PDFium sorts the objects by place, so it splits words, repeats letters and moves signs. Here
such lines are put together again from the order of drawing, which runs from left to right.
"""

import ctypes
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import pypdfium2.raw as pdfium

from citevault.sources.formats.pdf import calls, right_to_left
from citevault.sources.formats.pdf.boxes import Box
from citevault.sources.formats.pdf.drawings import Shape
from citevault.sources.formats.pdf.glyphs import Glyph

_SCRIPTS = re.compile("[\u0590-\u109f\u1780-\u17ff]")
"""From Hebrew to Burmese, and Khmer."""
# In font sizes. The ink of neighbouring letters may be further apart than a narrow space is wide.
_GAP_WITHOUT_SPACES = 0.2
_GAP_AMONG_SPACES = 0.5


@dataclass
class _Cluster:
    glyph: Glyph
    """One glyph that has the whole text."""
    parts: list[Glyph]
    """What PDFium made of it."""
    is_stated: bool = False
    """Its text is known better than PDFium has it, so its phrase is put together again."""


def has_signs(letters: str) -> bool:
    return any(unicodedata.category(each)[0] == "M" for each in _SCRIPTS.findall(letters))


def mend(glyphs: list[Glyph], page: Any, text_page: Any, rules: list[Shape]) -> list[Glyph]:
    """Return the glyphs, with each phrase that has stated clusters in its reading order."""
    drawn = list(_drawn(glyphs, page, text_page))
    shown = [cluster for cluster in drawn if cluster]
    if not _states_its_signs(shown):
        drawn = list(_with_loose_signs(shown))
    borders = [rule.box for rule in rules if rule.box.height > rule.box.width]
    word_gap = _GAP_AMONG_SPACES if None in drawn else _GAP_WITHOUT_SPACES
    phrase_of: dict[int, list[Glyph]] = {}
    for phrase in _phrases(drawn, borders, word_gap=word_gap):
        if any(each.is_stated and _SCRIPTS.search(each.glyph.text) for each in phrase):
            in_order = right_to_left.from_places([each.glyph for each in phrase])
            phrase_of |= {id(part): in_order for each in phrase for part in each.parts}
    mended: list[Glyph] = []
    for glyph in glyphs:
        if id(glyph) in phrase_of:
            mended += phrase_of[id(glyph)]
            phrase_of[id(glyph)].clear()  # it stands where the first of its parts stood
        else:
            mended.append(glyph)
    return mended


def _states_its_signs(found: list[_Cluster]) -> bool:
    """LibreOffice states few signs with their letters, and draws a line's spaces all at once."""
    signed = [cluster for cluster in found if has_signs(cluster.glyph.text)]
    loose = [cluster for cluster in signed if has_signs(cluster.glyph.text[0])]
    return len(loose) < len(signed) / 4


def _with_loose_signs(found: list[_Cluster]) -> Iterator[_Cluster]:
    """Join the signs of Arabic and Hebrew to their letters, and list each line from the left.

    Other scripts are in order already, so none of their clusters counts as stated.
    """
    lines: list[list[_Cluster]] = []
    for cluster in found:
        glyph = cluster.glyph
        cluster.is_stated = cluster.is_stated and right_to_left.has_letters(glyph.text)
        if unicodedata.category(glyph.text[0]) == "Mn":
            cluster.parts[0].after_space = False  # PDFium took the step to the sign for a space
        if not (lines and _is_level(lines[-1][-1].glyph, glyph)):
            lines.append([])
        lines[-1].append(cluster)
    for line in lines:
        letters: list[_Cluster] = []
        signs: list[_Cluster] = []
        for cluster in line:
            if _is_leftward_sign(cluster.glyph):
                signs.append(cluster)
                continue
            letters.append(cluster)
            while signs:
                _attach(signs.pop(), letters[-2:])
        while signs and letters:
            _attach(signs.pop(), letters[-1:])
        yield from sorted(letters, key=lambda each: each.glyph.middle)


def _is_leftward_sign(glyph: Glyph) -> bool:
    return "\u0590" <= glyph.text[0] <= "\u06ff" and has_signs(glyph.text[0])


def _attach(sign: _Cluster, around: list[_Cluster]) -> None:
    """A sign is drawn before its letter as a rule, and may reach a little beyond it."""
    following = around[-1].glyph
    is_earlier = sign.glyph.middle < following.left - 0.15 * following.style.size
    letter = around[0] if is_earlier else around[-1]
    letter.glyph.text = unicodedata.normalize("NFC", letter.glyph.text + sign.glyph.text)
    letter.parts += sign.parts
    letter.is_stated = True


def _drawn(glyphs: list[Glyph], page: Any, text_page: Any) -> Iterator[_Cluster | None]:
    """Yield the clusters in the order of drawing, and None for each space."""
    by_object: defaultdict[int, list[Glyph]] = defaultdict(list)
    for glyph in glyphs:
        by_object[glyph.handle].append(glyph)
    spaces = _spaces(text_page)
    objects = [
        pdfium.FPDFPage_GetObject(page, at) for at in range(pdfium.FPDFPage_CountObjects(page))
    ]
    texts = [
        each for each in objects if pdfium.FPDFPageObj_GetType(each) == pdfium.FPDF_PAGEOBJ_TEXT
    ]
    for (_, stated), group in groupby(texts, key=_stated_text):
        if stated.isspace():
            yield None
        elif stated:
            span = list(group)
            if parts := [glyph for each in span for glyph in by_object[calls.address(each)]]:
                yield _stated_cluster(stated, span, parts)
        else:
            for each in group:
                handle = calls.address(each)
                if handle in by_object:
                    yield from _plain_clusters(by_object[handle], spaces[handle])
                else:  # PDFium lists nothing for an object that is only a space
                    yield None


def _spaces(text_page: Any) -> defaultdict[int, list[float]]:
    """Return the middles of the spaces that each object draws."""
    page = calls.pointer(calls.address(text_page.raw))
    found: defaultdict[int, list[float]] = defaultdict(list)
    for index in range(text_page.count_chars()):
        if chr(calls.char_code(page, index) & 0xFFFF).isspace():
            left, _, right, _ = text_page.get_charbox(index, loose=True)
            if right > left:  # one that PDFium made up has no width
                found[calls.char_object(page, index)].append((left + right) / 2)
    return found


def _stated_text(text_object: Any) -> tuple[int, str]:
    """Return the address of the span that states the object's text, and that text."""
    for at in range(pdfium.FPDFPageObj_CountMarks(text_object)):
        mark = pdfium.FPDFPageObj_GetMark(text_object, at)
        length = ctypes.c_ulong()
        if pdfium.FPDFPageObjMark_GetParamBlobValue(mark, b"ActualText", None, 0, length):
            buffer = (ctypes.c_ubyte * length.value)()
            pdfium.FPDFPageObjMark_GetParamBlobValue(
                mark, b"ActualText", buffer, len(buffer), length
            )
            data = bytes(buffer)
            encoding = "utf-16" if data.startswith((b"\xfe\xff", b"\xff\xfe")) else "latin-1"
            return calls.address(mark), data.decode(encoding, "replace")
    return 0, ""


def _stated_cluster(text: str, span: list[Any], parts: list[Glyph]) -> _Cluster:
    # The widest object is the letter. Its signs may be drawn above or below the baseline.
    letter = max(span, key=lambda each: _ink(each)[1] - _ink(each)[0])
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(letter, matrix)
    glyph = replace(
        parts[0],
        text=text,
        left=min(_ink(each)[0] for each in span),
        right=max(_ink(each)[1] for each in span),
        style=parts[0].style._replace(baseline=round(-matrix.f, 1)),
    )
    return _Cluster(glyph, parts, is_stated=True)


def _ink(text_object: Any) -> tuple[float, float]:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    pdfium.FPDFPageObj_GetBounds(text_object, left, bottom, right, top)
    return left.value, right.value


def _plain_clusters(glyphs: list[Glyph], spaces: list[float]) -> list[_Cluster | None]:
    placed: list[tuple[float, _Cluster | None]] = [(middle, None) for middle in spaces]
    for _, group in groupby(glyphs, key=lambda glyph: (glyph.left, glyph.right)):
        parts = list(group)  # several, if they are the letters of a ligature
        whole = replace(parts[0], text="".join(part.text for part in parts))
        # A sign starts where its letter does, and is drawn before it in text from the right.
        place = whole.left if _is_leftward_sign(whole) else whole.middle
        placed.append((place, _Cluster(whole, parts)))
    return [cluster for _, cluster in sorted(placed, key=lambda each: each[0])]


def _phrases(
    drawn: list[_Cluster | None], borders: list[Box], *, word_gap: float
) -> list[list[_Cluster]]:
    """Split at each new line or cell, and note which clusters have a space at their left."""
    phrases: list[list[_Cluster]] = []
    after_space = False
    for cluster in drawn:
        if cluster is None:
            after_space = True
            continue
        glyph = cluster.glyph
        if glyph.style.turns or glyph.style.slanted:
            continue
        if phrases and _goes_on(last := phrases[-1][-1].glyph, glyph, borders):
            glyph.after_space = after_space or glyph.left - last.right > word_gap * glyph.style.size
            if glyph.style.size == last.style.size:
                glyph.style = glyph.style._replace(baseline=last.style.baseline)
            phrases[-1].append(cluster)
        else:
            glyph.after_space = True
            phrases.append([cluster])
        glyph.is_set_apart = after_space = False
    return phrases


def _goes_on(last: Glyph, glyph: Glyph, borders: list[Box]) -> bool:
    baseline = glyph.style.baseline
    if any(
        last.right < box.middle[0] < glyph.left
        and box.top < baseline - glyph.style.size / 2
        and baseline < box.bottom
        for box in borders
    ):
        return False
    size = max(last.style.size, glyph.style.size)
    return _is_level(last, glyph) and last.left - size / 2 < glyph.left < last.right + size


def _is_level(last: Glyph, glyph: Glyph) -> bool:
    size = max(last.style.size, glyph.style.size)
    return abs(glyph.style.baseline - last.style.baseline) < 0.7 * size
