"""The stage that searches the vault's documents, pages and memories for a question's subjects."""

from collections.abc import Sequence
from dataclasses import dataclass

from citevault.errors import CitevaultError
from citevault.readers.operation import Passages
from citevault.readers.permissions import Registry
from citevault.readers.routing.plan import Subject


@dataclass(frozen=True)
class Searched:
    subjects: Sequence[Subject]
    found: Passages
    """For all the subjects together."""


def search_documents(registry: Registry, subjects: Sequence[Subject]) -> Searched:
    """Find the passages that may answer each subject."""
    try:
        registry.revalidate_caller()
    except CitevaultError as error:
        return Searched(subjects, Passages(status="forbidden", warnings=[str(error)]))
    queries = [as_query(subject.text) for subject in subjects]
    return Searched(subjects, registry.documents.search(queries))


def as_query(text: str) -> str:
    """Make text one printable line that is not empty."""
    line = "".join(character if character.isprintable() else " " for character in text)
    return line.strip() or "?"
