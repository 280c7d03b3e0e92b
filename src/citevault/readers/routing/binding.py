"""Bind a question to an operation's parameters, and name what narrows it but was not applied."""

from dataclasses import dataclass

from citevault.evidence.terms import term_set
from citevault.readers.operation import Arguments, Operation
from citevault.readers.routing.arguments import filters_for
from citevault.readers.routing.clauses import clauses


@dataclass(frozen=True)
class Binding:
    arguments: Arguments
    unapplied: list[str]
    """The words that narrow the question and that no argument stands for, as they were typed."""
    lacking: list[str]
    """The required parameters that got no value."""


def bind(operation: Operation, question: str) -> Binding:
    """Fill an operation's parameters from a question, or from one clause of it, as typed."""
    known = term_set(f"{operation.name} {operation.description} {operation.words}")
    found = [filters_for(operation, clause, known) for clause in clauses(question)]
    arguments = {name: value for each in found for name, value in each.arguments.items()}
    required = [name for name, parameter in operation.parameters.items() if parameter.required]
    return Binding(
        arguments=arguments,
        unapplied=[words for each in found for words in each.unapplied],
        lacking=[name for name in required if name not in arguments],
    )
