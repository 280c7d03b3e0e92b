"""Check a request against its profile's limits."""

import re
import unicodedata
from collections import Counter

from citevault.cases.canonical import size, validate_bytes, validate_count, validate_words
from citevault.cases.inputs import CaseRequest, SourceText
from citevault.cases.profiles import Limits
from citevault.cases.request import NAME_BYTES, CaseSource, FrozenRequest
from citevault.errors import InvalidInput

DECLARED_BYTES = 256
# No part of a request may be this long, and masking so much takes only milliseconds.
_MASKED_CHARS = 200_000
LAST_LINE = 99_999_999
NARROW = "Give fewer sources, ranges such as file.py:10-60, or a diff's paths. Nothing is cut."
# An absolute or home path, a backslash, or an empty, "." or ".." segment.
_UNSAFE_NAME = re.compile(r"(?:^|/)\.{0,2}(?:/|$)|\\|^[A-Za-z]:/|^~/")


def refuse_before_masking(form: CaseRequest, limits: Limits) -> None:
    """Refuse what is far too large, and would take seconds to mask. `validate` does the rest."""
    validate_count(form.sources, "sources", limits.sources)
    validate_count(form.criteria, "criteria", limits.criteria)
    validate_count(form.non_goals, "non-goals", limits.criteria)
    validate_count(form.omissions, "omissions", limits.criteria)
    sources = [source for source in form.sources if isinstance(source, SourceText)]
    for what, texts, limit in (
        ("The question", [form.question], limits.question_bytes),
        ("The acceptance", [form.acceptance], limits.question_bytes),
        ("The base", [form.base], DECLARED_BYTES),
        ("The patch", [form.patch], DECLARED_BYTES),
        ("A criterion", [*form.criteria, *form.criteria.values()], limits.criterion_bytes),
        ("A non-goal", form.non_goals, limits.criterion_bytes),
        ("An omission", form.omissions, limits.criterion_bytes),
        ("A source's name", [source.name for source in sources], NAME_BYTES),
    ):
        for text in texts:
            if text and len(text) > _MASKED_CHARS:
                validate_words(text, what, limit)
    if sum(len(source.text) for source in sources) > _MASKED_CHARS:
        total = sum(size(source.text) for source in sources)
        validate_bytes(total, "The sources' text", limits.source_bytes, NARROW)


def validate(request: FrozenRequest, limits: Limits) -> None:
    validate_words(request.question, "The question", limits.question_bytes)
    for criterion in request.criteria:
        if not re.fullmatch(r"\w[\w.-]{0,31}", criterion.id):
            hint = "Use up to 32 letters, digits and . - _"
            raise InvalidInput(f"{criterion.id[:40]!a} cannot be a criterion's id.", hint)
        if criterion.text != request.question:
            validate_words(criterion.text, f"The criterion {criterion.id}", limits.criterion_bytes)
    for what, texts in (("non-goal", request.non_goals), ("omission", request.omissions)):
        validate_count(texts, f"{what}s", limits.criteria)
        for number, text in enumerate(texts, 1):
            validate_words(text, f"The {what} {number}", limits.criterion_bytes)
    for what, declared, limit in (
        ("The acceptance", request.acceptance, limits.question_bytes),
        ("The base", request.base, DECLARED_BYTES),
        ("The patch", request.patch, DECLARED_BYTES),
    ):
        if declared is not None:
            validate_words(declared, what, limit)
    _validate_sources(request.sources, limits)


def _validate_sources(sources: list[CaseSource], limits: Limits) -> None:
    validate_count(sources, "sources", limits.sources)
    total = sum(source.length for source in sources)
    validate_bytes(total, "The sources' text", limits.source_bytes, NARROW)
    if not any(source.text.strip() for source in sources):
        raise InvalidInput("No source has any text.", "Give files, a diff or an answer's evidence.")
    for source in sources:
        validate_words(source.name, f"The name {source.name[:40]!r}", NAME_BYTES)
        if _UNSAFE_NAME.search(source.name) or not source.name.isprintable():
            hint = "Give a relative name such as src/app.py, with no .. and no control character."
            raise InvalidInput(f"{source.name!r} cannot be a source's name.", hint)
        if "\0" in source.text:
            raise InvalidInput(f"{source.name} has NUL characters, so it is not UTF-8 text.")
        if source.first_line is not None and not 1 <= source.first_line <= LAST_LINE:
            raise InvalidInput(f"The first line of {source.name} must be 1 to {LAST_LINE:,}.")
    names = Counter(unicodedata.normalize("NFC", source.name) for source in sources)
    if twice := [name for name, count in names.items() if count > 1]:
        raise InvalidInput(f"The source {twice[0]} is given twice.", "Give each name once.")
