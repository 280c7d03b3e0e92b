"""Answer "What do you remember?" and "What have we decided?", whose words no search would find."""

from dataclasses import replace
from typing import NamedTuple

from citevault.ask import decisions
from citevault.ask.answer import Read
from citevault.ask.budget import fit
from citevault.ask.composition import Composition
from citevault.ask.material import Material
from citevault.ask.older_memories import with_newest_first
from citevault.ask.runs import Run
from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.statements import statements_of
from citevault.evidence.terms import term_set
from citevault.readers.documents import Documents
from citevault.readers.operation import SEARCH
from citevault.regexes import lazy_regex

_ASKS_FOR_MEMORIES = lazy_regex(
    r"(?i)\W*(?:(?:tell|show) me )?(?:what (?:else |all )?(?:(?:do|can|did|have) )?you"
    r" (?:remember|recall|memori[sz]e)(?:ed|d)?"
    r"|(?:list|show|what are)(?: me| all)* (?:your|my|the|our) memories"
    r"|(?:what|which) memories (?:do (?:you|I|we) have|are there))"
    r"(?: (?:about|of|on|for|from|regarding) (?P<topic>.+)| so far)?\W*"
)
# These name all that the caller can see, and so narrow nothing.
_EVERYTHING = term_set("project vault repo repository codebase current work") | term_set(
    " ".join(FUNCTION_WORDS)
)


class _Recalled(NamedTuple):
    runs: list[Run]
    warnings: list[str]
    doubt: str | None = None
    """Why they may not be what was asked for."""


def recall(
    documents: Documents, question: str, material: Material, budget: int
) -> tuple[Material, Composition] | None:
    """Quote the memories or decisions that a question asks for, newest first.

    None if it is no such question, or if nothing is remembered on its topic, which is then left to
    the documents.
    """
    if Read(SEARCH, "forbidden") in material.reads:
        return None
    recalled = None
    if asked := _ASKS_FOR_MEMORIES.fullmatch(question):
        recalled = _memories(documents, _terms(asked["topic"]))
    elif asked := decisions.ASKS_FOR_DECISIONS.fullmatch(question):
        recalled = _decisions(documents, _terms(asked["topic"]), material)
    if not recalled:
        return None
    fitted = fit(recalled.runs, budget)
    notices = [recalled.doubt, *fitted.left_out] if recalled.doubt else fitted.left_out
    composed = Composition(
        claims=fitted.claims,
        complete=not notices,
        tokens=fitted.tokens,
        warnings=recalled.warnings,
        notices=notices,
    )
    return replace(material, matches=[]), with_newest_first(documents.context, composed, budget)


def _terms(topic: str | None) -> frozenset[str]:
    return frozenset(term_set(topic or "") - _EVERYTHING)


def _memories(documents: Documents, topic: frozenset[str]) -> _Recalled | None:
    found = documents.memories(topic)
    runs = [Run.whole(each) for each in found.evidence if statements_of(each)]
    if runs:
        return _Recalled(runs, list(found.warnings))
    return None if topic else _Recalled([], [*found.warnings, "Nothing is remembered yet."])


def _decisions(documents: Documents, topic: frozenset[str], material: Material) -> _Recalled | None:
    """List the memories that are decisions, and then what the documents add."""
    found = documents.memories(topic)
    tagged = documents.tagged(decisions.TAGS)
    memories = [each for each in found.evidence if statements_of(each)]
    decided = [each for each in memories if decisions.is_decision(each, tagged)]
    runs = [Run.whole(each) for each in decided]
    warnings = list(found.warnings)
    if topic:
        if not decided:
            return None
        sure = [match.relevant for match in material.matches if not match.relevant.doubt]
        answers = [each for relevant in sure for each in relevant.statements]
        runs += [Run.around(each) for each in answers if each.evidence not in decided]
        return _Recalled(runs, warnings)
    written, search_warnings = decisions.in_documents(documents)
    warnings += search_warnings
    if written:
        warnings.append("Of the documents, only the best matches were read. Name a topic for more.")
    if not decided and not written:
        if not memories:
            return None
        doubt = "No memory is tagged or worded as a decision. This is all that is remembered."
        return _Recalled([Run.whole(each) for each in memories], warnings, doubt)
    if others := len({each.source for each in memories} - {each.source for each in decided}):
        warnings.append(
            f"Memories that are not tagged or worded as decisions: {others:,}."
            " “What do you remember?” lists them too."
        )
    return _Recalled([*runs, *written], warnings)
