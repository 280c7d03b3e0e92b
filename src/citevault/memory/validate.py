"""Validate a proposed memory. An error names the cause, and never repeats a secret."""

import re
from collections.abc import Sequence

from citevault.errors import InvalidInput, validate_text
from citevault.evidence.lines import with_lf
from citevault.evidence.secrets import credential_in

CONTENT_CHARS = 4000
LABEL_CHARS = 100
MOST_TAGS = 20
MOST_CITATIONS = 6
MOST_PENDING = 1000
"""The most proposals that one author may have in the inbox."""
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f]")


def content(typed: str) -> str:
    """Return a memory's text, trimmed and with plain line ends, or refuse it."""
    text = with_lf(typed).removeprefix("\ufeff").strip()
    validate_text(text, "memory", CONTENT_CHARS)
    if _CONTROL.search(text):
        raise InvalidInput("The memory has control characters.", "Send it as plain text.")
    if not re.search(r"[^\W_]", text):
        raise InvalidInput("The memory has no words.", "Say what is to be remembered.")
    return without_secret(text, "memory")


def without_secret(text: str, what: str) -> str:
    """Return the text, or refuse it if it holds a credential."""
    if kind := credential_in(text):
        raise InvalidInput(
            f"The {what} seems to hold a credential: {kind}. Nothing was stored.",
            "Remember where the secret is kept instead.",
        )
    return text


def label(typed: str, what: str) -> str:
    """Return a tag, a project or a name as one line, or refuse it."""
    validate_text(typed, what, LABEL_CHARS)
    return without_secret(" ".join(_CONTROL.sub(" ", typed).split()), what)


def tags(typed: str | Sequence[str]) -> list[str]:
    """Return the tags without `#` and without repeats, or refuse them."""
    given = [typed] if isinstance(typed, str) else typed
    if len(given) > MOST_TAGS:
        raise InvalidInput(f"It has {len(given):,} tags.", f"The limit is {MOST_TAGS}.")
    return list(dict.fromkeys(label(tag.strip().lstrip("#"), "tag") for tag in given))


def citation_count(count: int) -> None:
    """Refuse a memory with too many citations."""
    if count > MOST_CITATIONS:
        raise InvalidInput(f"It has {count:,} citations.", f"The limit is {MOST_CITATIONS}.")
