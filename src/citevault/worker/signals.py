"""A command that runs until stopped ends cleanly at SIGTERM or Ctrl-C."""

import signal
import threading


def until_signalled() -> threading.Event:
    signalled = threading.Event()

    def note(number: int, frame: object) -> None:
        signalled.set()
        signal.signal(number, signal.SIG_DFL)  # a second one does not wait

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, note)
    return signalled


def wait_for(signalled: threading.Event) -> None:
    """A signal that lands on another thread is handled only once the main one wakes."""
    while not signalled.wait(0.5):
        pass
