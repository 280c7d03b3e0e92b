"""Split a paragraph into sentences."""

import re

from citevault.evidence import struck
from citevault.evidence.blocks import Syntax
from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.syntax.markdown import MATH
from citevault.regexes import lazy_regex

_BOUNDARY = lazy_regex(
    # Code and links are stepped over, so that a full stop in one ends nothing.
    r"`[^`\n]*`|\[[^\[\]]*\]\([^()\s]*\)|\[\[[^\[\]]*\]\]"
    r"|(?P<stop>(?<![.!?])[.!?]++[\"'”’)*_]*+(?:\[\^?\w+\]|\^[\d,]+)*+(?=\s)|[。！？।؟]++[」』”）]*)"
    r"|(?P<newline>\n)"
)
_ABBREVIATION = lazy_regex(
    r"(?<![\w-])(?:[A-Z]|(?:[A-Za-z]\.)+[A-Za-z]|Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Rev|Lt|Col|"
    r"Capt|Nos?|Figs?|Eq|Sec|Vol|vs?|al|cf|ca?|pp?|approx|eg|ie|Inc|Ltd|Co|Corp|bzw|"
    r"Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)$"
)
_NEVER_LAST = ("e.g", "i.e", "E.g", "eg", "ie", "cf", "vs", "Dr", "Mr", "Mrs", "Ms", "Prof")
# Both look ahead from every line, so how far they may look is bounded.
_NEXT_WORD = lazy_regex(r"[\s>*_\[(\"'“]{0,200}+(\S{0,30})")
_FIELD = lazy_regex(r"[\s>*_]{0,200}+[^\W\d][\w /-]{0,30}[*_]{0,9}+::?[*_]*+\s")
# Text is hard-wrapped somewhere in this range of columns.
_WRAPPED = range(55, 141)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the spaces and quote marks (`>`) around it."""
    spans: list[tuple[int, int]] = []
    start = 0
    for match in _BOUNDARY.finditer(text):
        is_end = _ends_sentence(text, match) if match["stop"] else _ends_line(text, match)
        if is_end:
            spans.append((start, match.end()))
            start = match.end()
    spans.append((start, len(text)))
    trimmed = [
        (end - len(text[start:end].lstrip(" \t\n>")), start + len(text[start:end].rstrip()))
        for start, end in spans
    ]
    return [(start, end) for start, end in trimmed if start < end]


def current_sentence_spans(text: str, syntax: Syntax) -> list[tuple[int, int]]:
    """As `sentence_spans`, but no sentence begins or ends in words that are struck or hidden."""
    text = struck.blanked(text, syntax)
    if "<math" in text:  # nor inside an equation
        text = re.sub(MATH, lambda equation: "X" * len(equation[0]), text)
    return sentence_spans(text)


def _next_word(text: str, position: int) -> str:
    match = _NEXT_WORD.match(text, position)
    return match[1] if match else ""


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    if stop[0][0] not in ".!?":
        return True
    word = _next_word(text, stop.end())
    before = text[max(stop.start() - 12, 0) : stop.start()]
    if stop[0] == "." and (abbreviation := _ABBREVIATION.search(before)):
        # "Vitamin D. The" ends a sentence; "J. Smith" and "e.g. The" do not.
        return (
            abbreviation[0] not in _NEVER_LAST and word.istitle() and word.lower() in FUNCTION_WORDS
        )
    if word[:1].islower():  # after a plain word and a plain stop, it is a name such as "kubectl"
        return stop[0] == "." and len(before.rpartition(" ")[2]) > 3
    return not (before.strip().isdigit() and len(before) < 3)  # a step's number


def _ends_line(text: str, newline: re.Match[str]) -> bool:
    """Whether a line break with no full stop was meant, rather than made by wrapping."""
    if not newline["newline"]:
        return False
    position = newline.start()
    line = text[text.rfind("\n", 0, position) + 1 : position]
    words = line.split()
    if not words or words[-1] in FUNCTION_WORDS or line.endswith((",", "-")):
        return False
    if _FIELD.match(text, position) and (_FIELD.match(line) or len(line) not in _WRAPPED):
        return True
    ragged = len(line) not in _WRAPPED and "](" not in line
    return ragged and _next_word(text, position)[:1].isupper()
