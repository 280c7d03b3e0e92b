"""Tell a label from a sentence by its form: its length, its punctuation and its emphasis."""

from citevault.regexes import lazy_regex

# A longer line is a sentence, even with no full stop.
LABEL_CHARS = 80
# A lead-in this short, such as "Not allowed:", heads all the paragraphs that follow it.
LABEL_WORDS = 4

_STRESSED = lazy_regex(r"(\*{1,3}|_{1,3})[^*\n]+\1:?|<(b|strong|u)>.+</\2>:?")
_SUMMARY = lazy_regex(r"(?:<details[^<>]*>\s*)?<summary>")
_BARE_LINE = lazy_regex(r"\(?[\w$€£][^\n]*(?<![.!?,;。！？])")
# As in "Table 2: Sales by branch".
CAPTION = lazy_regex(r"[*_]*[^\W\d_]+\.? \d[\d.-]*[*_]*(?:[.:]| [-–—])[*_]* ")
# What opens a callout, as in `> [!warning]`.
CALLOUT = lazy_regex(r"[ \t>]*\[!([\w-]+)\][+-]?[ \t]*")
# What a paragraph opens with to name its speaker or its subject: `Ann:` or `**Refunds.**`.
RUN_IN = lazy_regex(
    r"\*\*[^*\n]{1,80}(?:[.:?]\*\*|\*\*(?::| [-–—]))|<v[ .][^<>]+>"
    r"|(?:\[?\d[\d:]+\]? )?[^\W\d_][\w'’.-]*(?: [\w'’.()-]+){0,3}:(?=\s)"
)


def is_label(text: str) -> bool:
    """Whether a paragraph is one short line that is no sentence, such as `On a phone`."""
    if is_stressed(text):
        return True
    if len(text) > LABEL_CHARS or "\n" in text:
        return False
    if announces(text):
        return len(text.split()) <= LABEL_WORDS
    return bool(_BARE_LINE.fullmatch(text)) and not text[0].islower() and ": " not in text


def is_sentence(text: str) -> bool:
    """Whether a line states something: it is too long for a title, or ends as a sentence does."""
    if announces(text) or text.endswith(("?", "？")):
        return False
    return len(text) > LABEL_CHARS or text.endswith((".", "!", "。", "！"))


def is_stressed(text: str) -> bool:
    """Whether a paragraph is a label that stands out: in bold, in italics or in capitals."""
    if _SUMMARY.match(text):
        return True
    if len(text) > LABEL_CHARS or "\n" in text:
        return False
    if text.rstrip("*_").endswith((".", "!")) and len(text.split()) > LABEL_WORDS:
        return False
    return bool(_STRESSED.fullmatch(text) or (text.isupper() and _BARE_LINE.fullmatch(text)))


def announces(text: str) -> bool:
    """Whether a text ends with a colon."""
    return text.rstrip("*_ ").endswith((":", "："))
