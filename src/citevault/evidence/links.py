"""Find and rewrite `[[links]]`, for the audit, the graph and renames. Code has no links."""

import re
from collections.abc import Callable
from typing import NamedTuple

from citevault.evidence.syntax.markdown import CODE_SPAN, scan

_LINK = re.compile(rf"{CODE_SPAN}|\\.|!?\[\[(?P<inside>[^\[\]\n]+)\]\]")
_INSIDE = re.compile(r"(?P<target>[^#|]*?)(?:#[^|]*?)?(?:\\?\|(?P<label>.*))?")
_ATTACHMENT = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|bmp|pdf|mp[34]|wav|webm|canvas|base)$", re.I)


class Link(NamedTuple):
    start: int
    end: int
    written: str
    target: str
    """Without its heading and `.md`. It may have folders."""
    label: str
    """What a reader sees."""

    @property
    def name(self) -> str:
        return self.target.rpartition("/")[2]

    def pointing_to(self, target: str) -> str:
        """The link as it is written, with another target."""
        return self.written.replace(f"[[{self.target}", f"[[{target}", 1)


def links_in(text: str) -> list[Link]:
    """Find the links to notes. Attachments, and headings of the same note, are left out."""
    if "[[" not in text:
        return []
    return [
        link
        for block in scan(text)
        if block.kind != "code"
        for match in _LINK.finditer(text, block.start, block.end)
        if match["inside"] and (link := _link(match))
    ]


def _link(match: re.Match[str]) -> Link | None:
    parts = _INSIDE.fullmatch(match["inside"])
    if not parts or not parts["target"].strip() or _ATTACHMENT.search(parts["target"]):
        return None
    target = parts["target"].removesuffix(".md")
    return Link(
        start=match.start(),
        end=match.end(),
        written=match[0],
        target=target,
        label=parts["label"] or target,
    )


def rewrite(text: str, change: Callable[[Link], str]) -> str:
    """Replace each link with what `change` returns for it."""
    pieces = []
    done = 0
    for link in links_in(text):
        pieces += [text[done : link.start], change(link)]
        done = link.end
    return "".join([*pieces, text[done:]])
