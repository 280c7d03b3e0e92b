"""Let a long-running command end cleanly on SIGTERM or Ctrl-C."""

import signal
import threading


def until_signalled() -> threading.Event:
    """Return an event that the first SIGTERM or Ctrl-C sets."""
    signalled = threading.Event()

    def note(number: int, frame: object) -> None:
        signalled.set()
        signal.signal(number, signal.SIG_DFL)  # a second signal ends the process at once

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, note)
    return signalled


def wait_for(signalled: threading.Event) -> None:
    """Block until the event is set.

    This polls, because Python handles a signal sent to another thread only when the main one wakes.
    """
    while not signalled.wait(0.5):
        pass
