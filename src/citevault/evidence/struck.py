"""Find the words of a text file that are struck out or hidden.

A text file keeps its own lines and digest, so these words stay in it. They are blanked wherever
it is read for what it says.
"""

import re
from collections.abc import Iterator

from citevault.evidence.blocks import Span, Syntax

_ALWAYS = ("del", "s", "strike", "script", "style", "template")
_BY_ATTRIBUTE = re.compile(
    r"""\shidden(?=[\s=/]|$)(?=[^"]*(?:"[^"]*"[^"]*)*$)"""
    r"""|\sstyle\s*=\s*["']?[^"']*?"""
    r"(?:display\s*:\s*none|visibility\s*:\s*hidden|line-through"
    r"""|(?:font-size|opacity)\s*:\s*0[a-z%]*\s*(?:[;"'!]|$))""",
    re.IGNORECASE,
)
_CODE = (
    r"^[ \t>]*+(?P<fence>```++(?!.*`)|~~~++)(?s:.*?)(?:^[ \t>]*+(?P=fence)|\Z)"
    r"|(?<!`)(?P<ticks>`++)(?:[^`\n]|\n(?!\s*\n))++(?P=ticks)|\\."
)
_NAME_AND_ATTRIBUTES = r"(?P<name>[A-Za-z][A-Za-z\d]*+)(?P<attributes>(?:\s[^<>]{0,1000})?)"
_TAG = rf"<(?P<closes>/?){_NAME_AND_ATTRIBUTES}>"
# Each letter is followed by a combining stroke, as where there is no other way to strike one.
_STROKES = r"(?P<strokes>(?:[^\n\u0336]\u0336)++)"
_PATTERNS: dict[Syntax, str] = {
    "markdown": (
        r"(?=[~<%`\\]|^|.\u0336)(?:"  # lets the search skip all other characters
        r"(?P<marked>(?<!~)~~(?![\s~])(?:[^~\n]|~(?!~)|\n(?![ \t>]*\n))++(?<!\s)~~(?!~))"
        r"|(?P<comment><!--(?:(?!<!--|-->)(?s:.))*+-->|%%(?:[^%\n]|%(?!%)|\n(?![ \t>]*\n))*+%%)"
        rf"|{_CODE}|{_TAG}|{_STROKES})"
    ),
    "rst": (
        r"(?P<marked>:(?:s|del|deleted|strike(?:-?through|out)?):`[^`]++`)"
        rf"|``[^`]++``|{_TAG}|{_STROKES}"
    ),
    "plain": _STROKES,
}
# Each finds a part that the whole pattern needs, and begins with fixed letters, so it is quick.
_TWO_TILDES = re.compile(r"~~(?<!~~~)(?![\s~])")
_OPENING_TAG = re.compile(rf"<{_NAME_AND_ATTRIBUTES}>")
_BLANK_LINE = re.compile(r"\n[ \t>]*\n")


def spans(text: str, syntax: Syntax, *, comments: bool = True) -> list[Span]:
    """Where the struck and hidden stretches are, with their markup. They do not overlap."""
    if syntax not in _PATTERNS or not _may_have_any(text, syntax, comments=comments):
        return []
    outermost: list[Span] = []
    for start, end in sorted(_all_spans(text, syntax, comments=comments)):
        if not outermost or start >= outermost[-1][1]:
            outermost.append((start, end))
        elif end > outermost[-1][1]:
            outermost[-1] = (outermost[-1][0], end)
    return outermost


def blanked(text: str, syntax: Syntax, *, filler: str = " ", comments: bool = True) -> str:
    """The text with a filler for each struck or hidden character. Lines and positions hold."""
    pieces = []
    done = 0
    for start, end in spans(text, syntax, comments=comments):
        lines = text[start:end].split("\n")
        pieces += [text[done:start], "\n".join(filler * len(line) for line in lines)]
        done = end
    return "".join([*pieces, text[done:]])


def removed(text: str, syntax: Syntax) -> str:
    """The text without what is struck or hidden. The words on either side of that stay apart."""
    pieces = []
    done = 0
    for start, end in spans(text, syntax):
        before, following = text[done:start], text[end : end + 1]
        if following and following in ".,;:!?)":
            before = before.rstrip(" ")
        elif following.isalnum() and " " in re.sub(r"<[^<>]*>", "", text[start:end]):
            before += " "
        pieces.append(before)
        done = end
    return "".join([*pieces, text[done:]])


def _may_have_any(text: str, syntax: Syntax, *, comments: bool) -> bool:
    """Rule out most texts at a small part of the cost of looking for their spans."""
    if "\u0336" in text or (syntax == "rst" and ":`" in text):
        return True
    if "~" in text and _TWO_TILDES.search(text):
        return True
    if comments and ("<!--" in text or "%%" in text):
        return True
    return "<" in text and any(map(_leaves_out, _OPENING_TAG.finditer(text)))


def _leaves_out(tag: re.Match[str]) -> bool:
    """Whether an opening tag strikes or hides what it holds."""
    return tag["name"].lower() in _ALWAYS or bool(_BY_ATTRIBUTE.search(tag["attributes"]))


def _all_spans(text: str, syntax: Syntax, *, comments: bool) -> Iterator[Span]:
    open_tags: dict[str, list[int | None]] = {}  # where each begins, if it strikes or hides
    for match in re.finditer(_PATTERNS[syntax], text, re.MULTILINE):
        if match.lastgroup in ("marked", "strokes") or (comments and match.lastgroup == "comment"):
            yield match.span()
        if match.lastgroup != "attributes":
            continue
        starts = open_tags.setdefault(match["name"].lower(), [])
        if not match["closes"]:
            starts.append(match.start() if _leaves_out(match) else None)
        elif starts and (start := starts.pop()) is not None and _reaches(text, start, match.end()):
            yield start, match.end()


def _reaches(text: str, start: int, end: int) -> bool:
    """Whether a tag reaches its closing tag. One inside a line ends with its paragraph."""
    before = text[max(start - 20, 0) : start].rpartition("\n")[2]
    return not before.strip(" \t>") or not _BLANK_LINE.search(text, start, end)
