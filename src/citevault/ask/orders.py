"""Reply to an order: say first that nothing was done, and then what the documents say."""

import re
from dataclasses import replace

from citevault.ask.answer import Answer, shown
from citevault.ask.material import Material
from citevault.evidence.terms import term_set
from citevault.readers.routing.plan import Plan

MOST_OFFERS = 5
_NOTHING_DONE = "Nothing was done: asking only looks things up."


def as_reply_to_order(answer: Answer, plan: Plan, material: Material) -> Answer:
    """Open the documents' answer with the notice. It is refused only if no note answers it."""
    claims = shown(answer.claims)
    passages = " ".join(statement.evidence.passage.prose for statement in material.statements)
    if plan.order == "possible" and claims and _opening(plan.whole.text) in _spaced(passages):
        return answer  # the documents have these words as a name, a title or a message

    status = answer.status
    if plan.order == "plain":
        is_convincing = any(match.is_convincing for match in material.matches)
        has_its_words = term_set(plan.whole.text) <= term_set(passages)
        status = "partial" if claims and (is_convincing or has_its_words) else "refused"
    notices = [_NOTHING_DONE]
    if plan.instead:
        names = ", ".join(each.name for each in plan.instead[:MOST_OFFERS])
        notices.append(f"These can be observed instead: {names}.")
    if not claims:
        rest = "The documents say nothing on it. To look it up in other words, ask “How do I …?”."
        return replace(answer, status=status, text="\n".join([*notices, rest]))
    return replace(
        answer,
        status=status,
        text="\n\n".join([*notices, answer.text]),
        notices=[*notices, *answer.notices],
        warnings=[*notices, *answer.warnings],
    )


def _opening(text: str) -> str:
    """Give the first two words, spaced as `_spaced` does."""
    return _spaced(" ".join(text.split()[:2]))


def _spaced(text: str) -> str:
    words = re.findall(r"\w+", text.casefold())
    return f" {' '.join(words)} "
