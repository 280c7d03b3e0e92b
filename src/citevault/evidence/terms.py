"""Turn text into the terms that are indexed and compared: folded, stemmed, and CJK in pairs.

Tokenising here rather than in the database gives every database the same terms.
"""

import re
import threading
import unicodedata
from collections.abc import Set
from functools import cache

import Stemmer

from citevault.evidence.language import (
    CJK_FUNCTION_WORDS,
    FOREIGN_WORDS,
    FUNCTION_WORDS,
    is_english,
)
from citevault.regexes import lazy_regex

# Scripts written without spaces: Thai, Lao, Burmese, Khmer, kana, Han and Hangul.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
    "\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f"
)
_HUMP = lazy_regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ACCENTS = lazy_regex("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652\u00ad\u200b-\u200d]")
_CAMEL = re.compile(rb".[A-Z]")
_JOINT = re.compile(rb"-|(?<!\d)[.,]|[.,](?!\d)")
_HYPHENATED = re.compile(rb"[A-Za-z]{1,5}-[A-Za-z]{2,10}[.,]?")
# Longer runs are encoded data, not words.
LONGEST = 80
CACHED = 200_000
# ASCII punctuation that is never inside a term. Cutting at it first leaves few distinct words.
_BREAKS = bytes(
    byte if byte >= 128 or chr(byte).isalnum() or chr(byte) in ".,+#-" else ord(" ")
    for byte in range(256)
)


class _Words(dict[bytes, str]):
    """A cache of each word's terms. Most words repeat, so most cost one look-up."""

    def __init__(self) -> None:
        self._stemmer = Stemmer.Stemmer("english", 0)
        self._lock = threading.Lock()  # the stemmer has state

    def __missing__(self, raw: bytes) -> str:
        if len(self) > CACHED:
            self.clear()
        if raw.isalnum() and len(raw) <= LONGEST and not (raw.isalpha() and _CAMEL.search(raw)):
            with self._lock:
                found: str = self._stemmer.stemWord(raw.decode().lower())
        elif len(pieces := _JOINT.split(raw)) > 1:
            if _HYPHENATED.fullmatch(raw):  # "wi-fi" is also "wifi"
                pieces.append(b"".join(pieces).lower())
            found = " ".join(filter(None, map(self.__getitem__, pieces)))
        else:
            found = " ".join(self.stem(_tokens(raw.decode(), singles=True)))
        self[raw] = found
        return found

    def stem(self, tokens: list[str]) -> list[str]:
        with self._lock:
            stems: list[str] = self._stemmer.stemWords(tokens)
        return stems


_words = _Words()


def indexed(text: str) -> str:
    """Every term of the text, with one space between."""
    cut = text.encode(errors="replace").translate(_BREAKS)
    # Two spaces, since a replacement of the same length takes half the time.
    words = cut.replace(b". ", b"  ").replace(b", ", b"  ").split()
    return " ".join(filter(None, map(_words.__getitem__, words)))


def term_set(text: str) -> set[str]:
    return set(indexed(text).split())


def content_terms(text: str) -> list[str]:
    """The distinct terms that carry meaning, in order; all of them if none does."""
    tokens = _tokens(CJK_FUNCTION_WORDS.sub(" ", text), singles=False)
    tokens = tokens or _tokens(text, singles=False)
    ignored = FUNCTION_WORDS if is_english(text) else _foreign()
    # "IT" and "US" are names.
    names = {word.lower() for word in re.findall(r"\b[A-Z]{2,}\b", text) if not text.isupper()}
    content = [token for token in tokens if token not in ignored or token in names]
    return list(dict.fromkeys(_words.stem(content or tokens)))


def is_pair(term: str) -> bool:
    """Whether the term is two characters cut from unspaced text, which may be no word at all."""
    return bool(re.fullmatch(f"[{_UNSPACED}]{{2}}", term))


def shared(terms: Set[str], others: Set[str]) -> float:
    """The share of all their terms that both have."""
    common = len(terms & others)
    return common / (len(terms) + len(others) - common or 1)


def _tokens(text: str, *, singles: bool) -> list[str]:
    """Split text into folded tokens.

    With `singles`, each unspaced character and each part of a camelCase word is a token too.
    """
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    tokens: list[str] = []
    for run, number, word, symbol in _token_pattern(spaced=text.isascii()).findall(text):
        if run:
            tokens += [run[i : i + 2] for i in range(len(run) - 1)]
            if singles or len(run) == 1:
                tokens += run
        elif number:
            tokens.append(number.replace(",", "").removeprefix("v"))
        elif len(word) <= LONGEST:
            tokens.append(word.casefold() or symbol)
            if singles and not word[1:].islower() and len(humps := _HUMP.findall(word)) > 1:
                tokens += [hump.lower() for hump in humps if len(hump) > 1]
    return tokens


@cache
def _token_pattern(*, spaced: bool) -> re.Pattern[str]:
    """The pattern of a token. ASCII text gets one without the ranges that are slow to compile."""
    unspaced = "\x80" if spaced else _UNSPACED
    letter = rf"(?:[^\W_{unspaced}]|[\u0900-\u0963\u0966-\u0dff])"  # Indic vowel signs are marks
    return re.compile(
        rf"([{unspaced}]+)"
        r"|(v?\d+(?:\.\d+)+|\d{1,3}(?:,\d{3})+(?:\.\d+)?)(?!\d)"
        rf"|({letter}++(?:\+\+|#(?!\w))?)"
        r"|([\U0001f300-\U0001faff])"
    )


@cache
def _foreign() -> frozenset[str]:
    return frozenset(_tokens(" ".join(FOREIGN_WORDS), singles=False))
