"""Find what a block shows in its place and a quote cannot: pictures, and embedded notes."""

import mimetypes
import re
from collections import Counter
from typing import NamedTuple

from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.markers import NOT_READ
from citevault.evidence.syntax.markdown import CODE_SPAN
from citevault.index.outline import Placed

_SHOWN = re.compile(
    rf"{CODE_SPAN}|!\[\[(?P<place>(?P<name>[^\]|#\\]*)(?:#(?!\^)[^\]|#\\]*)*)(?P<block>#\^)?[^\]]*\]\]"
    r"|(?P<picture>!\[[^\[\]]*\](?:\([^)]*\)|\[[^\]]*\])|<img\b[^>]*>)"
)
# A picture beside a name in bold or a link only illustrates it. One inside a link is a badge.
_ILLUSTRATES = re.compile(r"(?:\*\*|\]\]|[\[(]) ?$")
_LAST_WORD = re.compile(r"(\w+) $")
_NEXT_WORD = re.compile(r"[ *\[]*(\w+)")
# So many characters before a picture hold its last word.
_BEFORE_CHARS = 20


class Embed(NamedTuple):
    """A note or file that is shown in a block, as with `![[Timetable#Winter]]`."""

    name: str
    heading: str | None
    """The section that is shown. None if it is all of the file, or one block of it."""
    span: tuple[int, int]
    """Of its name and headings, in the passage's text."""


def embeds_in(block: Placed) -> list[Embed]:
    found = []
    for match in _matches(block):
        if not _is_picture(match):
            _, *headings = match["place"].split("#")
            heading = headings[-1].strip() if headings and not match["block"] else None
            found.append(Embed(match["name"].strip(), heading, match.span("place")))
    return found


def unquotable(block: Placed) -> Counter[str]:
    """Count a block's embeds, and its pictures that say what its words do not."""
    if block.part.kind == "paragraph" and re.fullmatch(NOT_READ, block.raw.strip()):
        return Counter(pictures=1) if "picture" in block.raw else Counter(unread=1)
    pictures = [m for m in _matches(block) if _is_picture(m) and _stands_for_words(m, block)]
    return +Counter(embeds=len(embeds_in(block)), pictures=len(pictures))


def _stands_for_words(picture: re.Match[str], block: Placed) -> bool:
    """Whether it leaves a gap, as in "click  to open" or "the  icon", or stands by itself."""
    text = block.evidence.passage.text
    before = text[max(block.part.start, picture.start() - _BEFORE_CHARS) : picture.start()]
    if _ILLUSTRATES.search(before):
        return False
    following = _NEXT_WORD.match(text, picture.end(), block.part.end)
    if not following or following[1] in FUNCTION_WORDS:
        return True
    last = _LAST_WORD.search(before)
    return last is not None and last[1] in FUNCTION_WORDS and "*" not in following[0]


def _matches(block: Placed) -> list[re.Match[str]]:
    if block.part.kind in ("code", "data") or block.evidence.passage.syntax != "markdown":
        return []
    found = _SHOWN.finditer(block.evidence.passage.text, block.part.start, block.part.end)
    return [match for match in found if match["place"] is not None or match["picture"]]


def _is_picture(match: re.Match[str]) -> bool:
    if match["picture"]:
        return True
    return (mimetypes.guess_type(match["name"].strip())[0] or "").startswith("image/")
