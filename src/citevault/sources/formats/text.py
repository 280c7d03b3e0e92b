"""Extract formats whose text is the file's own, so that citations give its line numbers."""

from functools import partial

from citevault.errors import UnreadableFile
from citevault.evidence.blocks import Syntax
from citevault.evidence.syntax.captions import CUE
from citevault.sources.formats.decoding import decode
from citevault.sources.formats.types import Document, Extraction


def _verbatim(syntax: Syntax, document: Document) -> Extraction:
    return Extraction(decode(document), syntax)


plain = partial(_verbatim, "plain")
rst = partial(_verbatim, "rst")
code = partial(_verbatim, "code")
data = partial(_verbatim, "data")
table = partial(_verbatim, "csv")


def captions(document: Document) -> Extraction:
    """Extract SRT or WebVTT captions, with the start time of each cue as its locator."""
    text = decode(document)
    locators = []
    line = 1
    position = 0
    for cue in CUE.finditer(text):
        line += text.count("\n", position, cue.start())
        position = cue.start()
        hours, minutes, seconds = ["0", *cue["time"].split(":")][-3:]
        locators.append((line, f"{hours:0>2}:{minutes:0>2}:{seconds}"))
    if text.strip() and not locators:
        raise UnreadableFile("It has no timed cues.", "Rename it to .txt to index it as text.")
    return Extraction(text, syntax="captions", locators=tuple(locators))
