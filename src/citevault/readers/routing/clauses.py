"""Cut a question into clauses, and tell what is asked from what is only quoted or supposed."""

import re
from dataclasses import dataclass
from typing import Literal

from citevault.readers.routing import commands
from citevault.readers.routing.vocabulary import FILE_NAME

Mood = Literal["asks", "adds", "tells", "knowledge", "effect", "negated"]
"""What a clause does.

asks: puts a question, as "are the containers up" does
adds: names a bare subject, as "and the disks" does
tells: gives background, as "things feel slow" does
knowledge: asks about rules, reasons or what might be, which only documents answer
effect: gives a command, as "restart it" does
negated: says what not to do
"""
# The placeholder of a quotation: its number, between two private-use characters.
QUOTED = re.compile("\ue000(\\d+)\ue001")

_QUOTE = re.compile(
    r'```.*?(?:```|\Z)|^[ \t]*>[^\n]*|`([^`\n]+)`|"([^"]+)"|“([^“”]+)”'
    r"|(?<!\w)['‘]((?:[^'‘’\n]|(?<=\w)['’](?=\w))+)['’](?!\w)",
    re.DOTALL | re.MULTILINE,
)
# What follows "the ticket says:" is supplied, up to a question of the user's own at the end.
_SUPPLIED = re.compile(
    r"(?is)\b(?:says?|said|wrote|writes|reads|(?:following|this|got an?|here is an?)(?: \w+){0,2})"
    r":\s(.+?)(?=(?<=[.!\n])\s*[^.!?\n]+\?\s*\Z|\Z)"
)
_SENTENCE_END = re.compile(r"(?<=[?!？])\s+|(?<=\.)\s+|\n+")
_JOINT = re.compile(r"(?i)(,? +(?:and|but|plus|then|also|as well as|[&+])(?= ) +|[,;:] +| [-–—] )")
_LEAD_IN = re.compile(
    r"(?i)\W*?(?:(?:and|but|so|also|plus|then|now|just|ok|okay|hey|hi|hello|oh|finally|first|second"
    r"|third|lastly|btw|quickly|\d[.)]|[-*•])(?:[\s,]+|$))*"
)
_WH = r"wh(?:at|ich|o|ose|en|ere|y)(?:'?s)?|how(?:'?s)?"
_AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|can|could|will|would|should|am)(?:n'?t)?"
_ASKS = re.compile(
    rf"(?i)(?:{_WH}|{_AUXILIARY}|whether|any|anything|please|show|list|tell|give|check|count|find"
    r"|search|grep|look|print|read|open|display|get|explain|describe|summari[sz]e|remind|let me"
    r"|i(?:'d| would)? (?:want|need|like) to (?:know|see)|i wonder)\b(?!-)"
)
_OWN_QUESTION = re.compile(
    rf"(?i)(?:{_WH}|{_AUXILIARY} (?:the|my|our|there|any|all|we|i)|show|list|tell me)\b"
)
_REFERS = re.compile(
    r"(?i)\b(?:it|its|they|them|their|he|she|his|her|him|that|those|these|ones?)\b"
)
_NEGATED = re.compile(
    r"(?i)(?:please |i |you )?(?:do not|don'?t|never(?: mind)?|no need|not|without|skip|ignore)\b"
    r"(?! (?:i|we|you|forget|know|remember|recall|by|from|those|the ones)\b)"
)
_QUALIFIES = re.compile(
    rf"(?i)(?:not|except|excluding|other than|only|by|from|since)\b|\S*(?:{FILE_NAME})\W*$"
)
_SUPPOSED = re.compile(
    r"(?i)^\W*(?:if|when(?:ever)? (?:a|an|the|i|we|you|someone)|say|assume|assuming)\b"
    r"(?! you (?:can|could|don)| possible| so\b)"
    r"|\b(?:what if|suppos(?:e|ing)|imagine|hypothetical\w*|pretend|(?:what|that|it|anything) would"
    r"|happens? (?:if|when|to)|in case)\b"
)
_KNOWLEDGE = re.compile(
    r"(?i)\bhow (?:(?:do|can|could|would|should|might) (?:i|we|you|one|someone|an?)|to|often)\b"
    r"|\bhow (?:does|do|is|are) .{1,80}\b(?:work|get \w+ed|\w{3,}"
    r"(?<!configur)(?<!load)(?<!wir)ed)\b"
    r"|\b(?:does|must|can) an? "
    r"|(?<!me )(?<!know )(?<!see )(?<!check )(?<=. )(?:when|if) (?:the|an?) "
    r"|^why\b(?! (?:did|has|have|was|were|is|are)(?:n'?t)? (?:my|this)\b)"
    r"|\b(?:should(?! i (?:know|worry))|must|ought|supposed to|meant to|allowed|permitted|okay to"
    r"|(?:safe|possible|ok|necessary|way) to|polic(?:y|ies)|procedures?|rules?|guidelines?"
    r"|conventions?|protocol|process (?:for|of|to)|steps|instructions|practices?|according to"
    r"|recommend\w*|responsible|in charge|decid\w+|decision|agreed?|purpose|difference|meaning"
    r"|stand for|handbook|manual|runbook|guide|documentation|documented"
    r"|(?:the|our|my) (?:docs|notes|minutes|wiki)"
    r"|normally|usually|typically|explain|define|is an? \w+(?: \w+)?\W*$"
    r"|(?:say|says|said) about|(?:does|do) .{1,60} mean|(?:may|can) (?:i|we|one|an?|members?)"
    r" (?!see|get|have|use|call|ask|run|query|read|watch))\b"
)
_STATES = re.compile(
    r"(?i)^(?:i|we|it|they|you|someone|things|before|after|since|because|sorry)\b"
    r"|^(?:(?!\b(?:that|which|what|who)\b).){1,80}?\b(?:is|are|was|were|has|have|feels?|seems?|says?)\b"
)
_REPORTED = re.compile(r"(?i)\b(?:says?|said|told|tells|asked|wants|wrote|suggest\w*|whether)\b")


@dataclass(frozen=True)
class Clause:
    text: str
    """With a placeholder for each quotation."""
    quotes: list[str]
    mood: Mood
    stands_alone: bool
    """Whether it is a question of its own, which can be searched for alone."""

    @property
    def refers(self) -> bool:
        """Whether it leans on another clause for its subject."""
        return bool(_REFERS.search(self.text))

    @property
    def qualifies(self) -> bool:
        """Whether it only narrows or widens another, as "except those by bob" does."""
        return self.mood == "adds" and bool(_QUALIFIES.match(self.text[:300]))

    @property
    def as_typed(self) -> str:
        """The text with its quotations put back."""
        return QUOTED.sub(lambda found: f'"{self.quotes[int(found[1])]}"', self.text)


def clauses(question: str) -> list[Clause]:
    """Cut a question into clauses. Quoted text is set aside first, so that it is never obeyed."""
    quotes: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        quotes.append(" ".join(QUOTED.sub("", found[found.lastindex or 0]).split()))
        placeholder = f"\ue000{len(quotes) - 1}\ue001"
        if found.re is not _SUPPLIED:
            return placeholder
        opening = found[0][: found.start(1) - found.start()]
        return f"{opening}{placeholder}. "

    text = _QUOTE.sub(set_aside, question.replace("\ue000", ""))
    text = _SUPPLIED.sub(set_aside, text).replace("’", "'")
    return [
        clause for sentence in _SENTENCE_END.split(text) for clause in _clauses_of(sentence, quotes)
    ]


def _clauses_of(sentence: str, quotes: list[str]) -> list[Clause]:
    pieces = _JOINT.split(" ".join(sentence.split()))
    supposed = bool(_SUPPOSED.search(sentence))
    question_mark = sentence.rstrip().endswith("?")
    found: list[Clause] = []
    for joint, piece in zip(["and", *pieces[1::2]], pieces[::2], strict=True):
        lead_in = _LEAD_IN.match(piece)
        text = piece[lead_in.end() :] if lead_in else piece
        if not text.strip(".?! "):
            continue
        mood = "knowledge" if supposed else _mood(text, found, question_mark)
        # After a bare comma, "which" and "who" mostly open a relative clause.
        relative = joint == ", " and re.match(r"(?i)wh(?:ich|o|ere|en)\b", text)
        own = _OWN_QUESTION.match(text) and not _REFERS.search(text)
        stands_alone = bool(own) and not relative and not supposed
        found.append(Clause(text=text, quotes=quotes, mood=mood, stands_alone=stands_alone))
    return found


def _mood(text: str, before: list[Clause], question_mark: bool) -> Mood:
    last = before[-1].mood if before else None
    if _NEGATED.match(text):
        return "negated"
    if command := commands.command_in(text, question_mark=question_mark):
        if last == "negated" and not text.lower().startswith("please"):
            return "negated"
        framed = last == "knowledge" or any(_REPORTED.search(c.text) for c in before)
        return "effect" if command == "plain" and not framed else "knowledge"
    if _KNOWLEDGE.search(text):
        return "knowledge"
    if _ASKS.match(text):
        return "asks"
    if last == "knowledge":
        return "knowledge"
    return "tells" if _STATES.search(text) else "adds"
