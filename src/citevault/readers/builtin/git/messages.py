"""Mask a commit's message, and fit it into the values of rows. It is masked before it is cut."""

import re
import textwrap
from collections.abc import Iterator

from citevault.errors import TooLarge
from citevault.evidence.secrets import mask
from citevault.evidence.secrets.values import DISTINCTIVE_CHARS, is_distinctive
from citevault.readers.builtin.git.changes import changes_of
from citevault.readers.builtin.git.checkout import Checkout, Commit
from citevault.sources.mask_secrets import as_text

PIECE_CHARS = 400
MOST_FILES = 200
"""How many of a commit's files are searched for the secrets that its message may repeat."""


def masked(checkout: Checkout, commit: Commit, text: str) -> str:
    """Mask what is said of a commit. Only its message or its files may show a word to be secret."""
    text = mask(f"{commit.subject}\n\n{commit.body}").elsewhere(text)
    # Every secret that is known again elsewhere has one of these parts. Most subjects have none.
    parts = {
        word[at : at + DISTINCTIVE_CHARS]
        for word in text.split()
        if is_distinctive(word)
        for at in range(len(word) - DISTINCTIVE_CHARS + 1)
    }
    if not parts:
        return text
    changes = [one for one in changes_of(checkout, commit.id) if not one.is_submodule]
    blobs = [blob for one in changes[:MOST_FILES] for blob in (one.old_blob, one.blob) if blob]
    for version in _versions_with(checkout, blobs, parts):
        text = mask(version).elsewhere(text)
    return text


def row_of(checkout: Checkout, commit: Commit) -> dict[str, str]:
    return {
        "commit": commit.short_id,
        "date": commit.date,
        "author": commit.author,
        "subject": masked(checkout, commit, commit.subject),
    }


def pieces_of(checkout: Checkout, commit: Commit) -> list[str]:
    """Split the message below the subject into paragraphs, and long ones between words."""
    return [
        piece
        for paragraph in re.split(r"\n\s*\n", masked(checkout, commit, commit.body))
        for piece in textwrap.wrap(
            paragraph, PIECE_CHARS, break_long_words=False, break_on_hyphens=False
        )
    ]


def opening_of(checkout: Checkout, commit: Commit) -> str:
    """The start of the message below the subject, with a mark if more follows."""
    pieces = pieces_of(checkout, commit)
    return f"{pieces[0]} […]" if len(pieces) > 1 else "".join(pieces)


def _versions_with(checkout: Checkout, blobs: list[str], parts: set[str]) -> Iterator[str]:
    """Yield the texts that have any of the parts. One run of git rules out many at a time."""
    if not blobs:
        return
    try:
        data = checkout.output("show", "--no-textconv", *blobs)
    except TooLarge:
        pass
    else:
        # Without their zero bytes, texts in UTF-16 can be searched along with the others.
        searched = data.replace(b"\0", b"")
        if not any(part.encode(errors="replace") in searched for part in parts):
            return
        if len(blobs) == 1:
            yield as_text(data)
    if len(blobs) > 1:
        half = len(blobs) // 2
        yield from _versions_with(checkout, blobs[:half], parts)
        yield from _versions_with(checkout, blobs[half:], parts)
