"""Put new pins into the lock, as it and their file are at that moment."""

from dataclasses import replace

from citevault.pins import lock_file, statements
from citevault.pins.checkout import Checkout
from citevault.pins.lock import Pin


def save(checkout: Checkout, file: str, pins: list[Pin], *, make_whole: bool) -> None:
    """Each takes the place of its statement's old pin. Pins that have no statement are dropped."""
    with lock_file.changing(checkout.folder) as present:
        lock = statements.following_renames(checkout, present)
        old = statements.stated_in(checkout, file, lock.of_file(file))
        new = statements.stated_in(checkout, file, pins)
        standing = [after.pin or before.pin for before, after in zip(old, new, strict=True)]
        kept = [replace(pin, file=file) for pin in standing if pin]
        is_whole = make_whole or file in lock.whole_files
        lock_file.write(checkout.folder, lock.with_file(file, kept, is_whole=is_whole))
