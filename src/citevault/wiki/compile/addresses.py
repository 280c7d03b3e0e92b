"""Give the web address behind a link, since a quote keeps only the link's words."""

import re
from collections.abc import Iterator
from dataclasses import replace

from citevault.evidence.source import Citation, Claim
from citevault.wiki.compile.sections import Document
from citevault.wiki.text.outline import Block, Piece

ADDRESS_CHARS = 120
_WORD = re.compile(r"[^\W_]+")
_ADDRESS = r"(?P<address>https?://[^\s<>()]+)"
_INLINE = re.compile(rf"(?<!!)\[(?P<words>[^\[\]]+)\]\({_ADDRESS}\)")
_DEFINITION = re.compile(rf"^\[(?P<words>[^\[\]]+)\]:[ \t]*{_ADDRESS}(?!\S)", re.MULTILINE)
_LINK = re.compile(r"(?<![!\w])\[(?P<words>[^\[\]]+)\](?:\[(?P<label>[^\[\]]*)\]|(?P<inline>\())?")


class Addresses:
    """The addresses that one document links to. Each is given once."""

    def __init__(self, document: Document) -> None:
        self._inline: dict[str, Citation] = {}  # by the whole link
        self._defined: dict[str, Citation] = {}  # by its label
        self._given: set[str] = set()
        for evidence in document.passages:
            text = evidence.passage.text
            for link in _INLINE.finditer(text):
                self._inline.setdefault(link[0], evidence.cite(*link.span("address")))
            for link in _DEFINITION.finditer(text):
                cited = evidence.cite(*link.span("address"))
                self._defined.setdefault(_folded(link["words"]), cited)

    def added_to(self, piece: Piece) -> Piece:
        """Quote an address after each sentence with one link. With more, it would be unclear."""
        if not isinstance(piece, Block):
            return piece
        return replace(piece, claims=[new for claim in piece.claims for new in self._with(claim)])

    def _with(self, claim: Claim) -> Iterator[Claim]:
        yield claim
        quote = claim.citations[0].quote
        links = list(_LINK.finditer(quote))
        if len(links) != 1:
            return
        [link] = links
        if not link["inline"]:
            cited = self._defined.get(_folded(link["label"] or link["words"]))
        elif written := _INLINE.match(quote, link.start()):
            cited = self._inline.get(written[0])
        else:
            return
        if cited and cited.quote not in self._given and _is_of_use(cited.quote, link["words"]):
            self._given.add(cited.quote)
            yield Claim(cited.quote, [replace(cited, context=[])], "quoted")


def _is_of_use(address: str, words: str) -> bool:
    """Whether an address is fit to read and follow, and says more than its link's words.

    One with "/#" is not, since a page escapes that to keep it from becoming a tag.
    """
    is_told = set(_WORD.findall(words.casefold())) <= set(_WORD.findall(address.casefold()))
    return len(address) <= ADDRESS_CHARS and "/#" not in address and not is_told


def _folded(label: str) -> str:
    return " ".join(label.casefold().split())
