"""The program. Most runs are short, so it does without work that only a long one gains by."""

import atexit
import gc
import os
import sys
from contextlib import suppress

_exit_code: int | None = None


def main() -> None:
    global _exit_code
    gc.set_threshold(50_000)  # importing makes many objects, and no garbage
    # Or NumPy's idle threads would spin for a tenth of a second, on cores that the models need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    # It is registered first, so it runs after all threads have ended and all other handlers.
    atexit.register(_exit_without_freeing_memory)
    from citevault import cli

    try:
        cli.main()
    except SystemExit as request:
        if not isinstance(request.code, str):
            _exit_code = request.code or 0
        raise


def _exit_without_freeing_memory() -> None:
    """Exit at once. Python would take its modules and the models apart, one object at a time."""
    if _exit_code is not None and sys.stdout and sys.stderr:
        with suppress(OSError, ValueError):  # Python then reports what could not be written
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(_exit_code)


if __name__ == "__main__":
    main()
