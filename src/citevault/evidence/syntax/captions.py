"""Blocks of SRT and WebVTT. Cues are joined until a sentence ends."""

import re
from collections.abc import Iterator

from citevault.evidence.blocks import Block
from citevault.regexes import lazy_regex

_TIMING = r"[ \t]*(?P<time>(?:\d+:)?\d\d?:\d\d)[.,]\d+[ \t]*-->.*"
CUE = lazy_regex(rf"^{_TIMING}\n(?P<words>[ \t]*\S.*(?:\n[ \t]*\S.*)*)", re.MULTILINE)
# What stands between the words of two cues: an identifier and a timing.
MARKS = lazy_regex(rf"\n[ \t]*\n(?:.+\n)?{_TIMING}")
# Automatic captions have no punctuation, so length has to end a block too.
LONGEST = 400


def scan(text: str) -> Iterator[Block]:
    start: int | None = None
    end = 0
    for cue in CUE.finditer(text):
        if start is None:
            start = cue.start("words")
        end = cue.end()
        if cue["words"].rstrip(" \"'”").endswith(tuple(".!?。！？")) or end - start > LONGEST:
            yield Block("paragraph", start, end)
            start = None
    if start is not None:
        yield Block("paragraph", start, end)
