"""Cut a question into clauses, and tell what is asked from what is only quoted or supposed."""

import re
from dataclasses import dataclass

from citevault.readers.routing.orders import Order, order_in
from citevault.readers.routing.vocabulary import ASKING_VERBS
from citevault.regexes import lazy_regex

# The placeholder of a quotation: its number, between two private-use characters.
QUOTED = lazy_regex("\ue000(\\d+)\ue001")

_QUOTE = lazy_regex(
    r'```.*?(?:```|\Z)|^[ \t]*>[^\n]*|`([^`\n]+)`|"([^"]+)"|“([^“”]+)”'
    r"|(?<!\w)['‘]((?:[^'‘’\n]|(?<=\w)['’](?=\w))+)['’](?!\w)",
    re.DOTALL | re.MULTILINE,
)
# What follows "the ticket says:" is supplied, up to a question of the user's own at the end.
_SUPPLIED = lazy_regex(
    r"(?is)\b(?:says?|said|wrote|writes|reads|(?:following|this|got an?|here is an?)(?: \w+){0,2})"
    r":\s(.+?)(?=(?<=[.!\n])\s*[^.!?\n]+\?\s*\Z|\Z)"
)
_SENTENCE_END = lazy_regex(r"(?<=[?!？])\s+|(?<=\.)\s+|\n+")
_JOINT = lazy_regex(r"(?i)(,? +(?:and|but|plus|then|also|as well as|[&+])(?= ) +|[,;:] +| [-–—] )")
_LEAD_IN = lazy_regex(
    r"(?i)\W*?(?:(?:and|but|so|also|plus|then|now|just|ok|okay|hey|hi|hello|oh|finally|first|second"
    r"|third|lastly|btw|quickly|\d[.)]|[-*•])(?:[\s,]+|$))*"
)
_WH = r"wh(?:at|ich|o|ose|en|ere|y)(?:'?s)?|how(?:'?s)?"
_AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|can|could|will|would|should|am)(?:n'?t)?"
_ASKS = lazy_regex(
    rf"(?i)(?:{_WH}|{_AUXILIARY}|{ASKING_VERBS}|whether|any|anything|please|let me"
    r"|i(?:'d| would)? (?:want|need|like) to (?:know|see)|i wonder)\b(?!-)"
)
_OWN_QUESTION = lazy_regex(
    rf"(?i)(?:{_WH}|{_AUXILIARY} (?:the|my|our|there|any|all|we|i)|show|list|tell me)\b"
)
_REFERS = lazy_regex(
    r"(?i)\b(?:it|its|they|them|their|he|she|his|her|him|that|those|these|ones?)\b"
)
_NEGATED = lazy_regex(
    r"(?i)(?:please |i |you )?(?:do not|don'?t|never(?: mind)?|no need|not|without|skip|ignore)\b"
    r"(?! (?:i|we|you|forget|know|remember|recall|by|from|those|the ones)\b)"
)
_SUPPOSED = lazy_regex(
    r"(?i)^\W*(?:if|when(?:ever)? (?:an?|the|i|we|you|someone)|say|assum\w+|suppos\w+|imagine)\b"
    r"(?! you (?:can|could|don)| possible| so\b)|\b(?:what (?:if|would|happens)|in case)\b"
)
# The grammar of a question on how things are done or should be, and not on how they stand.
_GENERAL = lazy_regex(
    r"(?i)\bhow (?:(?:do|can|could|would|should) (?:i|we|you|one|an?)|to|often)\b"
    r"|\b(?:must|ought|should(?! i (?:know|worry|work)))\b"
    r"|\b(?:does|can|may) an? |\bcan you (?!give|show|get|run)\w+ an? |\bis an? \w+(?: \w+)?\W*$"
    r"|(?<!me )(?<!know )(?<!see )(?<!check )(?<=. )(?:when|if) (?:the|an?|i) "
    r"|\b(?:according to|says? about|remember|who (?:may|can)|ha(?:ve|s) to be)\b"
)
_REPORTED = lazy_regex(r"(?i)\b(?:says?|said|told|tells|asked|wants|wrote|suggest\w*|whether)\b")


@dataclass(frozen=True, kw_only=True)
class Clause:
    text: str
    """With a placeholder for each quotation."""
    quotes: list[str]
    joint: str
    """What joins it to the clause before, such as " and ". Empty if it opens a sentence."""
    asks: bool
    """Whether it opens as a question does. "And the disks" and "things feel slow" do not."""
    stands_alone: bool
    """Whether it is a question of its own, which can be searched for alone."""
    is_general: bool
    """Whether it is about rules or what might be, which only documents answer."""
    is_negated: bool
    """Whether it says what not to do."""
    order: Order | None

    @property
    def refers(self) -> bool:
        """Whether it leans on another clause for its subject."""
        return bool(_REFERS.search(self.text))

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
    found: list[Clause] = []
    for sentence in _SENTENCE_END.split(text):
        found += _clauses_of(sentence, quotes, is_first=not any(each.asks for each in found))
    return found


def _clauses_of(sentence: str, quotes: list[str], *, is_first: bool) -> list[Clause]:
    pieces = _JOINT.split(" ".join(sentence.split()))
    supposed = bool(_SUPPOSED.search(sentence))
    question_mark = sentence.rstrip().endswith("?")
    found: list[Clause] = []
    for joint, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        lead_in = _LEAD_IN.match(piece)
        text = piece[lead_in.end() :] if lead_in else piece
        if not text.strip(".?! "):
            continue
        asks = bool(_ASKS.match(text))
        # "Don't check the disks and the load" and "how do I stop it and restart it" carry on.
        carried = found[-1] if found and not asks else None
        is_negated = bool(_NEGATED.match(text) or (carried and carried.is_negated))
        is_general = bool(supposed or _GENERAL.search(text) or (carried and carried.is_general))
        order = order_in(text, comes_first=is_first and not found, question_mark=question_mark)
        is_framed = any(each.is_general or _REPORTED.search(each.text) for each in found)
        # After a bare comma, "which" and "who" mostly open a relative clause.
        relative = joint == ", " and re.match(r"(?i)wh(?:ich|o|ere|en)\b", text)
        own = _OWN_QUESTION.match(text) and not _REFERS.search(text)
        clause = Clause(
            text=text,
            quotes=quotes,
            joint=joint,
            asks=asks,
            stands_alone=bool(own) and not relative and not supposed,
            is_general=is_general or bool(order and is_framed),
            is_negated=is_negated,
            order=None if supposed or is_negated or is_framed else order,
        )
        found.append(clause)
    return found
