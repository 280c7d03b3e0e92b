"""The English that binding knows. A word that is not here narrows, so a gap errs on that side."""

from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.terms import term_set


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATORS = _words(
    """not no never none nor neither without except exclude excluding besides apart cannot non skip
    ignore ignoring omit hide minus"""
)
BE = _words("is are was were be been being am what's whats that's who's it's")
AUXILIARIES = _words("is are was were am do does did has have had can could will would")
DETERMINERS = _words("the a an my our your this that these those any all each every some which")
# These may stand inside a phrase, as in "not yet been pushed".
FILLERS = (
    BE | AUXILIARIES | _words("i we you it the a an my our yet still got get longer from include")
)
# These open a filter, so they are shown with it: "before March".
LINKS = _words(
    "before after since until between by from in on for with over under than to about this the last"
    " latest first top"
)
COMPARING = _words("more most other same")
GRAMMAR = (FUNCTION_WORDS | BE | _words("how's hows there's where's i'm i've i'd we've we're")) - (
    NEGATORS | COMPARING | _words("his her may")
)
# How people ask, whatever they ask about. Compared by their stems.
ORDINARY = term_set(
    """show list tell give get got gotten check see look find know print display view read count
    number total name title detail overview summary summarize summarise rundown breakdown snapshot
    report state status progress info information update nearly almost quite pretty figure stats
    statistics thing stuff item entry anything something everything anyone anybody one ones lot
    bunch few couple current currently now right moment present presently atm yet still already far
    along please pls kindly thanks thank quick quickly briefly question hey hi hello ok okay let
    let's want like wonder need curious remind kind sort really actually exactly roughly
    approximately even ever every whole entire overall altogether around go goes going went gone
    come came make made put take keep kept happen became become use usage situation sitting lying
    hold exist contain include inside within across per say said mean mine myself anywhere
    somewhere way deal story picture appear mention occur defined search help able possible sure
    seem stand set bring pull fetch browse content kick started long time date called doing
    whatever got cheers idea"""
)
# Ordinary words narrow when they stand before the subject or are participles, except for these.
NEVER_NARROW = _words(
    """current total entire whole overall few actual existing present used called named titled
    defined mentioned happened listed kicked contained wanted wondered please got"""
)
ORDINARY_PHRASES = (
    "set up, turn out, find out, look up, pull up, bring up, these days, catch me up, fill me in,"
    " up to speed, walk me through, run me through, take up, holding up, coming along, worry,"
    " worried about, concerned about, lowdown, recap, glance, peek, enumerate, describe, confirm,"
    " verify, inspect, how close, good shape, what shape, behaving, all good, all right, thank you,"
    " good morning, by the way, real quick, for now, sum up, point out, figure out"
)
NARROWING_PAIRS = frozenset(
    {"in progress", "on hold", "need doing", "needs doing", "need updates", "have updates"}
)
CLAUSE_OPENERS = AUXILIARIES | _words(
    "what what's whats which who when where how how's show list tell give check any anything"
)
# These ask for the newest rows, which only some operations give.
RECENT = _words("recent recently latest last lately newest new")
# States that do not look like adjectives.
_STATES = _words(
    """up down open done due late stuck sent idle busy free full left low high slow dirty clean
    healthy ready active offline online broken dead alive complete new old big small stale"""
)


def describes(word: str) -> bool:
    """Whether a word has the form of an adjective or a participle."""
    if word in _STATES or word.startswith(("un", "over")):
        return not is_plural(word)
    return len(word) > 4 and word.endswith(("ed", "ing", "able", "ous", "ful", "est"))


def is_plural(word: str) -> bool:
    return len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is", "'s"))
