"""Titles: how they are compared, found in prose and turned into file names."""

import re
import unicodedata
from collections.abc import Container, Iterator
from itertools import count

from citevault.errors import InvalidInput, validate_text
from citevault.evidence.secrets.typed import masked_title
from citevault.store.database import KEY_CHARS

TITLE_CHARS = 200
STEM_BYTES = 120
MOST_WORDS = 8
_IDEOGRAPH = "\u3041-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_IDEOGRAPH}]|[^\W_{_IDEOGRAPH}]+(?:\.\d+)*[+#]*")
# What some file system refuses, or would end a [[link]].
_UNSAFE = re.compile(r'[\\/:*?"<>|#^\[\]`%$]+')
_DEVICE = re.compile(r"(?:CON|PRN|AUX|NUL|COM[\d¹²³]|LPT[\d¹²³])(?= *(?:\.|$))", re.IGNORECASE)


def tidy(name: str) -> str:
    """Normalise a name's spacing and composition, and drop its control characters."""
    shown = "".join(c if unicodedata.category(c) not in ("Cc", "Cs") else " " for c in name)
    return " ".join(unicodedata.normalize("NFC", shown).split())


def validate(title: str) -> str:
    """Return a title tidied, or refuse it if it is empty or too long."""
    validate_text(title, "title", TITLE_CHARS)
    if not tidy(title):
        raise InvalidInput("The title is empty.", "Give it some words.")
    return tidy(title)


def masked(title: str, what: str, warnings: list[str]) -> str:
    """Like `validate`, with credentials masked. The length comes first, since masking is slow."""
    validate_text(title, "title", TITLE_CHARS)
    return validate(masked_title(title, what, warnings))


def fold(name: str) -> str:
    """Return a form that is equal for names that differ only in case, spacing or composition."""
    return tidy(name).casefold()[:KEY_CHARS]


def key(name: str) -> str:
    """Return a looser form than `fold`, equal for "pull request" and "Pull-Requests" too."""
    return " ".join(map(_singular, _WORD.findall(tidy(name)))) or fold(name)


def occurrences(text: str, keys: Container[str]) -> Iterator[tuple[int, int, str]]:
    """Yield the start, end and key of each of these names in a text.

    A name must stand whole, and not inside a path or an address. The longest one wins.
    """
    words = list(_WORD.finditer(text))
    forms = [_singular(word[0]) for word in words]
    at = 0
    while at < len(words):
        end = at + 1
        while end < min(at + MOST_WORDS, len(words)) and (
            text[words[end - 1].end() : words[end].start()] in ("", " ", "-")
        ):
            end += 1
        while end > at and " ".join(forms[at:end]) not in keys:
            end -= 1
        if end > at and _stands_free(text, words[at].start(), words[end - 1].end()):
            yield words[at].start(), words[end - 1].end(), " ".join(forms[at:end])
        at = max(end, at + 1)


def file_path(folder: str, title: str, taken: Container[str]) -> str:
    """Make a portable path for a title that is none of `taken`, which holds folded paths."""
    from citevault.evidence.secrets.typed import masked_path  # a search does not load it

    # Without its punctuation a title may read as a credential, and such a file would not be read.
    stem = masked_path(" ".join(_UNSAFE.sub(" ", tidy(title)).split()))
    stem = stem.encode()[:STEM_BYTES].decode(errors="ignore").strip(" .") or "Page"
    if device := _DEVICE.match(stem):
        stem = f"{device[0]}_{stem[device.end() :]}"
    path = f"{folder}/{stem}.md"
    numbers = count(2)
    while fold(path) in taken:
        path = f"{folder}/{stem} {next(numbers)}.md"
    return path


def _singular(word: str) -> str:
    folded = word.casefold()
    if len(word) > 4 and folded.endswith("ies"):
        return folded[:-3] + "y"
    is_plural_acronym = word[:-1].isupper() and word[-1] == "s" and len(word) > 2
    is_plural = len(word) > 3 and folded[-1] == "s" and folded[-2] not in "sui"
    return folded[:-1] if is_plural_acronym or is_plural else folded


def _stands_free(text: str, start: int, end: int) -> bool:
    before, after = text[max(start - 1, 0) : start], text[end : end + 2]
    joined = before and before in "/.-_@#\\=!"
    return not joined and not re.match(r"[/._@-][A-Za-z\d]", after)
