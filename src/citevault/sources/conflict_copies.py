"""Recognise the copies that sync clients make when two devices change one file."""

import re

from citevault.regexes import lazy_regex

# Only names that a client marks as such: "Notes 2.md" and "Notes-LAPTOP.md" may be anyone's.
_MARKS = lazy_regex(
    r"\([^()]*\bconflicted copy\b[^()]*\)"  # Dropbox, Nextcloud, Obsidian Sync
    r"|\(case conflict\b[^()]*\)|\(selective sync conflict\b[^()]*\)"  # Dropbox
    r"|\.sync-conflict-\d{8}-\d{6}"  # Syncthing
    r"|_conflict-\d{8}-\d{6}"  # ownCloud
    r"|\(SFConflict [^()]*\)"  # Seafile
    r"|\[conflict(?:ed)?(?: \d+)?\]"  # Google Drive, pCloud
    r"|_\w{3}-\d\d-\d{6}-\d{4}_conflict",  # Synology Drive
    re.IGNORECASE,
)


def is_conflict_copy(name: str) -> bool:
    """Whether a file's name says that it is a conflict copy."""
    return "conflict" in name.lower() and bool(_MARKS.search(name))
