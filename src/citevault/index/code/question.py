"""Read what a question asks of code: which names it gives, and whether it wants their uses."""

import re
from dataclasses import dataclass

from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.terms import content_terms, term_set

_NAME = r"[^\W\d][\w$]*"
_QUALIFIED = rf"{_NAME}(?:(?:\.|::|#|->){_NAME})*"
_KIND = "method|function|class|struct|variable|constant|field|macro"
# No English word has an underscore, a capital inside it, a dot before it or brackets after it.
_LOOKS_LIKE_CODE = re.compile(r"_|[a-z][A-Z]|\w\w(?:\.|::|#|->)\w\w")
_MARKED = re.compile(
    rf"`({_QUALIFIED})(?:\(\))?`|\b({_QUALIFIED})\(\)|\b({_NAME}) (?:{_KIND})\b"
    rf"|\b(?:{_KIND}) ({_NAME})(?= (?:do|work|return)\b|\W*$)"
    rf"|^(?:[Ww]hat|[Hh]ow) (?:does|is) ({_NAME}) (?:do|return|work|implemented)\b"
)
_SET = "set|defined|assigned|declared|configured|initiali[sz]ed"
_USED = "used|called|referenced|invoked"
_WHERE = r"\bwhere(?:'s| is| are| does| do)"
_ASKS_WHERE_SET = re.compile(
    rf"{_WHERE} (.+?) (?:{_SET})\b|\b(?:what|who) (?:sets|defines|assigns) ([^,?]+)"
    r"|\bdefinition of ([^,?]+)",
    re.IGNORECASE,
)
_ASKS_FOR_USES = re.compile(
    rf"{_WHERE} (.+?) (?:{_USED})\b"
    r"|\b(?:what|who|which \w+|what \w+) (?:uses?|calls?|references?) ([^,?]+)"
    r"|\b(?:uses|usages|callers|references) (?:of|to) ([^,?]+)",
    re.IGNORECASE,
)
# "How" before an adjective or an adverb asks for an amount: how many, how long, how similar.
_ASKS_FOR_AMOUNT = re.compile(
    r"\bhow (?!(?:do|does|did|is|are|was|were|can|could|would|will|to|should|has|have)\b)"
    r"|\b(?:maximum|minimum|limit|cap|timeout|threshold|largest|longest|default)\b",
    re.IGNORECASE,
)
# These words frame a question about code, and say nothing of its subject.
FRAMING = term_set(
    f"{_KIND} {_USED} set defined assigned declared configured initialised initialized definition"
    " usages callers happens done decides works returns implemented show explain body value code"
    " many much long often big get"
)
# A question may say "limit" where the constant says `MAX`.
BOUNDS = term_set("limit cap maximum minimum max min default number threshold")


@dataclass(frozen=True, kw_only=True)
class CodeQuestion:
    text: str
    names: list[str]
    """The words that may be identifiers, without what qualifies them."""
    terms: list[str]
    """The search terms of its subject."""
    other_terms: list[str]
    """Those that are no part of a name."""
    asks_where_set: bool
    asks_for_uses: bool
    asks_for_amount: bool

    @property
    def is_lookup(self) -> bool:
        """Whether it may be about one identifier, by name or by description."""
        return bool(self.names) or self.asks_where_set or self.asks_for_uses


def read_question(text: str) -> CodeQuestion:
    where_set = _ASKS_WHERE_SET.search(text)
    uses = _ASKS_FOR_USES.search(text)
    written = [word for word in re.findall(_QUALIFIED, text) if _LOOKS_LIKE_CODE.search(word)]
    written += ["".join(groups) for groups in _MARKED.findall(text)]
    for asked in filter(None, (where_set, uses)):
        # With no article, as in "Where is timeout set?", a plain word is a name too.
        subject = "".join(asked.groups("")).removesuffix(" get").strip(" .'\"“”")
        if re.fullmatch(_QUALIFIED, subject):
            written.append(subject)
    written = [word for word in written if word.lower() not in FUNCTION_WORDS]
    every = content_terms(text)
    in_names = term_set(" ".join(written))
    terms = [term for term in every if term in in_names or term not in FRAMING] or every
    return CodeQuestion(
        text=text,
        names=list(dict.fromkeys(re.split(r"\.|::|#|->", word)[-1] for word in written)),
        terms=terms,
        other_terms=[term for term in terms if term not in in_names],
        asks_where_set=bool(where_set),
        asks_for_uses=bool(uses),
        asks_for_amount=bool(_ASKS_FOR_AMOUNT.search(text)),
    )
