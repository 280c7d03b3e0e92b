"""The mark that keeps a folder from opening as a vault while a restore into it is unfinished."""

from pathlib import Path

from citevault.errors import Conflict


def mark_of(folder: Path) -> Path:
    """Return the mark's path. The file holds the digest of the database being restored."""
    return folder / ".citevault" / "restoring"


def require_finished(folder: Path) -> None:
    """Refuse a folder whose restore was cut short."""
    if mark_of(folder).exists():
        raise Conflict(
            f"A restore into {folder} has not finished.",
            "If it was cut short, run the same `citevault restore` again.",
        )
