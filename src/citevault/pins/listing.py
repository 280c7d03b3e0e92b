"""List the statements of pinned files as they stand now. No model takes part."""

from collections.abc import Collection

from citevault.context import Context
from citevault.errors import NotFound
from citevault.pins import statements, withhold
from citevault.pins.checkout import Checkout
from citevault.pins.pin_file import Pinner
from citevault.pins.views import PinnedStatement


def listed(context: Context, *, only: Collection[str] | None = None) -> list[PinnedStatement]:
    checkout = Checkout(context.settings.vault, context.settings.encoders)
    lock = statements.present_lock(checkout)
    pinner = Pinner(context, checkout, lock, [])
    files = [file for file in lock.files if checkout.has(file) and (only is None or file in only)]
    evidence = [lines for file in files for pin in lock.of_file(file) for lines in pin.evidence]
    pinner.sources.load(
        cited=[(lines.name, lines.digest) for lines in evidence if not lines.path],
        paths=[str(checkout.folder / lines.path) for lines in evidence if lines.path],
    )
    shown = [
        pinner.shown(each, each.pin)
        for file in files
        for each in statements.stated_in(checkout, file, lock.of_file(file))
        if each.pin or each.earlier or file in lock.whole_files
    ]
    return withhold.statements(context, checkout, shown)


def of_file(context: Context, file: str) -> list[PinnedStatement]:
    """List one pinned file's statements. A hidden file is refused like one that is not pinned."""
    context.principal.require("read")
    if found := listed(context, only=[file]):
        return found
    raise NotFound(f"{file[:200]} has no pinned statements.")


def gone_files(context: Context) -> list[str]:
    """The pinned files that no longer exist. Their names are hidden from all but the owner."""
    if not context.principal.owner:
        return []
    checkout = Checkout(context.settings.vault, context.settings.encoders)
    return [file for file in statements.present_lock(checkout).files if not checkout.has(file)]
