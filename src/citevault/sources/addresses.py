"""Tell a web address from a path, and name its source without any credential that it holds."""

import hmac
import os
import re
from urllib.parse import SplitResult, unquote, urlsplit

from citevault.errors import InvalidInput
from citevault.evidence.escaping import printable
from citevault.regexes import lazy_regex

ADDRESS_CHARS = 8000
NAME_CHARS = 500
_TAG_CHARS = 8
_SCHEME = lazy_regex(r"[a-z][a-z\d+.-]+://", re.IGNORECASE)
_PARAMETER = lazy_regex(r"(?<=[?&;])([^=&;?/]+)=([^&;]+)")
_SECRET_NAME = lazy_regex(
    r"(?:token|secret|password|passwd|signature|credential|(?:api|access)[-_]?key(?:id)?"
    r"|session[-_]?id|sessid|(?<![a-z])(?:sig|auth|pwd|pass|jwt))$",
    re.IGNORECASE,
)
# These name an ordinary value as often as a secret one, which is longer.
_DOUBTFUL_NAMES = ("key", "code", "sid", "session", "ticket", "rlkey")
_SECRET_CHARS = 16


def is_address(named: str | os.PathLike[str]) -> bool:
    return isinstance(named, str) and bool(_SCHEME.match(named))


def parsed(address: str) -> SplitResult:
    """Split an address that can be fetched. No error repeats it, since it may hold a password."""
    hint = "Copy it whole from the browser, as in https://example.org/page."
    try:
        parts = urlsplit(address.strip())
        is_usable = parts.hostname and parts.port != 0 and address.strip().isprintable()
    except ValueError:
        raise InvalidInput("The web address has no usable host or port.", hint) from None
    if parts.scheme not in ("http", "https"):
        message = f"Only http and https addresses are fetched, not {parts.scheme}."
        raise InvalidInput(message, "Save the file, and add its path.")
    if not is_usable or len(address) > ADDRESS_CHARS:
        raise InvalidInput("The web address has no host, is too long or is not one line.", hint)
    return parts


def name_of(address: str, hash_key: str) -> str:
    """The address without its scheme, user, fragment and final slash, and with secrets masked."""
    name = storable(address, hash_key).partition("://")[2].rstrip("/")
    if len(name) > NAME_CHARS:
        return f"{name[:NAME_CHARS]}…{_tag(name, hash_key)}"
    return name


def storable(address: str, hash_key: str) -> str:
    """The address with no credential. A keyed hash keeps apart those that differ only in one."""
    from citevault.evidence.secrets.typed import masked_path

    def masked(parameter: re.Match[str]) -> str:
        name, value = unquote(parameter[1]), parameter[2]
        is_long_key = name.lower() in _DOUBTFUL_NAMES and len(value) >= _SECRET_CHARS
        if _SECRET_NAME.search(name) or is_long_key:
            return f"{parameter[1]}=(removed {_tag(value, hash_key)})"
        return parameter[0]

    parts = parsed(address)
    host = parts.netloc.rpartition("@")[2].lower()
    rest = f"{parts.path}?{parts.query}" if parts.query else parts.path
    rest = masked_path(printable(_PARAMETER.sub(masked, rest)), hash_key)
    return f"{parts.scheme}://{host}{rest}"


def has_credential(address: str) -> bool:
    parts = parsed(address)
    is_masked = "(removed" in storable(address, "") or "=" in parts.fragment
    return is_masked or "@" in parts.netloc


def _tag(text: str, hash_key: str) -> str:
    return hmac.new(hash_key.encode(), text.encode(), "sha256").hexdigest()[:_TAG_CHARS]
