"""Find and rewrite links, for the audit, the graph and renames. Code has no links."""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote

from citevault.evidence.syntax.markdown import CODE_SPAN, scan

_LINK = re.compile(rf"{CODE_SPAN}|\\.|!?\[\[(?P<inside>[^\[\]\n]+)\]\]")
_INSIDE = re.compile(r"(?P<target>[^#|]*?)(?:#[^|]*?)?(?:\\?\|(?P<label>.*))?")
# The path in `[label](path#heading "title")`, perhaps in angle brackets, or in `[label]: path`.
_MARKDOWN_PATH = re.compile(
    rf"{CODE_SPAN}|\\."
    r"|(?:\]\(\s*|^ {0,3}\[[^\]^][^\]\n]*\]:[ \t]*)"
    r"(?:<(?P<bracketed>[^<>#\n]+)|(?P<bare>(?:[^\s()<#]|\([^\s()]*\))+))",
    re.MULTILINE,
)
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


class Target(NamedTuple):
    """Where a Markdown link leads, without its heading."""

    start: int
    end: int
    path: str


def markdown_targets(text: str) -> list[Target]:
    """Find the paths in links such as `[label](path)`."""
    if "](" not in text and "]:" not in text:
        return []
    return [
        Target(*match.span(match.lastgroup), unquote(match[match.lastgroup]))
        for block in scan(text)
        if block.kind != "code"
        for match in _MARKDOWN_PATH.finditer(text, block.start, block.end)
        if match.lastgroup
    ]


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
