"""Name a quote in an address, without putting its words into logs and browsers' histories."""

import re
from itertools import islice
from zlib import crc32

from citevault.evidence.blocks import Span

# These bound what a made-up key can cost. Beyond them, a quote's whole lines stand for it.
_LONGEST_QUOTE = 10_000
_MOST_TRIES = 50_000
_KEY = re.compile(r"(?P<length>\d{1,5})-(?P<first>[0-9a-f]{1,5})-(?P<checksum>[0-9a-f]{1,8})")


def key_of(quote: str) -> str:
    """Return a quote's length, first character and checksum."""
    words = quote.strip()
    return f"{len(words)}-{ord(words[0]):x}-{_checksum(words)}" if words else ""


def find(key: str, text: str) -> Span | None:
    """Find the quote that a key names."""
    parts = _KEY.fullmatch(key)
    if not parts or int(parts["length"]) > _LONGEST_QUOTE:
        return None
    starts = re.finditer(re.escape(chr(int(parts["first"], 16))), text)
    for match in islice(starts, _MOST_TRIES):
        start, end = match.start(), match.start() + int(parts["length"])
        if end <= len(text) and _checksum(text[start:end]) == parts["checksum"]:
            return start, end
    return None


def _checksum(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):x}"
