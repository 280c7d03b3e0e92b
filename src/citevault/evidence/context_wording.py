"""Put into plain words the labels, lead-ins, headers and sentences that govern a quote."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from citevault.evidence import labels
from citevault.evidence.blocks import Syntax
from citevault.evidence.context import COLUMNS
from citevault.evidence.markup import plain
from citevault.evidence.sentences import current_sentence_spans
from citevault.regexes import lazy_regex

# One string of a context is cut to about this length.
LONGEST = 240
# A pronoun is followed back through this many sentences.
MOST_REFERENTS = 2

# Pronouns are a closed class, and nothing in the layout marks them.
_REFERS_BACK = lazy_regex(
    r"(?:It|Its|They|Their|He|His|She|Her|This(?! (?:doc|page|guide|section|note))|These|That|Those"
    r"|Such|Otherwise|Instead|Then|Yes|No,)\b|(?:Yes|No)[.!]|If (?:so|not),"
    r"|(?:In|For|At|After|Because of) (?:this|that|these|those|such|which)\b"
    r"(?! (?:doc|page|guide|section|note|example))"
    r"|In (?:either|both) cases?\b"
    # As in "To do so", "If you do this" and "Once that is done".
    r"|(?:(?:To|By|If|When|Once|Before|After) (?:\w+ ){0,3}?do(?:ing|ne)?|Doing) (?:so|this|that)\b"
    r"|To \w+ (?:this|that|it|them),"
    r"|(?:If|When|Once|Unless) (?:this|that)(?:['’]s| is| was| has| does\w*| happens| fails)\b"
)
# A sentence that opens so limits the one before.
_QUALIFIES = lazy_regex(r"(?:However|But|Unfortunately|Otherwise|Except|Nevertheless)\b")
# A sentence that opens so is out of place alone, but means the same.
_GOES_ON = lazy_regex(
    r"(?:However|But|Therefore|Thus|So|Alternatively|For (?:example|instance)|As a result)\b"
)
# A first line that is all bold, as a question is above its answer.
_BOLD_LINE = lazy_regex(r"\*\*[^*\n]+\*\*(?=[ \t]*\n)")
# A callout's first line, or a directive of reStructuredText.
_ASIDE = lazy_regex(r"[\s>]*(?:\[!([\w-]+)\][+-]?|\.\. ([\w:-]+)::)(.*)")


def opens_with_reference(sentence: str) -> bool:
    """Whether a sentence opens with a word such as "It", which needs the sentence before."""
    return bool(_REFERS_BACK.match(sentence) or _GOES_ON.match(sentence))


def qualifies(sentence: str) -> bool:
    """Whether a sentence opens with a word such as "However", which limits the sentence before."""
    return bool(_QUALIFIES.match(sentence))


def of_lead(text: str, syntax: Syntax) -> list[str]:
    """Word something that governs later blocks. Of a paragraph, that is its last sentence."""
    return list(_worded_lead(text, syntax))


@lru_cache(maxsize=64)  # every statement under a lead asks for it
def _worded_lead(text: str, syntax: Syntax) -> Sequence[str]:
    if syntax in ("code", "data"):
        return [_cut(plain(text, syntax).rstrip(" {[("))]
    if aside := _ASIDE.match(text):
        kind = (aside[1] or aside[2]).capitalize()
        title = plain(aside[3], syntax)
        if not title or title.casefold() == kind.casefold():
            return [kind]
        return [_cut(f"{kind}: {title}")]
    if labels.CAPTION.match(text) or labels.is_label(text) or COLUMNS in text:
        return [_cut(plain(text, syntax).strip("| "))]
    spans = current_sentence_spans(text, syntax)
    if not spans:
        return []
    start, end = spans[-1]
    return [*within_block(text, start, syntax), _cut(plain(text[start:end], syntax))]


def of_header(text: str, syntax: Syntax) -> str:
    """Word a table's header as its columns' names."""
    from citevault.evidence.syntax.tables import column_names

    names = (plain(name, syntax) for name in column_names(text, delimited=syntax == "csv"))
    return _cut(COLUMNS.join(filter(None, names)))


def within_block(text: str, position: int, syntax: Syntax, before: str = "") -> list[str]:
    """What governs the sentence at a position of a paragraph: a label, and what it refers to.

    `before` is the paragraph above, to which a first sentence may refer.
    """
    worded = _sentences(text, syntax)
    spans = [span for span in worded if span[0] <= position]
    if not spans:
        return []
    sentences = [worded[span] for span in spans]
    first = len(spans) - 1
    while first and len(spans) - first <= MOST_REFERENTS and _REFERS_BACK.match(sentences[first]):
        first -= 1
    found = [_cut(each) for each in (_label_over(text, spans, first, syntax), *sentences[first:-1])]
    if before and not first and _REFERS_BACK.match(sentences[0]):
        found = [*of_lead(before, syntax)[-MOST_REFERENTS:], *found]
    return [each for each in found if each]


@lru_cache(maxsize=64)  # each sentence of a paragraph asks for those before it
def _sentences(text: str, syntax: Syntax) -> Mapping[tuple[int, int], str]:
    """The sentences of a paragraph without their markup, in order, by their starts and ends."""
    spans = current_sentence_spans(text, syntax)
    return {(start, end): plain(text[start:end], syntax) for start, end in spans}


def _label_over(text: str, spans: list[tuple[int, int]], at: int, syntax: Syntax) -> str:
    """The label or speaker that a sentence comes under in its own paragraph, if there is one."""
    for number in range(at, -1, -1):
        start, end = spans[number]
        if (bold := _BOLD_LINE.match(text, start)) and bold.end() <= spans[at][0]:
            return plain(bold[0], syntax)
        if text[text.rfind("\n", 0, start) + 1 : start].strip(" \t>"):
            continue  # it does not begin a line
        sentence = text[start:end]
        is_line = text[end:].lstrip(" ").startswith("\n")
        # Any short line could be an item, so only the first counts without a mark.
        is_marked = labels.is_stressed(sentence) or labels.announces(sentence)
        if is_line and number < at and (is_marked or (not number and labels.is_label(sentence))):
            return plain(sentence, syntax)
        first_line = sentence.partition("\n")[0].strip()
        if number < at and labels.is_stressed(first_line):
            return plain(first_line, syntax)
        if run_in := labels.RUN_IN.match(text, start, end + 1):
            return plain(run_in[0], syntax).rstrip(" -–—") if number < at else ""
    return ""


def _cut(text: str) -> str:
    """Shorten a long string in its middle: a lead-in's point is at its start or its end."""
    if len(text) <= LONGEST:
        return text
    half = LONGEST // 2
    return f"{text[:half].rsplit(' ', 1)[0]} … {text[-half:].split(' ', 1)[-1]}"
