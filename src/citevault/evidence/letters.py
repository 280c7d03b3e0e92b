"""Find a quote among the letters of a printed page.

Extraction joins hyphenated words, adds markup and reorders columns. So only letters and digits are
compared, and a quote that does not stand in one piece is found in several.
"""

import re
import unicodedata
from collections.abc import Iterator

from citevault.evidence.alignment import common_start
from citevault.evidence.blocks import Span

# A shorter piece of a quote may be anywhere by chance, so it counts only next to the piece before.
_DISTINCT = 16
_NEAR = 12
_CONTEXT = 400


def letters_of(text: str) -> str:
    """Keep the letters and digits, without case, accents or ligatures."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def find(quote: str, printed: str, *, before: str, after: str) -> list[Span]:
    """Return where a quote's pieces are in `printed`, which `letters_of` made.

    The text `before` and `after` the quote tells it from the same words elsewhere on the page.
    """
    words = [letters for word in re.split(r"[\s|]+", quote) if (letters := letters_of(word))]
    whole = "".join(words)
    around = letters_of(before)[-_CONTEXT:] + whole + letters_of(after)[:_CONTEXT]
    offset = min(len(letters_of(before)), _CONTEXT)
    spans: list[Span] = []
    at = 0
    while at < len(words):
        piece, count = _longest_run(words, at, printed)
        place = None
        if piece == whole or len(piece) >= _DISTINCT:
            place = _likeliest(piece, printed, around[:offset], around[offset + len(piece) :])
        elif piece and spans:
            end = spans[-1][1]
            place = printed.find(piece, end, end + _NEAR + len(piece))
        if place is None or place < 0:
            count = 1
        else:
            spans.append((place, place + len(piece)))
        offset += sum(map(len, words[at : at + count]))
        at += count
    return spans


def _longest_run(words: list[str], start: int, printed: str) -> tuple[str, int]:
    """Join as many words from `start` on as are printed together. Also returns how many."""
    piece = ""
    for count, word in enumerate(words[start:]):
        if piece + word not in printed:
            return piece, count
        piece += word
    return piece, len(words) - start


def _likeliest(piece: str, printed: str, before: str, after: str) -> int:
    def agreement(place: int) -> int:
        end = place + len(piece)
        earlier = printed[max(place - _CONTEXT, 0) : place]
        later = printed[end : end + _CONTEXT]
        return common_start(earlier[::-1], before[::-1]) + common_start(later, after)

    return max(_places(piece, printed), key=agreement)


def _places(piece: str, printed: str) -> Iterator[int]:
    return (match.start() for match in re.finditer(f"(?={re.escape(piece)})", printed))
