"""Recognise the words of one message where another quotes them."""

from citevault.regexes import lazy_regex

QUOTED = "quoted text"
"""Ends the locator of what a message repeats from an earlier one."""

# A mail program adds link targets and pictures' names when it quotes a page as plain text.
_ADDED = lazy_regex(r"<(?:mailto:|tel:|https?://)[^<>]*>|\[(?:image|cid):[^\[\]]*\]")
_NOT_LETTERS = lazy_regex(r"(?!(?<=\d)[.,](?=\d)|-(?<!\S-)(?=\d))[\W_]")


def bare_letters(text: str) -> str:
    """Return only a text's letters and numbers, which wrapping and markup leave as they are."""
    return _NOT_LETTERS.sub("", _ADDED.sub("", text)).casefold()
