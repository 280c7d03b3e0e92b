"""Find the names that announce a secret, such as `DB_PASSWORD`, `apiKey` or "access token"."""

import re
from typing import Literal, NamedTuple

from citevault.regexes import lazy_regex

Strength = Literal["password", "key", "hint", "pin"]
"""What the name says of its value.

password: a person chose it, so it may be any word. key: it is secret, and has no spaces.
hint: the word has harmless meanings too, so the value must look like a secret. pin: digits.
"""

# One pattern for each stem: a search is fast only if it begins with fixed letters.
_STEMS = (
    rb"p(?:ass(?:w(?:or)?d|wort|[ _-]?phrase|code|e(?<=mot de passe))?|wd?|sk|in(?: code)?)s?",
    rb"secrets?",
    rb"tokens?",
    rb"keys?",
    rb"credentials?",
    rb"auth(?:orization)?(?![a-z])",
)
_ENDS_WORD = rb"(?![a-z])"
_KEY_KINDS = (
    "api access secret private license licence signing encryption auth session account master"
    " client app application consumer subscription admin service recovery product deploy shared"
)
_TOKEN_KINDS = "api access auth bearer refresh secret session bot personal private oauth admin"
_SECRET_KINDS = "api access app client consumer jwt session signing webhook shared oauth totp"
_KINDS = {"key": _KEY_KINDS, "token": _TOKEN_KINDS, "secret": _SECRET_KINDS}
_HARMLESS = lazy_regex(
    r"(?:pub|public|publishable|site|host|ssh|gpg|pgp|cache|primary|foreign|sort|partition|object"
    r"|idempotency|page|next|continuation|continue|removed:)[ _-]?$"
)
_VAGUE = ("key", "auth", "authorization", "credential")
_BEFORE_CHARS = 20


class Name(NamedTuple):
    start: int
    """Where its last word starts."""
    end: int
    strength: Strength
    is_plural: bool
    is_vague: bool
    """Whether the word has so many harmless meanings that only a random value counts."""


def find(text: str, folded: bytes) -> list[Name]:
    """The names in a text, in order. `folded` is the text in lower-case ASCII."""
    found = []
    for stem in _STEMS:
        for match in re.finditer(stem + _ENDS_WORD, folded):
            start, end = match.span()
            before = text[max(start - _BEFORE_CHARS, 0) : start]
            is_plural = match[0].endswith(b"s") and match[0] != b"pass"
            singular = text[start : end - 1] if is_plural else text[start:end]
            if strength := _strength(before, singular):
                is_vague = strength == "hint" and singular.lower() in _VAGUE
                found.append(
                    Name(
                        start=start,
                        end=end,
                        strength=strength,
                        is_plural=is_plural,
                        is_vague=is_vague,
                    )
                )
    return sorted(found)


def _strength(before: str, written: str) -> Strength | None:
    """What a word says of its value, given the text before it. None if it names no secret."""
    word, lowered = written.lower(), before.lower()
    if word.startswith("pass") and word != "pass":
        return "password"
    if _HARMLESS.search(lowered):
        return None
    if lowered.rstrip("_- ").endswith(tuple(_KINDS.get(word, "").split())):
        return "key"
    is_camel_case = before[-1:].islower() and written[0].isupper()
    if before[-1:].isalpha() and not is_camel_case and not before.endswith("\\n"):
        # The end of another word, as in "bypass" and "monkey".
        return "hint" if word in ("secret", "token", "pwd") else None
    if word.startswith("pin"):
        return "pin"
    is_variable = written.isupper() and before.endswith("_")
    if word in ("pass", "pw", "pwd", "psk"):
        return "password" if is_variable or word == "psk" or written == "Pwd" else "hint"
    return "key" if is_variable and word in ("secret", "token") else "hint"
