"""Fit a commit's message into the values of rows. It is masked whole, before it is cut."""

import re
import textwrap

from citevault.evidence.secrets import without_credentials
from citevault.readers.builtin.git.checkout import Commit

PIECE_CHARS = 400


def pieces_of(commit: Commit) -> list[str]:
    """Split the message below the subject into paragraphs, and long ones between words."""
    return [
        piece
        for paragraph in re.split(r"\n\s*\n", without_credentials(commit.body))
        for piece in textwrap.wrap(
            paragraph, PIECE_CHARS, break_long_words=False, break_on_hyphens=False
        )
    ]


def opening_of(commit: Commit) -> str:
    """The start of the message below the subject, with a mark if more follows."""
    pieces = pieces_of(commit)
    return f"{pieces[0]} […]" if len(pieces) > 1 else "".join(pieces)
