"""Keep front matter out of an answer, unless it holds a property that the question is about.

It is short and full of a note's key words, so it ranks well whether it says anything or not.
"""

from collections.abc import Sequence

from citevault.ask.question_form import Form
from citevault.evidence.sentences import sentence_spans
from citevault.evidence.statements import Statement
from citevault.evidence.terms import term_set
from citevault.index.outline import Outlines

# Obsidian and the common site generators reserve these keys. They say how a note is found or shown.
_SETTINGS = frozenset(
    {"alias", "aliases", "permalink", "slug", "redirect_from", "title", "linktitle", "keywords"}
    | {"cssclass", "cssclasses", "layout", "publish", "sidebar_label", "sidebar_position"}
)
# They reserve these for a summary of the note.
_SUMMARIES = frozenset({"description", "summary", "excerpt"})


def without_unasked_fields(
    form: Form, ranked: Sequence[Statement], others: Sequence[Statement], outlines: Outlines
) -> list[Statement]:
    """Drop the fields that were not asked for. If one is the best, its note speaks in its place.

    `others` are all the statements that were read, best first.
    """
    kept = []
    for statement in ranked:
        if not is_unasked_field(statement, form, ranked):
            kept.append(statement)
        elif not kept:
            own = [each for each in others if each.evidence.source == statement.evidence.source]
            opening = outlines.of(statement.evidence).opening()
            body = [each for each in [*own, *opening] if each.kind != "data"]
            kept += _in_place_of(statement, form, body, ranked)
    return list(dict.fromkeys(kept))


def is_unasked_field(statement: Statement, form: Form, ranked: Sequence[Statement]) -> bool:
    """Whether a statement is a field of front matter that the question is not about."""
    if statement.kind != "data" or statement.evidence.passage.syntax != "markdown":
        return False
    key, value = _key_and_value(statement)
    if form.terms & term_set(key):
        return False
    if key in _SETTINGS or key in _SUMMARIES:
        return True
    if all(each.kind == "data" for each in ranked):
        return False
    # Any other key may be the answer's kind in other words, as "author" is for "Who wrote it?".
    # So it is dropped only if its value was found for having the question's words.
    is_echo = 2 * len(form.terms & term_set(value)) >= len(form.terms)
    return is_echo and (statement != ranked[0] or term_set(value) <= form.terms)


def _in_place_of(
    field: Statement, form: Form, body: Sequence[Statement], ranked: Sequence[Statement]
) -> list[Statement]:
    """Choose what is quoted first instead of a field. That is nothing if the next best will do."""
    key, value = _key_and_value(field)
    if key in _SUMMARIES:
        sentences = [value[start:end] for start, end in sentence_spans(value)]
        asked = max(sentences, key=lambda each: len(form.terms & term_set(each)), default="")
        # A summary may be the only place where a note gives the answer.
        return [each for each in body if _says_the_same(each.text, asked)][:1] or [field]
    if any(each.kind != "data" for each in ranked):
        return []
    return list(body[:1]) or [field]


def _says_the_same(text: str, summary: str) -> bool:
    """Whether a text has at least half of a summary's terms, and all of its numbers."""
    terms = term_set(summary)
    missing = terms - term_set(text)
    return 2 * len(missing) <= len(terms) and not any(term[0].isdigit() for term in missing)


def _key_and_value(field: Statement) -> tuple[str, str]:
    key, _, value = field.text.partition(":")
    return key.casefold(), value
