"""Find a source's notice that something was renamed or removed, where a claim still uses it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from citevault.checker import guards
from citevault.evidence.statements import Statement

_GONE = r"renamed|removed|dropped|deleted|replaced|superseded|retired|discontinued"
# Code, an option, an identifier, or words with capitals.
_NAME = (
    r"`[^`]+`|(?<![\w-])--\w[\w-]+|\b[a-z]\w*(?:_|[A-Z])\w+"
    r"|\b(?!(?:The|An?|It|This|That|These|They|We|Our|Support)\b)[A-Z]\w+(?: [A-Z]\w+)*"
)
_NOUN = r"(?:\(\))?(?: [a-z]+){0,2}?"
_NOTICES = [
    re.compile(pattern)
    for pattern in (
        rf"^(?:The )?(?P<name>{_NAME}){_NOUN} (?:is|are|was|were|has been|have been)(?: now)? "
        rf"(?P<change>{_GONE}|deprecated|no longer (?:supported|available|accepted))\b"
        r"(?! (?:from|when|after|if|every|each|on|at|once|automatically)\b)",
        rf"^(?:The )?(?P<name>{_NAME}){_NOUN} (?:is|are) (?P<change>now) (?:called |named |`\D)",
        rf"^(?:We (?:have )?)?(?P<change>(?i:{_GONE}|deprecated)):? (?:support for )?(?:the )?"
        rf"(?:deprecated )?(?P<name>{_NAME})",
    )
]
_LISTED = re.compile(rf"^(?:The )?(?P<name>{_NAME})")
_LABEL = re.compile(r"(?:removed|renamed|deprecated)\b[\w ]{0,12}:?", re.IGNORECASE)
# A claim with one of these words speaks of the change itself, or of the time before it.
_OF_CHANGE = re.compile(
    r"\b(?:renam|remov|drop|delet|replac|supersed|retir|discontinu|deprecat|obsolet|chang|former"
    r"|previous|introduc)|\b(?:now|instead|old(?:er)?|new|gone|became|was|were|had|used to|added"
    r"|before|until)\b|\b\d+\.\d+",
    re.IGNORECASE,
)


class Notice(NamedTuple):
    statement: Statement
    name: str
    still_works: bool
    """It is only deprecated."""

    @property
    def reason(self) -> str:
        change = "deprecated" if self.still_works else "renamed or removed"
        return f"{self.statement.citation.reference} says that {self.name} was {change}."


def ignored_by(claim: str, statements: Sequence[Statement]) -> list[Notice]:
    """The notices about things that the claim uses as if nothing had changed."""
    if _OF_CHANGE.search(claim) or guards.negates(claim):
        return []
    return [
        notice
        for notice in filter(None, map(_notice_in, statements))
        if re.search(rf"(?<![\w-]){re.escape(notice.name)}(?![\w-])", claim)
    ]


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
        still_works=change.lower().startswith("deprecated"),
    )
