"""Put new pins into the lock, as it and their file are at that moment."""

from citevault.pins import lock_file, statements
from citevault.pins.checkout import Checkout
from citevault.pins.lock import Pin
from citevault.pins.statements import Stated


def save(
    checkout: Checkout, file: str, pins: list[Pin], *, make_whole: bool = False, prune: bool = False
) -> None:
    """Put a file's new pins into the lock.

    Each replaces its statement's old pin. `prune` drops the pins of deleted statements.
    """
    with lock_file.changing(checkout.folder) as present:
        lock = statements.following_renames(checkout, present)
        old_pins = lock.of_file(file)
        old = statements.stated_in(checkout, file, old_pins)
        new = statements.stated_in(checkout, file, pins)
        kept = [_pin_to_keep(before, after.pin) for before, after in zip(old, new, strict=True)]
        if not prune:
            kept += statements.without_statement(old_pins, old)
        distinct = list(dict.fromkeys(filter(None, kept)))
        is_whole = make_whole or file in lock.whole_files
        lock_file.write(checkout.folder, lock.with_file(file, distinct, is_whole=is_whole))


def _pin_to_keep(before: Stated, new: Pin | None) -> Pin | None:
    """Choose between a statement's old pin and its new one.

    An edited statement keeps its earlier pin until it is settled, as a lead to its evidence.
    """
    if new and (new.state != "open" or not before.earlier):
        return new
    return before.pin or before.earlier
