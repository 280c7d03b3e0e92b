"""Remove secrets, control characters and links from a live read. Each removal leaves a marker."""

import os
import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from citevault.evidence.lines import with_lf
from citevault.evidence.secrets import REMOVED, without_credentials
from citevault.regexes import lazy_regex
from citevault.settings import Settings
from citevault.settings.variables import named_variables

# Shorter ones are placeholders such as "none", which ordinary text holds too.
_SECRET_CHARS = 6
_CONTROLS = lazy_regex(
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[\]P^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?"
    "|[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_QUERY = lazy_regex(r"(://[^\s?#]{1,2000})\?[^\s\"'<>)]+")
_SCHEME = lazy_regex(r"(?i):(?=//)|(?:(?<=mailto)|(?<=javascript)):(?=\S)|(?<=\bdata):(?=\w+/)")
_BARE_HOST = lazy_regex(r"(?i)(?<=\bwww)\.|(?<=[(\"'=]/)/(?=[\w-]+\.)")
_BRACKETED = lazy_regex(r"\[([:./])\]")
_MARKER = lazy_regex(r"\[removed[^\]]*\]")
_SECRET_FIELD = lazy_regex(
    r"pass(?:word|wd|phrase)|secret|credential|authorization|cookie|token(?!s)|bearer"
    r"|(?:api|access|private|signing|license|auth|session|encryption)key|^(?:auth|dsn|pwd|pass)$"
)


class Sanitiser:
    def __init__(self, settings: Settings) -> None:
        known = {secret for secret in _configured_secrets(settings) if len(secret) >= _SECRET_CHARS}
        self._secrets = sorted(known, key=len, reverse=True)

    def text(self, raw: str) -> str:
        """Redact text, and keep its number of lines."""
        # Controls go first, since one could split a credential.
        text = "\n".join(_without_controls(line) for line in with_lf(raw).split("\n"))
        for secret in self._secrets:
            text = text.replace(secret, REMOVED)
        text = without_credentials(_QUERY.sub(r"\1?[removed: query]", text))
        return _BARE_HOST.sub(r"[\g<0>]", _SCHEME.sub("[:]", text))

    def kept_parts(self, raw: str) -> list[str]:
        """List the stretches of a text that redacting leaves readable, with links as written."""
        return _MARKER.split(_BRACKETED.sub(r"\1", self.text(raw)))

    def line(self, raw: str) -> str:
        """Redact text, and put it on one line."""
        return self.text(raw).strip().replace("\n", " ↵ ")


def _without_controls(line: str) -> str:
    clean = _CONTROLS.sub("", line)
    return line if clean == line else f"{clean} [removed: controls]"


def is_secret_field(name: str) -> bool:
    """Whether a field's name, such as `apiKey`, says that it holds a secret."""
    return bool(_SECRET_FIELD.search(re.sub(r"[\W_]", "", name.rpartition(".")[2]).lower()))


def _configured_secrets(settings: Settings) -> Iterator[str]:
    """Yield the secrets that the settings name, in each spelling that a reply might repeat."""
    secrets = [os.environ.get(variable, "").strip() for variable in named_variables(settings)]
    for secret in [*secrets, settings.store.url or ""]:
        inner = re.findall(r"(?:://[^:/@]*:|password=|^Bearer )([^@\s&]+)", secret)
        for found in (secret, *inner):
            yield from (found, unquote(found), quote(found, safe="", errors="replace"))
