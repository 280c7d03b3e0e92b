"""Which files the `project` and `git` readers do not show, and the reasons that they give."""

from citevault.sources import exclusions
from citevault.sources.exclusions import Exclusion
from citevault.sources.roots import below
from citevault.store import Transaction

BINARY = "It is a binary file."
LINK = "It is a link, which is never followed."
OF_THE_VAULT = "It belongs to the vault itself."

_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")


def is_binary(data: bytes) -> bool:
    return b"\0" in data and not data.startswith(_UTF16_MARKS)


def taken_out(tx: Transaction, folder: str, *, purged_only: bool) -> list[Exclusion]:
    """List what was removed or purged from the vault, and must stay out of a folder's reader too.

    The removal of the whole folder does not count: its reader should go on working.
    """
    return [
        one
        for one in exclusions.load(tx)
        if (one.purged or not purged_only)
        and not one.with_folder
        and not (one.is_folder and below(folder, one.path or folder))
    ]
