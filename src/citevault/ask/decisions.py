"""Answer "What have we decided?" with the decisions on record, which need not use that word."""

from citevault.ask.runs import Run
from citevault.evidence.passage import Evidence
from citevault.evidence.statements import Statement, statements_of
from citevault.readers.documents import Documents
from citevault.regexes import lazy_regex

ASKS_FOR_DECISIONS = lazy_regex(
    r"(?i)\W*(?:(?:tell|show|remind) me (?:of )?)?(?:"
    # "What have we decided?"
    r"what(?:['’]s)?(?: (?:else|all|have|has|had|did|was|is|we|we['’]ve|I|you|the team|already"
    r"|been))* (?:decided?|agreed?|settled?)(?: (?:up)?on)??"
    # "Which design decisions did we make?"
    r"|(?:what|which) (?:\w+ )??decisions(?: (?:have|has|did|were|are|do|we|I|you|been|made?|make"
    r"|taken?|there|recorded|remember))+"
    # "List our decisions"
    r"|(?:(?:list|show|recall|summari[sz]e|what|are|were|me|all|our|my|the|past|key|recent) )*"
    r"decisions(?: (?:that|we|I|have|made|taken))*"
    r")(?: so far| until now| to date)?"
    r"(?: (?:about|on|for|in|regarding) (?P<topic>.+?))?(?: so far)?\W*"
)
TAGS = frozenset({"decision", "decisions", "adr"})
_DECIDED = lazy_regex(
    r"(?i)^\W*(?:decision|agreed|resolved)\W*:|\b(?:the|our) decision (?:is|was) (?:to|that)"
    r"|\b(?:decided|(?:agreed|resolved|voted) (?:to|that|on)|settled on|opted (?:for|to))\b"
    r"|\b(?:we|I|team) (?:have |has )?(?:chosen?|picked|adopted|went with|ruled out)\b"
)
# In a memory, a plan, a rule or a new practice is a decision too. In a manual it is only prose.
_INTENDED = lazy_regex(
    r"(?i)\bwe(?:['’]ll| will| won['’]t| shall|(?:['’]re| are) going)\b|\b(?:chose|was chosen)\b"
    r"|\bwe (?:have )?(?:switched|moved|migrated|dropped|rejected|postponed)\b|\bfrom now on\b"
    r"|\bwe (?:now|no longer)\b|\b(?:instead of|rather than|in favou?r of)\b"
    r"|^\W*(?:always|never|do not|don['’]t|use|avoid|prefer|keep)\b"
)
_OPEN = lazy_regex(
    r"(?i)(?:\b(?:if|once|when|until|whether|you|not|never|nothing|be)\b|n['’]t)[^,.;:]{0,20}"
    r"\b(?:decided|agreed|resolved|voted|settled|chosen?)\b|\?\W*$"
)
_HEADING = lazy_regex(r"(?i)\W*(?:\w+ )?decisions?(?: made| taken| outcome| log)?\W*")
_SEARCHES = ("we decided", "decision", "agreed resolved chose")


def is_decision(memory: Evidence, tagged: set[str]) -> bool:
    """Whether a memory is among those `tagged` as decisions, or is worded as one."""
    return memory.source in tagged or any(
        (_DECIDED.search(each.text) or _INTENDED.search(each.text)) and not _OPEN.search(each.text)
        for each in statements_of(memory)
    )


def in_documents(documents: Documents) -> tuple[list[Run], list[str]]:
    """Quote the statements that report a decision, or stand under such a heading. And warnings."""
    found = documents.search(_SEARCHES)
    runs: list[Run] = []
    for evidence in found.evidence:
        if evidence.kind == "memory":
            continue
        for statement in filter(_reports_decision, statements_of(evidence)):
            run = Run.around(statement)
            if not (runs and runs[-1].absorbs(run)):
                runs.append(run)
    return runs, list(found.warnings)


def _reports_decision(statement: Statement) -> bool:
    if statement.kind == "code" or _OPEN.search(statement.text):
        return False
    is_under_heading = any(map(_HEADING.fullmatch, statement.context[-1:]))
    return is_under_heading or bool(_DECIDED.search(statement.text))
