"""Recognise an order such as "restart it". `ask` carries none out, and says so."""

import re
from typing import Literal

from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.terms import term_set
from citevault.readers.routing.vocabulary import ASKING_VERBS, GENERIC
from citevault.regexes import lazy_regex

Order = Literal["plain", "possible"]
"""A possible order may as well be a title or a message, as "Kill switch location" is."""

# Any verb makes an order with "the", "my" or the like after it. These do with a bare name too.
_VERBS = lazy_regex(
    r"restart|reboot|kill|delete|erase|wipe|(?:un)?install|unbind|unpair|unsubscribe|(?:re)?deploy"
    r"|(?:re)?send|stop|start|remove|purge|prune|approve|reject|publish|cancel|retry|pause|resume"
    r"|create|add|rename|enable|disable|notify|wake|revoke|rescan|refresh|shutdown|rm"
)
# These are nouns as often, as in "download progress".
_VERBS_OR_NOUNS = lazy_regex(
    r"download|upload|queue|push|pull|commit|merge|revert|reset|update|upgrade|close|mark|move"
    r"|set|run|play|email|clear|drop|mute|turn|switch|shut|free|clean|roll|back"
)
# These give an order with a particle, wherever it stands: "take down web", "take it down".
_PHRASAL_VERBS = lazy_regex(r"take|put|throw|bring|tear")
_PARTICLE = r"(?:on|off|up|down|back|away|out)"
# Phrasal verbs that do not mean what their first word does.
_ASKING_PHRASE = lazy_regex(
    r"(?i)(?:(?:pull|sum) up|(?:point|figure|work) out|(?:take|have) a look|bring up my)\b"
)
_ORDERING_PHRASE = lazy_regex(r"(?i)(?:get rid|give (?:up|away)|check out)\b")
_CLAUSE = lazy_regex(
    r"(?i)(?P<request>(?:(?:please|pls|kindly|just|now|go ahead and|let'?s|force|git|sudo"
    r"|(?:can|could|would|will) you(?! \w+ an? )|i(?:'d| would)? (?:want|need|like) you to) )*)"
    rf"(?P<verb>[a-z]+)(?P<particle> {_PARTICLE})? (?P<rest>.+)"
)
_OBJECT = lazy_regex(r"(?i)(?:the|my|our|all|every\w*|this|these|those|it|them|an?|both)\b")
_NAME_OR_NUMBER = lazy_regex(r"[A-Z\ue000]|(?:\w+ )?#?\d+(?: (?:to|as)\b|\W*$)")
_HEADING = lazy_regex(r"policy|procedure|process|steps|guide|rules|schedule|instructions")
_INFLECTED = lazy_regex(r"\w{2,}(?:ing|[^e]ed|ly|[^s]s|day|est)")


def order_in(clause: str, *, comes_first: bool, question_mark: bool) -> Order | None:
    """Tell whether a clause is plainly an order, may be one, or is none.

    An unlisted verb counts only in the clause that `comes_first`. After a question, it mostly says
    how to answer.
    """
    parts = _CLAUSE.fullmatch(clause)
    if not parts or _ASKING_PHRASE.match(clause, parts.start("verb")):
        return None
    order: Order | None
    if _ORDERING_PHRASE.match(clause, parts.start("verb")) and not _opens_question(parts["rest"]):
        order = "plain"
    elif re.fullmatch(ASKING_VERBS, parts["verb"].lower()):
        return None
    else:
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
    has_particle = parts["particle"] or (has_object and re.search(rf" {_PARTICLE}\W*$", rest))
    if has_particle and _PHRASAL_VERBS.fullmatch(verb):
        return "plain"
    if not _VERBS.fullmatch(verb) and not _VERBS_OR_NOUNS.fullmatch(verb):
        return _with_unlisted_verb(parts, comes_first=comes_first)
    if has_object or parts["request"] or parts["particle"] or _NAME_OR_NUMBER.match(rest):
        return "plain"
    if _VERBS.fullmatch(verb):
        return "possible" if " " in rest or term_set(rest) <= GENERIC else "plain"
    return None if term_set(following) <= GENERIC else "possible"


def _with_unlisted_verb(parts: re.Match[str], *, comes_first: bool) -> Order | None:
    verb = parts["verb"].lower()
    request = parts["request"].lower()
    if verb in FUNCTION_WORDS or _INFLECTED.fullmatch(verb):
        return None
    if _OBJECT.match(parts["rest"]):
        is_placed = request or (comes_first and not term_set(verb) <= GENERIC)
        return "plain" if is_placed else None
    # The real verb may come next: "can you maybe list them", "would you mind listing them".
    if re.match(rf"(?i)(?:{ASKING_VERBS})(?:ing)?\b", parts["rest"]):
        return None
    if re.search(r"please|pls|kindly|you to", request):
        return "plain"
    # "You" may be anyone, as in "Can you bring dogs?".
    return "possible" if "you" in request else None


def _opens_question(words: str) -> bool:
    return bool(re.match(r"(?i)(?:wh(?:at|ich|o|ere|en|y|ether)|how|if)\b", words))
