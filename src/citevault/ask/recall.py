"""Answer "What do you remember?" with the memories themselves, which share no word with it."""

import re
from dataclasses import replace

from citevault.ask.answer import Read
from citevault.ask.budget import fit
from citevault.ask.composition import Composition
from citevault.ask.material import Material
from citevault.ask.runs import Run
from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.statements import statements_of
from citevault.evidence.terms import term_set
from citevault.readers.documents import Documents
from citevault.readers.operation import SEARCH

_ASKS_FOR_MEMORIES = re.compile(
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


def recall(
    documents: Documents, question: str, material: Material, budget: int
) -> tuple[Material, Composition] | None:
    """Quote the memories that a question asks for, newest first. None if it is no such question.

    A topic on which nothing is remembered is left to the documents.
    """
    asked = _ASKS_FOR_MEMORIES.fullmatch(question)
    if not asked or Read(SEARCH, "forbidden") in material.reads:
        return None
    topic = frozenset(term_set(asked["topic"] or "") - _EVERYTHING)
    found = documents.memories(topic)
    if topic and not found.evidence:
        return None
    memories = [statements for each in found.evidence if (statements := statements_of(each))]
    runs = [Run(passage=each, first=0, last=len(each) - 1) for each in memories]
    fitted = fit(runs, budget)
    composed = Composition(
        claims=fitted.claims,
        complete=not fitted.left_out,
        tokens=fitted.tokens,
        warnings=[*found.warnings] if runs else [*found.warnings, "Nothing is remembered yet."],
        notices=fitted.left_out,
    )
    return replace(material, matches=[]), composed
