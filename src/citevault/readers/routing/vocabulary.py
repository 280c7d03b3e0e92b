"""Words that name no subject. They break ties, and show that a question is about the present."""

from citevault.evidence.terms import term_set
from citevault.regexes import lazy_regex

# Words for the present state of something, which documents seldom know.
STATES = term_set(
    """up down running failed failing fail pending waiting stuck left free full busy idle alive
    healthy unhealthy stopped exited crashed finished done complete overdue due open outstanding
    active enabled disabled online offline status progress remaining available usage broken
    skipped slow low high dirty clean reachable responding answering ready unsent gone"""
)
# Words that could be in a question about anything.
GENERIC = STATES | term_set(
    """show list tell give get got check see look find know print display view read count number
    total name names detail overview summary summarize summarise report state info information
    thing things stuff item items entry anything something everything nothing else one ones two
    three four five ten few couple lot bunch first last latest newest recent recently lately new
    current currently now right moment today tonight yesterday morning night week month day hour
    minute ago since earlier yet still already far along long time date size big amount percent
    please pls thanks thank quick quickly question hey hi hello ok okay let want like wonder
    curious kind sort really actually exactly even ever every whole around back out off away
    go goes going went come came make made put take taking keep happen happened became become
    use used using work worked working try kick start started set sitting lying got turn
    change changed add added named titled data health say mean good bad fine well way wrong
    problem issue error trouble don doesn didn isn aren hasn haven wasn won ll ve re m d
    whats hows im ive mine myself per across within near close enough top under hold
    appear mention occurrence defined search line lines"""
)
_LATEST = r"(?:last|latest|newest|recent|previous)"
NOT_COMMITTED = lazy_regex(
    rf"(?:\bnot|n't) (?:\w+ ){{0,2}}commit\w*|\bsince (?:\w+ ){{0,2}}{_LATEST} commit\b"
)
TO_DO = lazy_regex(r"(?:(?<=have )|(?<=left ))to do\b|\bto do(?= list)")
# The stemmer would confuse these with "container" and "call".
HOMONYMS = frozenset({"contain", "contains", "contained", "containing", "called"})
PERSONAL = lazy_regex(
    r"(?i)\b(?:my|mine|(?<!can )i|i'?ve|i'?m|(?:for|on|to|needs?) me|we (?:have|got)|are we)\b"
)
PRESENT = lazy_regex(
    r"(?i)\b(?:now|current(?:ly)?|at the moment|atm|today|tonight|yesterday|yet|still|latest"
    r"|newest|recent(?:ly)?|lately|last|so far|this (?:morning|week)|any(?:thing)?|how far)\b"
)
LOOKS_UP = lazy_regex(r"(?i)^(?:\w+ you |please )*(?:show|list|check|count|print|grep|open)\b")
# Each of these shows a question about how things stand.
SIGNS = (PERSONAL, PRESENT, LOOKS_UP)
# A number, a path or a name out of code.
VALUE = lazy_regex(r"(?<!\S)\S*(?:/|\d|[^\W_][_.][^\W_])\S*")
_FILE = r"(?:\S\.[a-z]{2,4}|(?-i:README|Makefile|Dockerfile|LICENSE))\b"
_LINE = r"(?:\blines? \d|\.\w+:\d)"
_CODE = r"(?:[^\W_]_[^\W_]+\b(?![\w./]*[./]\w)|\w\(\)|`|(?-i:\b[a-z]+[A-Z]))"
_PAST = (
    r"\b(?:who (?:last |has )?(?:\w+ed|wrote)|(?:when|why) (?:was|were|did)|which commit"
    r"|history of)\b"
)
_HASH = r"(?-i:\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,40}\b|\bHEAD[~^]\d*)"
_WHOSE = r"(?:(?:the|my|our|most|commit|\S+'s) ){0,3}"
_RELEASE = rf"(?:(?:v|release |tag \S*|\d+\.\d+\.)\d[\w.-]*|(?:\d[\d.]*|{_LATEST}) (?:release|tag))"
# A file's name, a name out of code, a hash or a question about changes counts as such a word.
HINTS = {
    "filename": lazy_regex(rf"(?i)\b(?:show|open|read|print|cat|lines?|in|of)\b.{{0,280}}{_FILE}"),
    "codeword": lazy_regex(rf"(?i)^(?!.*{_PAST}).*(?:[^\W_]_[^\W_]|\w\(\))"),
    "commithash": lazy_regex(_HASH),
    "commitcontents": lazy_regex(
        rf"(?i)\b(?:did|does) {_WHOSE}(?:{_LATEST} commit|{_HASH}) (?:\w+ly )?"
        r"(?:change|touch|modify|add|remove|delete|do)\b"
        r"|\b(?:files|lines|changes|what(?:'s| is| was)?)(?: were| got)?(?: \w+ed)?"
        rf" (?:in|by) {_WHOSE}(?:{_LATEST} commit\b|{_HASH})"
    ),
    "commitrange": lazy_regex(
        r"(?i)\b(?:which|what|list|show)(?: me| all| the)* commits\b.{0,40}\b(?:ahead|behind)\b"
        rf"|\b(?:since|between|from|compare) (?:\w+ )?(?:{_RELEASE}|{_HASH})(?![\w/])"
        r"|\b(?:changed|commits) (?:since|between) \d+\.\d"
        rf"|^(?:what|which|list|show)\b.{{0,30}}\bin(?:to)? (?:\w+ )?{_RELEASE}\W*$"
    ),
    "linehistory": lazy_regex(rf"(?i)^(?=.*{_LINE})(?=.*{_FILE}).*\b(?:who|when|why|commit)\b"),
    "codehistory": lazy_regex(rf"(?i)^(?!.*{_LINE})(?=.*{_CODE}).*{_PAST}"),
    "filehistory": lazy_regex(rf"(?i)^(?!.*(?:{_LINE}|{_CODE}))(?=.*{_FILE}).*{_PAST}"),
    "changelog": lazy_regex(
        r"(?i)^what(?:'s| has)? changed\b(?! in)|\w's changes\W*$"
        r"|\b(?:did|what has) \S+(?-i: [A-Z]\S+)? (?:commit|push|change|touch)(?:t?e?d)?\b"
        r"|\bchanges (?:to|in|under) \S*[/.]\w*(?:\W*$|\s)(?<!\w\.)"
        r"|\b(?:(?:list|show)(?: me| all| the)* commits|(?:first|oldest|earliest) commits?)\b"
        rf"|\b(?:changed|edited|modified|touched|history of|commits to) \S{{0,200}}{_FILE}"
    ),
}
# These say what the rows must be, so only an operation with such an example can answer.
DECISIVE_HINTS = term_set("commitcontents commitrange")
# Imperatives that ask for information, and for no effect.
ASKING_VERBS = (
    r"show|list|tell|give|check|count|find|search|grep|look|print|read|open|display|get|see|name"
    r"|explain|describe|define|summari[sz]e|outline|compare|contrast|identify|state|quote|cite"
    r"|calculate|compute|estimate|rank|discuss|analy[sz]e|review|enumerate|recall|remind|help"
    r"|walk|provide|answer|consider|suggest|recommend|confirm|verify|report|detail|clarify"
    r"|assume|thank|inspect|view"
)
