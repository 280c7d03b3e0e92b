"""How long to pause before a call that a busy server turned away is made again."""

import random
import time

from citevault.llm.failures import CallFailed
from citevault.store import Database

# Someone waits for an answer, and quotes can take its place.
ANSWER_PATIENCE_SECONDS = 30.0
# Most limits are counted by the minute.
PATIENCE_SECONDS = 180.0
LONGEST_PAUSE_SECONDS = 60


class Backoff:
    """The pauses of one call: what the server asks for, and at least 1, 2, 4… seconds."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._step = 1
        self.waited = 0.0

    def pause(self, db: Database, failure: CallFailed) -> bool:
        """Wait before the next attempt. False, at once, if that would take too long."""
        # The jitter keeps callers that were refused together from returning together.
        seconds = max(failure.retry_after, self._step) + random.uniform(0, self._step / 4)
        if self.waited + seconds > self._patience:
            return False
        self._step = min(2 * self._step, LONGEST_PAUSE_SECONDS)
        self.waited += seconds
        while seconds > 0:
            time.sleep(min(seconds, 1))
            seconds -= 1
            with db.read():  # a transaction raises if its job was cancelled or stopped
                pass
        return True
