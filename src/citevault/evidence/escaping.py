"""Keep text as text: in a name that is stored and typed, and in Markdown."""

import re
import unicodedata

_LIVE = re.compile(
    r"(?P<code>(?<!`)(?P<ticks>`+)[^`]+(?P=ticks)(?!`))"
    r"|[\\`*\[\]<$]|(?<![^\W_])_|_(?![^\W_])|(?<!\w)#(?=\S)|&(?=#?\w+;)|(?<=[\s\[])\^"
    r"|(?P<twice>[=%~])(?=(?P=twice))|(?<=[=%~])[=%~]"
    r"|^[-+>#=•]"
)
_ESCAPED = re.compile(r"\\(?P<character>.)|(?P<code>(?P<ticks>`+)[^`]+(?P=ticks)(?!`))")
_STEP = re.compile(r"^(\d+)([.)])(?=\s|$)")


def escape(text: str, *, in_line: bool = False) -> str:
    """On one line. Code spans are kept, since they are inert. `in_line`: something precedes it."""
    inert = _LIVE.sub(lambda match: match["code"] or f"\\{match[0]}", " ".join(text.split()))
    return inert if in_line else _STEP.sub(r"\1\\\2", inert)


def unescape(text: str) -> str:
    """The text that `escape` was given, on one line."""
    return _ESCAPED.sub(lambda match: match["code"] or match["character"], text)


def printable(name: str) -> str:
    """One spelling for each name, which can be stored and typed."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())
