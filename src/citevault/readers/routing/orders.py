"""Recognise an order such as "restart it". `ask` carries none out, and says so."""

import re
from typing import Literal

from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.terms import term_set
from citevault.readers.routing.vocabulary import ASKING_VERBS, GENERIC

Order = Literal["plain", "possible"]
"""A possible order may as well be a title or a message, as "Kill switch location" is."""

# Any verb makes an order with "the", "my" or the like after it. These do with a bare name too.
_VERBS = re.compile(
    r"restart|reboot|kill|delete|erase|wipe|(?:un)?install|unbind|unpair|unsubscribe|(?:re)?deploy"
    r"|(?:re)?send|stop|start|remove|purge|prune|approve|reject|publish|cancel|retry|pause|resume"
    r"|create|add|rename|enable|disable|notify|wake|revoke|rescan|refresh|shutdown|rm"
)
# These are nouns as often, as in "download progress".
_VERBS_OR_NOUNS = re.compile(
    r"download|upload|queue|push|pull|commit|merge|revert|reset|update|upgrade|close|mark|move"
    r"|set|run|play|email|clear|drop|mute|turn|switch|shut|free|clean|roll|back"
)
_CLAUSE = re.compile(
    r"(?i)(?P<request>(?:(?:please|pls|kindly|just|now|go ahead and|let'?s|force|git|sudo"
    r"|(?:can|could|would|will) you(?! \w+ an? )|i(?:'d| would)? (?:want|need|like) you to) )*)"
    r"(?P<verb>[a-z]+)(?P<particle> (?:on|off|up|down|back))? (?P<rest>.+)"
)
_OBJECT = re.compile(r"(?i)(?:the|my|our|all|every\w*|this|these|those|it|them|an?|both)\b")
_NAME_OR_NUMBER = re.compile(r"[A-Z\ue000]|(?:\w+ )?#?\d+(?: (?:to|as)\b|\W*$)")
_HEADING = re.compile(r"policy|procedure|process|steps|guide|rules|schedule|instructions")
_INFLECTED = re.compile(r"\w{2,}(?:ing|[^e]ed|ly|[^s]s|day|est)")


def order_in(clause: str, *, comes_first: bool, question_mark: bool) -> Order | None:
    """Tell whether a clause is plainly an order, may be one, or is none.

    An unlisted verb counts only in the clause that `comes_first`. After a question, it mostly says
    how to answer.
    """
    parts = _CLAUSE.fullmatch(clause)
    if not parts or re.fullmatch(ASKING_VERBS, parts["verb"].lower()):
        return None
    order = _by_grammar(parts, comes_first=comes_first and not question_mark)
    only_wonders = question_mark and not parts["request"]
    return "possible" if order and only_wonders else order


def opens_with_noun(clause: str) -> bool:
    """Whether the first word of a possible order is as often a noun."""
    verb, _, rest = clause.lower().partition(" ")
    return bool(_VERBS_OR_NOUNS.fullmatch(verb)) and not _OBJECT.match(rest)


def _by_grammar(parts: re.Match[str], *, comes_first: bool) -> Order | None:
    verb = parts["verb"].lower()
    rest = parts["rest"]
    following = rest.split()[0].lower()
    has_object = _OBJECT.match(rest)
    if _HEADING.fullmatch(following):
        return None
    if following in FUNCTION_WORDS and not has_object and following != "to":
        return None
    if not _VERBS.fullmatch(verb) and not _VERBS_OR_NOUNS.fullmatch(verb):
        may_be_verb = verb not in FUNCTION_WORDS and not _INFLECTED.fullmatch(verb)
        is_placed = parts["request"] or (comes_first and not term_set(verb) <= GENERIC)
        return "plain" if may_be_verb and is_placed and has_object else None
    if has_object or parts["request"] or parts["particle"] or _NAME_OR_NUMBER.match(rest):
        return "plain"
    if _VERBS.fullmatch(verb):
        return "possible" if " " in rest or term_set(rest) <= GENERIC else "plain"
    return None if term_set(following) <= GENERIC else "possible"
