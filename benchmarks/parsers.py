"""Look for text on which a parser takes more than linear time, by repeating its own marks.

Usage: python benchmarks/parsers.py [PATTERN] [--seed N] [--shapes N]

A shape is a run of one piece, then a run of another, between an opening and an ending. It exits
with 1 if four times the text takes over ten times as long.
"""

import argparse
import random
import re
import time
from collections.abc import Iterator
from contextlib import suppress

import parsers_of_text
from parsers_of_files import FILES, Parser

from citevault import CitevaultError

GROWTH = 4
TOO_STEEP = 10
NOTICEABLE_SECONDS = 0.001
PARSERS = FILES | {
    name: Parser(parse=parse, frames=parsers_of_text.FRAMES, pieces=parsers_of_text.PIECES)
    for name, parse in parsers_of_text.PARSERS.items()
}
Shape = tuple[str, str, str, str, str]
"""An opening, the first piece, what lies between the runs, the second piece, and an ending."""


def shapes_for(parser: Parser, mixed: int, seed: int) -> Iterator[Shape]:
    """Each piece alone in each frame, and then up to `mixed` random ones of two pieces."""
    for opening, ending in parser.frames:
        for piece in parser.pieces:
            yield opening, piece, "", piece, ending
    generator = random.Random(seed)
    for _ in range(min(mixed, len(parser.frames) * len(parser.pieces))):
        opening, ending = generator.choice(parser.frames)
        yield opening, *generator.choices(parser.pieces, k=3), ending


def seconds(parser: Parser, shape: Shape, chars: int) -> float:
    opening, first, between, second, ending = shape
    runs = (piece * (chars // 2 // len(piece)) for piece in (first, second))
    text = opening + between.join(runs) + ending
    # Records that are all the same would be taken for one, so each NTH becomes a new number.
    head, *rest = text.split("NTH")
    text = head + "".join(f"{number}{part}" for number, part in enumerate(rest))
    began = time.process_time()
    with suppress(CitevaultError):
        parser.parse(text)
    return time.process_time() - began


def is_steep(parser: Parser, shape: Shape) -> bool:
    """Whether the time grows too fast in three tries, since one timing may be disturbed."""
    for tenths in (10, 11, 12):  # the same text again might come from a cache
        chars = parser.chars * tenths // 10
        short = seconds(parser, shape, chars)
        if short <= NOTICEABLE_SECONDS:
            return False
        if seconds(parser, shape, GROWTH * chars) <= TOO_STEEP * short:
            return False
    return True


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("only", nargs="?", default="", help="a pattern for the parsers' names")
    arguments.add_argument("--seed", type=int, default=1)
    arguments.add_argument("--shapes", type=int, default=100, help="random ones, for each parser")
    options = arguments.parse_args()
    names = [name for name in PARSERS if re.search(options.only, name)]
    tried = steep = 0
    for name in names:
        parser = PARSERS[name]
        if parser.sample:  # a frame that is refused outright would prove nothing
            parser.parse(parser.sample.join(parser.frames[0]))
        for shape in shapes_for(parser, options.shapes, options.seed):
            tried += 1
            if is_steep(parser, shape):
                print(f"STEEP {name}: {shape}", flush=True)
                steep += 1
    print(f"{len(names)} parsers, {tried:,} shapes in all. Worse than linear: {steep}")
    raise SystemExit(bool(steep))


if __name__ == "__main__":
    main()
