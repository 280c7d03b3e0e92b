"""Estimate a count of tokens with no tokenizer. It is meant to err on the high side."""

from citevault.regexes import lazy_regex

# Common tokenizers spend a token on each digit and mark, and few on a word of English.
_PIECE = lazy_regex(r"[A-Za-z]{1,5}|\S|\n|(?<= ) {1,8}")


def estimate(text: str) -> int:
    # Outside ASCII, a tokenizer that was made for English falls back to pieces of characters.
    return len(_PIECE.findall(text)) + (len(text.encode()) - len(text)) // 2
