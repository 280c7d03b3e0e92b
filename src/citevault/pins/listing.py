"""List the statements of pinned files as they stand now. No model takes part."""

from collections.abc import Collection

from citevault.context import Context
from citevault.pins import statements, withhold
from citevault.pins.checkout import Checkout
from citevault.pins.pin_file import Pinner
from citevault.pins.views import PinnedStatement


def listed(context: Context, *, only: Collection[str] | None = None) -> list[PinnedStatement]:
    checkout = Checkout(context.settings.vault, context.settings.encoders)
    lock = statements.present_lock(checkout)
    pinner = Pinner(context, checkout, lock, [])
    shown = [
        pinner.shown(each, each.pin)
        for file in lock.files
        if checkout.has(file) and (only is None or file in only)
        for each in statements.stated_in(checkout, file, lock.of_file(file))
        if each.pin or each.earlier or file in lock.whole_files
    ]
    return withhold.statements(context, checkout, shown)
