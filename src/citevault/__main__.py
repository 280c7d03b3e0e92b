"""The program. Most runs are short, so it does without work that only a long one gains by."""

import atexit
import gc
import os


def main() -> None:
    gc.set_threshold(50_000)  # importing makes many objects, and no garbage
    atexit.register(gc.freeze)
    # Or NumPy's idle threads would spin for a tenth of a second, on cores that the models need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    from citevault import cli

    cli.main()


if __name__ == "__main__":
    main()
