"""Read what a question asks of code: which names it gives, and whether it wants their uses."""

import re
from dataclasses import dataclass
from itertools import pairwise

from citevault.evidence.code.trees import grammar_of
from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.terms import content_terms, indexed, term_set
from citevault.regexes import lazy_regex

_NAME = r"[^\W\d][\w$]*"
_QUALIFIED = rf"{_NAME}(?:(?:\.|::|#|->){_NAME})*"
_KIND = "method|function|class|struct|variable|constant|field|macro|module"
# No English word has an underscore, a capital inside it, a dot before it or brackets after it.
_LOOKS_LIKE_CODE = lazy_regex(r"_|[a-z][A-Z]|\w\w(?:\.|::|#|->)\w\w")
_MARKED = lazy_regex(
    rf"`({_QUALIFIED})(?:\(\))?`|\b({_QUALIFIED})\(\)|\b(?!environment )({_NAME}) (?:{_KIND})\b"
    rf"|\b(?<!environment )(?:{_KIND}) ({_NAME})(?= (?:do|work|return)\b|\W*$)"
    rf"|^(?:[Ww]hat|[Hh]ow) (?:does|is) ({_NAME}) (?:do|return|work|implemented)\b"
    rf"|^[Ww]hen (?:is|are) ({_NAME}) (?:called|raised|thrown)\b"
)
_SET = "set|defined|assigned|declared|configured|initiali[sz]ed"
_USED = "used|called|referenced|invoked"
_WHERE = r"\bwhere(?:'s| is| are| does| do)"
_ASKS_WHERE_SET = lazy_regex(
    rf"{_WHERE} (.+?) (?:{_SET})\b|\b(?:what|who) (?:sets|defines|assigns) ([^,?]+)"
    r"|\bdefinition of ([^,?]+)",
    re.IGNORECASE,
)
_ASKS_FOR_USES = lazy_regex(
    rf"{_WHERE} (.+?) (?:{_USED})\b"
    r"|\b(?:what|who|which \w+|what \w+) (?:uses?|calls?|references?) ([^,?]+)"
    # Without an identifier, "What reads the settings?" asks for behaviour.
    r"|\b(?:what|who|which \w+|what \w+) (?:reads|imports|enforces|checks) (?:the )?(`?\w+_\w+`?)"
    r"|\b(?:uses|usages|callers|references) (?:of|to) ([^,?]+)",
    re.IGNORECASE,
)
_ASKS_WHEN_CALLED = lazy_regex(
    rf"^when (?:is|are|does) \S+ (?:get )?(?:{_USED}|run)\b", re.IGNORECASE
)
# "How" before an adjective or an adverb asks for an amount: how many, how long, how similar.
_ASKS_FOR_AMOUNT = lazy_regex(
    r"\bhow (?!(?:do|does|did|is|are|was|were|can|could|would|will|to|should|has|have)\b)"
    r"|\b(?:maximum|minimum|limit|cap|timeout|threshold|largest|longest)\b"
    r"|\b(?:is|are) the (?:size|number of)\b",
    re.IGNORECASE,
)
_ASKS_FOR_BEHAVIOUR = lazy_regex(
    r"\b(?:what (?:stops|prevents|keeps|happens)|is it decided|decides?)\b", re.IGNORECASE
)
# What a question may ask about an exception, and the keywords with which code does it.
_STATEMENTS = [
    (term_set("raised thrown throws"), term_set("raise throw")),
    (term_set("caught catches"), term_set("except catch")),
]
# These words frame a question about code, and say nothing of its subject.
FRAMING = term_set(
    f"{_KIND} {_USED} set defined assigned declared configured initialised initialized definition"
    " usages callers happens done decides works returns implemented show explain body value code"
    " many much long often big get"
)
# A question may say "limit" where the constant says `MAX`.
BOUNDS = term_set("limit cap maximum minimum max min default number threshold")
# The line that reads a setting, or catches an exception, seldom says so in these words.
READING = term_set("read checked environment thrown throws caught catches")


@dataclass(frozen=True, kw_only=True)
class CodeQuestion:
    text: str
    names: list[str]
    """The words that may be identifiers, without what qualifies them."""
    qualifiers: dict[str, str]
    """The class or module that a name is written after, as in `Pump.drain`."""
    terms: list[str]
    """The search terms of its subject."""
    other_terms: list[str]
    """Those that are no part of a name."""
    asks_where_set: bool
    asks_for_uses: bool
    asks_for_amount: bool
    asks_for_behaviour: bool
    asks_when_called: bool
    asks_where: bool
    compounds: dict[str, str]
    """The one word that a term may make with the small word after it, as "time out" does."""

    @property
    def asks_for_value(self) -> bool:
        """Whether a constant is the likeliest answer."""
        return self.asks_where_set or self.asks_for_amount or "default" in self.other_terms

    @property
    def keywords(self) -> set[str]:
        """The keywords of the statement that it asks for, as "caught" asks for an `except`."""
        said = set(self.other_terms)
        return {keyword for asked, written in _STATEMENTS if asked & said for keyword in written}

    @property
    def conditions(self) -> set[str]:
        """The terms that a name's lines must have, to be the ones that it asks about."""
        return set(self.other_terms) - READING

    def class_of(self, name: str) -> str | None:
        qualifier = self.qualifiers.get(name, "")
        return qualifier if qualifier[:1].isupper() else None

    def is_surely_code(self, name: str) -> bool:
        """Whether one of its names cannot be an ordinary word, as "PowerPoint" is."""
        is_marked = f"`{name}`" in self.text or f"{name} environment var" in self.text
        return "_" in name or is_marked or bool(self.class_of(name))

    @property
    def is_lookup(self) -> bool:
        """Whether it may be about one identifier, by name or by description."""
        return bool(self.names) or self.asks_where_set or self.asks_for_uses


def read_question(text: str) -> CodeQuestion:
    where_set = _ASKS_WHERE_SET.search(text)
    uses = _ASKS_FOR_USES.search(text)
    written = [word for word in re.findall(_QUALIFIED, text) if _LOOKS_LIKE_CODE.search(word)]
    written += ["".join(groups) for groups in _MARKED.findall(text)]
    written += re.findall(r"\b([A-Z]+) environment variable", text)
    for asked in filter(None, (where_set, uses)):
        # With no article, as in "Where is timeout set?", a plain word is a name too.
        subject = "".join(asked.groups("")).removesuffix(" get").strip(" .'\"“”")
        if re.fullmatch(_QUALIFIED, subject):
            written.append(subject)
    written = [word.rpartition(".")[0] if _is_file(word) else word for word in written]
    written = [word for word in written if word.lower() not in FUNCTION_WORDS]
    every = content_terms(text)
    in_names = term_set(" ".join(written))
    terms = [term for term in every if term in in_names or term not in FRAMING] or every
    paths = [re.split(r"\.|::|#|->", word) for word in written]
    return CodeQuestion(
        text=text,
        names=list(dict.fromkeys(path[-1] for path in paths)),
        qualifiers={path[-1]: path[-2] for path in paths if len(path) > 1},
        terms=terms,
        other_terms=[term for term in terms if term not in in_names],
        asks_where_set=bool(where_set),
        asks_for_uses=bool(uses),
        asks_for_amount=bool(_ASKS_FOR_AMOUNT.search(text)),
        asks_for_behaviour=bool(_ASKS_FOR_BEHAVIOUR.search(text)),
        asks_when_called=bool(_ASKS_WHEN_CALLED.search(text)),
        asks_where=text.lower().split()[:1] == ["where"],
        compounds=_compounds(text),
    )


def _is_file(word: str) -> bool:
    """Whether this is a source file's name. A suffix of one letter may as well be a field."""
    return bool(grammar_of(word)) and len(word.rpartition(".")[2]) > 1


def _compounds(text: str) -> dict[str, str]:
    words = re.findall(r"[a-z]+", text.lower())
    return {
        indexed(first): indexed(indexed(first) + second)
        for first, second in pairwise(words)
        if second in FUNCTION_WORDS
    }
