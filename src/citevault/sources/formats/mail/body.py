"""Turn the body of a message into lines of Markdown, with a `>` for each level of quoting."""

import re

from citevault.errors import NotADocument
from citevault.evidence.lines import with_lf
from citevault.sources.formats import html
from citevault.sources.formats.mail.message import Message
from citevault.sources.formats.types import Document

MARGIN = re.compile(r"(?:[ \xa0]{0,3}>)*[ \xa0]?")
RULE = re.compile(r"\s*(?:[-=_*] ?){2,}\s*")

_DEEPEST_QUOTE = 100
_MARKUP = re.compile(r"^(\s*)(?=#{1,6}(?:\s|$))")
# The reader of web pages knows nothing of replies, so these words carry their bounds through it.
_BEGINS, _ENDS = "QUOTEDMESSAGEBEGINS", "QUOTEDMESSAGEENDS"
_BOUND = re.compile(f"{_BEGINS}|{_ENDS}")
_CONTAINER = re.compile(rb"<(/?)(blockquote|div)\b([^<>]*)>", re.IGNORECASE)
# A bare <blockquote> is also how programs indent the sender's own text.
_QUOTING = {
    b"blockquote": re.compile(rb"type=[\"']?cite|class=[\"']?[\w -]*quote", re.IGNORECASE),
    b"div": re.compile(rb"yahoo_quoted"),
}
# As before "Sent:" in the heading of an earlier message.
_BREAK_BEFORE_FIELD = re.compile(
    rb"<br\b[^<>]*>(?=(?:\s|<[^<>]*>){0,12}+"
    rb"[^<>:\s]{1,40}?(?: [^<>:\s]{1,20}?)?(?: |&nbsp;)?(?:<[^<>]*>)?(?::|\xef\xbc\x9a))",
    re.IGNORECASE,
)


def of_plain_text(text: str) -> list[str]:
    lines = []
    for line in with_lf(text).split("\n"):
        depth, words = unquoted(line)
        margin = "> " * depth
        if RULE.fullmatch(words):  # it would make a heading of the line above
            lines += [margin, f"{margin}---", margin]
        else:
            lines.append(margin + _MARKUP.sub(r"\1\\", words.rstrip()))
    return lines


def unflowed(text: str, *, delete_space: bool) -> str:
    """Rejoin the lines that `format=flowed` ends with a space."""
    pieces = []
    open_depth = None
    for line in with_lf(text).split("\n"):
        words = line.lstrip(">")
        depth = len(line) - len(words)
        words = words.removeprefix(" ")
        if depth != open_depth:
            pieces.append("\n" + "> " * depth)
        flows = words.endswith(" ") and words != "-- "
        pieces.append(words[:-1] if flows and delete_space else words)
        open_depth = depth if flows else None
    return "".join(pieces)


def of_html(page: Document, message: Message) -> list[str]:
    """Read a page whose encoding has ASCII's bytes for its tags."""
    marked = _BREAK_BEFORE_FIELD.sub(b"<br><br>", _with_bounds(page.data))
    try:
        extraction = html.extract(Document(page.name, marked, page.encoding))
    except NotADocument:
        return []
    message.warnings += [each for each in extraction.warnings if not each.startswith("Not read:")]
    lines = []
    depth = 0
    for line in extraction.text.split("\n"):
        margin = "> " * min(depth, _DEEPEST_QUOTE)
        if not _BOUND.search(line):
            lines.append(margin + line)
            continue
        if (words := _BOUND.sub("", line)).strip("> -"):
            lines.append(margin + words)
        depth = max(0, depth + line.count(_BEGINS) - line.count(_ENDS))
    return lines


def unquoted(line: str) -> tuple[int, str]:
    """Return how deeply a line is quoted, and its words."""
    margin = MARGIN.match(line)
    depth = margin[0].count(">") if margin else 0
    return depth, line[margin.end() :] if margin and depth else line


def _with_bounds(page: bytes) -> bytes:
    are_quotes: dict[bytes, list[bool]] = {tag: [] for tag in _QUOTING}

    def bounded(match: re.Match[bytes]) -> bytes:
        tag = match[2].lower()
        if not match[1]:
            are_quotes[tag].append(bool(_QUOTING[tag].search(match[3])))
            if are_quotes[tag][-1]:
                return f"<p>{_BEGINS}</p><div>".encode()
        elif are_quotes[tag] and are_quotes[tag].pop():
            return f"</div><p>{_ENDS}</p>".encode()
        return match[0]

    return _CONTAINER.sub(bounded, page)
