"""Estimate how much of two texts is the same, from 512 bits of each.

The bits are a one-bit MinHash of the text's overlapping 12-byte pieces, so they work in any
language and hold none of its words. That lets them outlive a purge.
"""

import hashlib
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

BITS = 512
MOSTLY_SAME = 1 / 3
"""The likeness of two texts that have half of their text in common, which is git's measure."""
NEARLY_IDENTICAL = 0.8
# These two bound the time that a large file takes.
MOST_CHARS = 2_000_000
MOST_PIECES = 2048


def of_text(text: str) -> int:
    """The fingerprint of a text. Case and spacing make no difference."""
    import numpy as np

    data = " ".join(text[:MOST_CHARS].casefold().split()).encode(errors="replace").ljust(12)
    # Every run of 8 bytes as a number. Two that lie 4 bytes apart cover a piece.
    runs = np.ndarray(shape=(len(data) - 7,), dtype="<u8", buffer=data, strides=(1,))
    pieces = _scrambled(_scrambled(runs[:-4]) ^ runs[4:])
    # The smallest hashes are a fair sample, and the same one in every text that has them.
    sample = np.unique(pieces)[:MOST_PIECES].astype(np.uint32)
    least = (sample[:, None] * _multipliers()).min(axis=0)
    bits = _scrambled(least.astype(np.uint64)) & np.uint64(1)
    return int.from_bytes(np.packbits(bits.astype(np.uint8)).tobytes())


def likeness(one: int, other: int) -> float:
    """The share of all their pieces that both texts have, within about 0.05."""
    # Half of the bits agree by chance.
    return 1 - 2 * (one ^ other).bit_count() / BITS


def _scrambled(numbers: "NDArray[np.uint64]") -> "NDArray[np.uint64]":
    """SplitMix64's finaliser. Fingerprints are stored, so this must never change."""
    import numpy as np

    numbers = (numbers ^ (numbers >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    numbers = (numbers ^ (numbers >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return numbers ^ (numbers >> np.uint64(31))


@cache
def _multipliers() -> "NDArray[np.uint32]":
    """An odd number for each bit. Multiplying by it puts the pieces in another order."""
    import numpy as np

    random_bytes = hashlib.shake_128(b"citevault fingerprint").digest(4 * BITS)
    odd: NDArray[np.uint32] = np.frombuffer(random_bytes, dtype="<u4") | np.uint32(1)
    return odd
