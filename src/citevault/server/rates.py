"""Each principal may spend a minute's requests at once, and earns them back evenly."""

import math
import time

from citevault.server.errors import Refused


class Rates:
    """Used from the event loop alone."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._paid_until: dict[str, float] = {}

    def spend(self, principal: str) -> None:
        now = time.monotonic()
        until = max(self._paid_until.get(principal, now), now) + 60 / self._per_minute
        if (wait := math.ceil(until - now - 60 - 1e-6)) > 0:
            message = f"{principal} is over the limit of {self._per_minute:,} requests a minute."
            raise Refused("too_many", message, "Slow down.", **{"Retry-After": str(wait)})
        self._paid_until[principal] = until
