"""`check` for the whole vault: its pages, memories and pins. Pins alone need no database."""

from collections.abc import Sequence
from pathlib import Path

from citevault.context import Context
from citevault.errors import InvalidInput
from citevault.evidence.findings import Finding
from citevault.settings import StrPath, absolute
from citevault.sources.skips import LOCK_FILE, has_lock
from citevault.wiki.folders import FOLDERS


def of_pins(context: Context) -> list[Finding]:
    """Check the vault's pins, as the context's principal may see them."""
    if not has_lock(context.settings.vault):
        return []
    from citevault.pins import check, withhold
    from citevault.pins.checkout import Checkout
    from citevault.pins.vault_sources import VaultSources

    checkout = Checkout(context.settings.vault, context.settings.encoders)
    found = check.findings(checkout, VaultSources(context.db.read))
    return withhold.findings(context, checkout, found)


def of_stale_pins(context: Context) -> list[Finding]:
    """Return the stale pins, or a finding that the lock is damaged.

    For an overview, which a damaged lock must not keep from showing the rest.
    """
    try:
        return [finding for finding in of_pins(context) if finding.blocks]
    except InvalidInput as error:
        return [Finding(code="unreadable", severity="blocking", message=str(error), file=LOCK_FILE)]


def of_checkout(folder: Path) -> list[Finding]:
    """Check the pins in a folder. Nothing is opened or written but its files."""
    from citevault.pins import check
    from citevault.pins.checkout import Checkout

    return check.findings(Checkout(folder), None)


def has_only_pins(folder: Path) -> bool:
    """Whether it has a lock, and no page or memory that a database would have to take in."""
    own_folders = [folder / name for name in (*FOLDERS, "memory/committed")]
    has_own_files = any(next(each.rglob("*.md"), None) for each in own_folders)
    return has_lock(folder) and not has_own_files


def affecting(findings: list[Finding], folder: Path, files: Sequence[StrPath]) -> list[Finding]:
    """Keep the findings whose statement or evidence is in one of these files or folders."""
    if not files:
        return findings
    # A hook may name a file from the vault's folder, wherever it runs. It may have been deleted.
    given = [absolute(file, base) for file in files for base in (None, folder)]

    def is_affected(finding: Finding) -> bool:
        paths = [Path(cited.path) for cited in (finding.old, finding.new) if cited and cited.path]
        if finding.file:
            paths.append(folder / finding.file)
        return any(path.is_relative_to(each) for path in paths for each in given)

    return list(filter(is_affected, findings))
