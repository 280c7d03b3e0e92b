"""Mask what a person or an agent typed: a question, a reason, a title or a file's name."""

import hashlib
import hmac
from functools import lru_cache
from pathlib import PurePosixPath

from citevault.evidence.secrets import REMOVED, REMOVED_IN_NAME, mask, values, without_credentials

_TAG_CHARS = 6
_SUFFIX_CHARS = 5


def masked(text: str, what: str, warnings: list[str]) -> str:
    """Return the text with its credentials masked. If it had any, a warning names `what`."""
    clean = without_credentials(text)
    if clean != text:
        warnings.append(f"A credential was masked in {what}.")
    return clean


def masked_title(title: str, what: str, warnings: list[str]) -> str:
    """Mask a title or a heading, without the brackets that would break links to it."""
    return masked(title, what, warnings).replace(REMOVED, REMOVED_IN_NAME)


def masked_path(path: str, hash_key: str = "") -> str:
    """Mask the name of each folder and file in a path. A file keeps its suffix.

    With a secret `hash_key`, paths that differ only in a password stay distinct.
    """
    return "/".join(_masked_name(name, hash_key) for name in path.split("/"))


def has_credential(path: str) -> bool:
    """Whether the name of a folder or file in the path holds a credential."""
    return masked_path(path) != path


def stem_of(name: str) -> str:
    """The part of a file's or a folder's name in which credentials are looked for."""
    # With its suffix, a password would be taken for the name of the file that holds it.
    suffix = PurePosixPath(name).suffix
    if len(suffix) > _SUFFIX_CHARS or not suffix[1:2].isalpha():
        return name
    return name.removesuffix(suffix)


@lru_cache(maxsize=1024)  # a folder's name comes again with each of its files
def _masked_name(name: str, hash_key: str) -> str:
    stem = stem_of(name)
    suffix = name.removeprefix(stem)
    for place in reversed(mask(stem).found):
        marker = _marker(stem[place.start : place.end], hash_key)
        stem = stem[: place.start] + marker + stem[place.end :]
    return stem + suffix


def _marker(secret: str, hash_key: str) -> str:
    """A hash keeps names apart. That of a password must be keyed, or it would help to guess it."""
    if values.is_random(secret):
        tag = hashlib.sha256(secret.encode()).hexdigest()
    elif hash_key:
        tag = hmac.new(hash_key.encode(), secret.encode(), "sha256").hexdigest()
    else:
        return REMOVED_IN_NAME
    return f"(removed {tag[:_TAG_CHARS]})"
