"""Mask what a person or an agent typed: a question, a reason, a title or a file's name."""

import hashlib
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


def masked_path(path: str) -> str:
    """Mask the name of each folder and file in a path. A file keeps its suffix."""
    return "/".join(map(_masked_name, path.split("/")))


def has_credential(path: str) -> bool:
    """Whether the name of a folder or file in the path holds a credential."""
    return masked_path(path) != path


@lru_cache(maxsize=1024)  # a folder's name comes again with each of its files
def _masked_name(name: str) -> str:
    # With its suffix, a password would be taken for the name of the file that holds it.
    suffix = PurePosixPath(name).suffix
    if len(suffix) > _SUFFIX_CHARS or not suffix[1:2].isalpha():
        suffix = ""
    stem = name.removesuffix(suffix)
    for place in reversed(mask(stem).found):
        stem = stem[: place.start] + _marker(stem[place.start : place.end]) + stem[place.end :]
    return stem + suffix


def _marker(secret: str) -> str:
    """Keep apart the names that differ only in a key. A password's hash would help to guess it."""
    if not values.is_random(secret):
        return REMOVED_IN_NAME
    return f"(removed {hashlib.sha256(secret.encode()).hexdigest()[:_TAG_CHARS]})"
