"""Escape text so that Markdown shows it as it is, and normalise names."""

import re
import unicodedata

# These are compiled on first use, since a search imports this module and escapes nothing.
_MARKUP = (
    r"(?P<code>(?<!`)(?P<ticks>`+)[^`]+(?P=ticks)(?!`))"
    r"|[\\`*\[\]<$]|(?<![^\W_])_|_(?![^\W_])|(?<!\w)#(?=\S)|&(?=#?\w+;)|(?<=[\s\[])\^"
    r"|(?P<twice>[=%~])(?=(?P=twice))|(?<=[=%~])[=%~]"
    r"|^[-+>#=•]"
)
_ESCAPED = r"\\(?P<character>.)|(?P<code>(?P<ticks>`+)[^`]+(?P=ticks)(?!`))"
_STEP = r"^(\d+)([.)])(?=\s|$)"


def escape(text: str, *, in_line: bool = False) -> str:
    """Escape Markdown's markup, and put the text on one line. Code spans are inert, so they stay.

    `in_line` says that something precedes it, so that it cannot begin a numbered list.
    """
    inert = re.sub(_MARKUP, lambda match: match["code"] or f"\\{match[0]}", " ".join(text.split()))
    return inert if in_line else re.sub(_STEP, r"\1\\\2", inert)


def unescape(text: str) -> str:
    """The text that `escape` was given, on one line."""
    return re.sub(_ESCAPED, lambda match: match["code"] or match["character"], text)


def printable(name: str) -> str:
    """Normalise a name to the one spelling that can be stored and typed."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())
