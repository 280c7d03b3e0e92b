"""A request once it is frozen."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

from citevault.cases.canonical import canonical, size
from citevault.errors import InvalidCitation, InvalidInput
from citevault.evidence.lines import split_lines, with_lf
from citevault.evidence.secrets import REMOVED, name_lines
from citevault.evidence.source import digest_of

NAME_BYTES = 200


@dataclass(frozen=True)
class Criterion:
    id: str
    text: str


@dataclass(frozen=True)
class CaseSource:
    name: str
    first_line: int | None
    """None if it is whole. A part keeps its file's line numbers."""
    length: int
    """In bytes."""
    digest: str
    text: str

    @classmethod
    def of(cls, name: str, text: str, first_line: int | None = None) -> "CaseSource":
        size(name, "A source's name")
        length = size(text, f"The source {name[:NAME_BYTES]}")
        return cls(name, first_line, length, digest_of(text), text)

    @property
    def numbered(self) -> dict[int, str]:
        return dict(enumerate(split_lines(self.text), self.first_line or 1))

    def between(self, start: int, end: int) -> str:
        lines = self.numbered
        if not (start in lines and end in lines and start <= end):
            own = f"Its lines are {min(lines)}-{max(lines)}." if lines else "It is empty."
            raise InvalidCitation(
                f"{self.name} has no lines {str(start)[:12]}-{str(end)[:12]}. {own}"
            )
        return "".join(lines[number] for number in range(start, end + 1))


@dataclass(frozen=True)
class FrozenRequest:
    question: str
    criteria: list[Criterion]
    non_goals: list[str]
    omissions: list[str]
    acceptance: str | None
    base: str | None
    """Declared, like the patch. Nothing checks that the sources are of it."""
    patch: str | None
    profile: str
    public: bool
    sources: list[CaseSource]

    @classmethod
    def opened(cls, body: str, texts: Sequence[str]) -> "FrozenRequest":
        """The lengths and digests are taken anew, so an altered text alters its digest."""
        kept = json.loads(body)
        sources = zip(kept["sources"], texts, strict=True)
        return replace(
            cls(**kept),
            criteria=[Criterion(**criterion) for criterion in kept["criteria"]],
            sources=[CaseSource.of(s["name"], text, s["first_line"]) for s, text in sources],
        )

    @cached_property
    def fields(self) -> dict[str, Any]:
        """Each text stands there as its digest."""
        fields = asdict(self)
        for source in fields["sources"]:
            del source["text"]
        return fields

    @property
    def body(self) -> str:
        return canonical(self.fields)

    @property
    def digest(self) -> str:
        return digest_of(self.body)

    def masking_warnings(self) -> list[str]:
        """Say in which lines of which sources a marker stands for a credential."""
        warnings = []
        for source in self.sources:
            if lines := [number for number, line in source.numbered.items() if REMOVED in line]:
                warnings.append(f"{source.name}: A credential was masked in {name_lines(lines)}.")
        return warnings

    def source(self, name: str) -> CaseSource:
        if found := next((source for source in self.sources if source.name == name), None):
            return found
        raise InvalidCitation("It names no source of the case.")

    def resolve(self, name: str, start: int, end: int, quote: str) -> None:
        """Only the line endings may differ, since they cannot be seen."""
        if not quote.strip() or with_lf(quote) not in with_lf(
            self.source(name).between(start, end)
        ):
            raise InvalidCitation(f"The quote is not in lines {start}-{end} of {name}.")


def criteria_of(typed: Sequence[str]) -> dict[str, str]:
    """From ID=TEXT."""
    criteria: dict[str, str] = {}
    for given in typed:
        name, sign, text = (part.strip() for part in given.partition("="))
        if not sign:
            hint = 'Write it as ID=TEXT, such as "covers=The test reaches the changed branch".'
            raise InvalidInput(f"The criterion {given[:60]!r} has no id.", hint)
        if name in criteria:
            raise InvalidInput(f"The criterion {name[:60]!r} is given twice.")
        criteria[name] = text
    return criteria
