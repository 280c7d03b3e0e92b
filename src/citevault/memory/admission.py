"""What may be proposed. An error names the cause, and never repeats a secret."""

import re
import time
from collections.abc import Sequence

from citevault.errors import InvalidInput
from citevault.evidence.lines import with_lf
from citevault.evidence.secrets import credential_in
from citevault.index.search import admit_text
from citevault.store.clock import moment

CONTENT_CHARS = 4000
LABEL_CHARS = 100
MOST_TAGS = 20
MOST_CITATIONS = 6
MOST_PENDING = 1000
"""Of one author."""
_SPAN = re.compile(r"(\d{1,5}) ?([hdw])", re.IGNORECASE)
_SECONDS = {"h": 3600, "d": 86_400, "w": 604_800}
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f]")


def content(typed: str) -> str:
    text = with_lf(typed).removeprefix("\ufeff").strip()
    admit_text(text, "memory", CONTENT_CHARS)
    if _CONTROL.search(text):
        raise InvalidInput("The memory has control characters.", "Send it as plain text.")
    if not re.search(r"[^\W_]", text):
        raise InvalidInput("The memory has no words.", "Say what is to be remembered.")
    return without_secret(text, "memory")


def without_secret(text: str, what: str) -> str:
    if kind := credential_in(text):
        raise InvalidInput(
            f"The {what} seems to hold a credential: {kind}. Nothing was stored.",
            "Remember where the secret is kept instead.",
        )
    return text


def label(typed: str, what: str) -> str:
    admit_text(typed, what, LABEL_CHARS)
    return without_secret(" ".join(_CONTROL.sub(" ", typed).split()), what)


def tags(typed: str | Sequence[str]) -> list[str]:
    given = [typed] if isinstance(typed, str) else typed
    if len(given) > MOST_TAGS:
        raise InvalidInput(f"It has {len(given):,} tags.", f"The limit is {MOST_TAGS}.")
    return list(dict.fromkeys(label(tag.strip().lstrip("#"), "tag") for tag in given))


def expiry(typed: str | None) -> float | None:
    """A date, or a span such as 12h, 7d or 2w."""
    if typed is None:
        return None
    span = _SPAN.fullmatch(typed.strip())
    now = time.time()
    if span:
        at = now + int(span[1]) * _SECONDS[span[2].lower()]
    else:
        at = moment(typed, "expiry", ", or as a span such as 12h, 7d or 2w")
    if at <= now:
        raise InvalidInput(f"The expiry {typed!r} has passed.", "Give a later date, or such as 7d.")
    return at
