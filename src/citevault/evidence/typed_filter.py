"""Match what a person types to narrow a list, whatever its case and its Unicode form."""

import unicodedata


def has_words(text: str, typed: str) -> bool:
    """Whether each word that was typed is somewhere in the text."""
    return all(word in _folded(text) for word in _folded(typed).split())


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
