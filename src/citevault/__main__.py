"""The program. Most runs are short, and an eighth of one went to collecting garbage."""

import atexit
import gc


def main() -> None:
    gc.set_threshold(50_000)  # importing makes many objects, and no garbage
    atexit.register(gc.freeze)
    from citevault import cli

    cli.main()


if __name__ == "__main__":
    main()
