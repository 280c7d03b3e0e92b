"""Bind a question to an operation's parameters, and name what narrows it but was not applied."""

from dataclasses import dataclass

from citevault.evidence.terms import term_set
from citevault.readers.operation import Arguments, Operation, fits
from citevault.readers.routing.filters import english, narrowing, periods, phrases, values
from citevault.readers.routing.filters.wording import Wording
from citevault.regexes import lazy_regex
from citevault.settings.parameters import Scalar

_TIME = lazy_regex(
    r"(?i)\b(?:since|before|after|until|ago|last|past|this|next|(?:old|new)er|\w*day|tomorrow"
    r"|week\w*|month|year|\d{4})\b"
)


@dataclass(frozen=True)
class Binding:
    arguments: Arguments
    unapplied: list[str]
    """The words that narrow the question and that no argument stands for, as they were typed."""
    lacking: list[str]
    """The required parameters that got no value."""


def bind(operation: Operation, question: str) -> Binding:
    """Fill an operation's parameters from a question, or from one clause of it, as typed."""
    wording = Wording(operation, question)
    # Phrases come first, since they use up the negations that they can apply.
    phrases.take_phrases(wording)
    periods.take_periods(wording)
    values.take_numbers(wording)
    phrases.take_needless_phrases(wording)
    values.take_texts(wording)
    arguments = {}
    unapplied = narrowing.unapplied(wording)
    for name, value in wording.arguments.items():
        if fits(operation, name, value):
            arguments[name] = value
        else:  # too many values
            unapplied.append(str(value))
    return Binding(arguments, unapplied, _lacking(operation, arguments))


def completed(operation: Operation, question: str, proposed: Arguments) -> Binding:
    """Add a model's valid arguments to those that the question's words give.

    A filter stays unapplied unless one of the added arguments accounts for it.
    """
    bound = bind(operation, question)
    added = {name: value for name, value in proposed.items() if name not in bound.arguments}
    unapplied = list(bound.unapplied)
    reworded = []
    for name, value in added.items():
        met = [words for words in bound.unapplied if _accounts_for(operation, name, value, words)]
        unapplied = [words for words in unapplied if words not in met]
        if not met and operation.parameters[name].kind in ("choice", "boolean"):
            reworded.append(name)
    # A model may put a word in the operation's terms: "wrapped" as state=done. With more words
    # than such arguments, it is not known which of them were applied.
    if sum(len(_content(words)) for words in unapplied) <= len(reworded):
        unapplied = [words for words in unapplied if not _content(words) or _TIME.search(words)]
    arguments = bound.arguments | added
    return Binding(arguments, unapplied, _lacking(operation, arguments))


def _accounts_for(operation: Operation, name: str, value: Scalar, words: str) -> bool:
    kind = operation.parameters[name].kind
    if kind == "date":
        return bool(_TIME.search(words))
    negated = any(word.negates for word in Wording(operation, words).words)
    others = _content(words) - term_set(f"{name} {value}")
    if kind == "boolean":
        return not others and value != negated
    if negated or others == _content(words):
        return False
    # One more word may say what the value is: "hotter than 900".
    return not others or (len(others) == 1 and kind == "integer")


def _content(words: str) -> set[str]:
    kept = [word for word in words.lower().split() if not word.endswith("n't")]
    ignored = english.GRAMMAR | english.NEGATORS
    return term_set(" ".join(word for word in kept if word not in ignored))


def _lacking(operation: Operation, arguments: Arguments) -> list[str]:
    required = [name for name, parameter in operation.parameters.items() if parameter.required]
    return [name for name in required if name not in arguments]
