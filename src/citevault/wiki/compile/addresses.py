"""Give quotes their web links back, since a quote's text has only a link's words."""

import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from citevault.evidence.markers import REMOVED
from citevault.evidence.markup import LINK_TARGET, plain
from citevault.evidence.source import Citation, Claim
from citevault.evidence.syntax.markdown import CODE_SPAN
from citevault.wiki.compile.material import Material
from citevault.wiki.text.outline import Block, Outline, Piece
from citevault.wiki.text.web_links import ADDRESS, WebLink, definitions, label_key

_LINK = re.compile(
    rf"{CODE_SPAN}|\\.|!?\[\[[^\[\]]*\]\]|(?P<picture>!)?\[(?P<words>[^\[\]]+)\]"
    rf"(?:(?P<target>{LINK_TARGET})|\[(?P<label>[^\[\]]*)\])?"
)
_ADDRESS = re.compile(rf"\s*<?({ADDRESS})")


def with_links(outline: Outline, material: Material) -> list[Piece]:
    """Link the words of each quote that its source links to the web."""
    defined = {part.document.source: definitions(part.document.passages) for part in material.parts}
    return [_linked(each, defined) if isinstance(each, Block) else each for each in outline]


def _linked(block: Block, defined: Mapping[str, Mapping[str, Citation]]) -> Block:
    claims, links = [], {}
    for at, claim in enumerate(block.claims):
        if claim.support == "quoted":
            found = list(_links_in(claim, defined.get(claim.citations[0].source, {})))
            links[at] = [link for link, _ in found]
            # An address from another line is cited too, so that the claim turns stale with it.
            defining = dict.fromkeys(cited for _, cited in found if cited)
            claim = replace(claim, citations=[*claim.citations, *defining])
        claims.append(claim)
    return replace(block, claims=claims, links=links)


def _links_in(
    claim: Claim, defined: Mapping[str, Citation]
) -> Iterator[tuple[WebLink, Citation | None]]:
    """Yield each link of a quote, with the line that defines its address if there is one."""
    quote = claim.citations[0].quote
    for match in _LINK.finditer(quote):
        if not match["words"] or match["picture"]:
            continue
        if match["target"]:
            definition = None
            address = _ADDRESS.match(match["target"][1:-1])  # without its parentheses
        else:
            definition = defined.get(label_key(match["label"] or match["words"]))
            address = _ADDRESS.match(definition.quote) if definition else None
        words = plain(match["words"], "markdown")
        if not address or not words or REMOVED in match[0] + address[1]:
            continue
        # The same words may stand there twice. Its context comes first, so count from the end.
        later = plain(quote[match.end() :], "markdown").count(words)
        before, *after = claim.text.rsplit(words, later + 1)
        if len(after) == later + 1:
            target = re.sub(r"&#?\w{1,32};", lambda entity: html.unescape(entity[0]), address[1])
            yield WebLink(len(before), len(before) + len(words), target), definition
