"""Find a source's notice that something was renamed or removed, where a claim still uses it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from citevault.checker import exact_quotes, guards
from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.statements import Statement
from citevault.evidence.terms import term_set
from citevault.regexes import lazy_regex

_GONE = r"renamed|removed|dropped|deleted|replaced|superseded|retired|discontinued"
# Code, an option, an identifier, or words with capitals.
_NAME = (
    r"`[^`]+`|(?<![\w-])--\w[\w-]+|\b[a-z]\w*(?:_|[A-Z])\w+"
    r"|\b(?!(?:The|An?|It|This|That|These|They|We|Our|Support)\b)[A-Z]\w+(?: [A-Z]\w+)*"
)
_NOUN = r"(?:\(\))?(?: [a-z]+){0,2}?"
_NOTICES = [
    lazy_regex(pattern)
    for pattern in (
        rf"^(?:The )?(?P<name>{_NAME}){_NOUN} (?:is|are|was|were|has been|have been)(?: now)? "
        rf"(?P<change>{_GONE}|deprecated|no longer (?:supported|available|accepted))\b"
        r"(?! (?:from|when|after|if|every|each|on|at|once|automatically)\b)",
        rf"^(?:The )?(?P<name>{_NAME}){_NOUN} (?:is|are) (?P<change>now) (?:called |named |`\D)",
        rf"^(?:We (?:have )?)?(?P<change>(?i:{_GONE}|deprecated)):? (?:support for )?(?:the )?"
        rf"(?:deprecated )?(?P<name>{_NAME})",
    )
]
_LISTED = lazy_regex(rf"^(?:The )?(?P<name>{_NAME})")
_LABEL = lazy_regex(r"(?:removed|renamed|deprecated)\b[\w ]{0,12}:?", re.IGNORECASE)
# A claim with one of these words speaks of the change itself, or of the time before it.
_OF_CHANGE = lazy_regex(
    r"\b(?:renam|remov|dropp|delet|replac|supersed|retir|discontinu|deprecat|chang|introduc)"
    r"(?:ed|al|ion|ement)\b|\b(?:obsolete|formerly|previously|instead|gone|became|was|were|had"
    r"|(?<!is )(?<!be )used to|added|(?:is|are) now|no longer|any ?more|(?:old|former|new) name)\b"
    r"|(?:\bnot|n['’]t) (?:exist|work|available|supported|accepted|be used)\b|\b\d+\.\d+",
    re.IGNORECASE,
)
# These do so only before the name. After it, they say what the thing does: "prints the old plan".
_LEADS_TO_CHANGE = lazy_regex(
    r"\b(?:renam|remov|drop|delet|replac|supersed|retir|deprecat|chang|former|previous)"
    r"|\b(?:old(?:er)?|before|until)\b",
    re.IGNORECASE,
)
_RELEASE = lazy_regex(r"(?<![\d.])\d+(?:\.\d+)+")
_DATE = lazy_regex(r"\b\d{4}-\d\d-\d\d\b")


class Notice(NamedTuple):
    statement: Statement
    name: str
    noun: str
    """What the name only qualifies, as in "the FTP uploader". It may be empty."""
    still_works: bool
    """It is only deprecated."""

    @property
    def reason(self) -> str:
        change = "deprecated" if self.still_works else "renamed or removed"
        thing = f"the {self.name} {self.noun}" if self.noun else self.name
        return f"{self.statement.citation.reference} says that {thing} was {change}."

    def find_in(self, text: str) -> re.Match[str] | None:
        """Find where a text names the thing."""
        if not term_set(self.noun) <= term_set(text):
            return None
        return re.search(rf"(?<![\w-]){re.escape(self.name)}(?![\w-])", text)


def ignored_by(
    claim: str, headings: Sequence[str], statements: Sequence[Statement]
) -> list[Notice]:
    """The notices about things that the claim uses as if nothing had changed."""
    if _OF_CHANGE.search(claim):
        return []
    ignored = []
    for notice in filter(None, map(_notice_in, statements)):
        named = notice.find_in(claim)
        if not named or exact_quotes.repeated_by(claim, [notice.statement]):
            continue
        opening = claim[: named.start()]
        if _LEADS_TO_CHANGE.search(opening) or guards.negates(opening):
            continue
        is_about_earlier = _is_later(notice.statement.context, headings)
        if not is_about_earlier and not _is_back(notice, statements):
            ignored.append(notice)
    return ignored


def _is_back(notice: Notice, statements: Sequence[Statement]) -> bool:
    """Whether a later release of the same source has the thing again."""
    return any(
        each.evidence.source == notice.statement.evidence.source
        and notice.find_in(each.text)
        and _is_later(each.context, notice.statement.context)
        and not _notice_in(each)
        and not guards.negates(each.text.partition(notice.name)[0])
        for each in statements
    )


def _is_later(headings: Sequence[str], others: Sequence[str]) -> bool:
    """Whether both name a date or a release, and the first name the later one."""
    for pattern in (_DATE, _RELEASE):
        mine, theirs = pattern.search(" ".join(headings)), pattern.search(" ".join(others))
        if mine and theirs and mine[0] != theirs[0]:
            return _numbers_in(mine[0]) > _numbers_in(theirs[0])
    return False


def _numbers_in(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d{1,9}", text)]


def _notice_in(statement: Statement) -> Notice | None:
    for pattern in _NOTICES:
        if found := pattern.search(statement.text):
            return _notice(statement, found["name"], found["change"])
    if statement.kind == "item" and (found := _LISTED.search(statement.text)):
        for label in filter(_LABEL.fullmatch, statement.context[-1:]):
            return _notice(statement, found["name"], label)
    return None


def _notice(statement: Statement, name: str, change: str) -> Notice | None:
    # A plain word has a capital only because it opens the sentence.
    if name.isalpha() and name.istitle() and statement.text.startswith(name):
        return None
    return Notice(
        statement=statement,
        name=name.strip("`").removesuffix("()"),
        noun=_noun_after(name, statement.text),
        still_works=change.lower().startswith("deprecated"),
    )


def _noun_after(name: str, text: str) -> str:
    """The word after "the" and a name in capitals. Code names a thing by itself."""
    found = re.search(rf"\b[Tt]he {re.escape(name)} ([a-z]+)\b", text)
    if not found or not name[0].isupper() or found[1] in FUNCTION_WORDS:
        return ""
    return found[1]
