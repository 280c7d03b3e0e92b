"""Write a sentence with some of its words as web links, and find where a source defines such."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import quote

from citevault.evidence.escaping import escape
from citevault.evidence.passage import Evidence
from citevault.evidence.source import Citation
from citevault.wiki.text.content import words_of

ADDRESS = r"(?:https?://|mailto:)[^\s<>]+"
_DEFINITION = re.compile(
    rf"^ {{0,3}}\[(?P<label>[^\[\]]+)\]:\s*<?(?P<address>{ADDRESS})", re.MULTILINE
)
# Characters for private use, which stand for a link's brackets while the text is escaped.
_OPEN, _CLOSE = "\ue000", "\ue001"
# Any other character could end the link, or begin markup in it.
_KEPT_IN_ADDRESS = "%/:?#@!&=+,;'"


class WebLink(NamedTuple):
    start: int
    end: int
    """Where its words are in the sentence."""
    address: str


def definitions(passages: Iterable[Evidence]) -> dict[str, Citation]:
    """The addresses that a document gives apart from its sentences, by their labels' keys."""
    found: dict[str, Citation] = {}
    for evidence in passages:
        for match in _DEFINITION.finditer(evidence.passage.text):
            cited = replace(evidence.cite(*match.span("address")), context=[])
            found.setdefault(label_key(match["label"]), cited)
    return found


def label_key(label: str) -> str:
    return " ".join(label.casefold().split())


def escaped_with_links(text: str, links: Sequence[WebLink]) -> str:
    """Escape a sentence, and make each link that leaves its words as they read without it."""
    written = escape(text)
    if not links or _OPEN in text or _CLOSE in text:
        return written
    words = words_of(written)
    made: list[WebLink] = []
    for link in sorted(links):
        if made and link.start < made[-1].end:
            continue
        linked = _written(text, [*made, link])
        if words_of(linked) == words:
            made.append(link)
            written = linked
    return written


def _written(text: str, links: Sequence[WebLink]) -> str:
    for start, end, _ in reversed(links):
        text = f"{text[:start]}{_OPEN}{text[start:end]}{_CLOSE}{text[end:]}"
    addresses = (quote(link.address, safe=_KEPT_IN_ADDRESS) for link in links)
    text = re.sub(_CLOSE, lambda _: f"]({next(addresses)})", escape(text))
    # After "!", a link would be a picture, which a reader's editor fetches unasked.
    return text.replace(f"!{_OPEN}", f"\\!{_OPEN}").replace(_OPEN, "[")
