"""What the tables of limits share: their form, and input of any size."""

from collections.abc import Callable
from pathlib import Path

from citevault import CitevaultError, Vault

Send = Callable[[Vault, int], object]
"""Sends input of a size, and raises `CitevaultError` if that is refused."""
Limits = dict[str, tuple[int, int, Send]]
"""By name: the limit, a size that is far past it, and how to send input of a size."""

MB = 1_000_000
# Sizes that are far past any limit.
LONG = 50 * MB  # characters
MANY = 500_000  # items
HUGE = 50_000 * MB  # bytes of a sparse file


def words(length: int) -> str:
    return ("tea is hot " * (length // 11 + 1))[: length - 1] + "s"


def sparse(file: Path, size: int) -> Path:
    with file.open("wb") as stream:
        stream.write(words(10_000).encode())
        stream.truncate(size)
    return file


def add(vault: Vault, file: Path | str) -> None:
    """Add a file, and raise if it was not taken. `add` itself only reports that."""
    for result in vault.add(file, embed=False).files:
        if result.status in ("failed", "skipped"):
            raise CitevaultError(result.reason)


def with_settings(vault: Vault, settings: str) -> Vault:
    file = vault.path.parent / "other.toml"
    file.write_text(settings, encoding="utf-8")
    return Vault.open(vault.path, config=file)
