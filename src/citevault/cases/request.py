"""A frozen request: the question with the exact text of its sources, identified by a digest."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any

from citevault.cases.canonical import canonical, size
from citevault.errors import InvalidCitation, InvalidInput
from citevault.evidence import patches
from citevault.evidence.lines import split_lines, with_lf
from citevault.evidence.patches import PatchLine
from citevault.evidence.secrets import REMOVED, name_lines
from citevault.evidence.source import digest_of

NAME_BYTES = 200
# In "wind == 40", "x => y" and "name =~ pattern", the sign is part of an operator.
_WITH_ID = re.compile(r"(?P<id>\w[\w.-]*)\s*=(?![=>~])\s*(?P<text>.*)", re.DOTALL)


@dataclass(frozen=True)
class Criterion:
    id: str
    text: str


@dataclass(frozen=True)
class CaseSource:
    name: str
    first_line: int | None
    """None for a whole file. A part of a file keeps the file's line numbers."""
    length: int
    """In bytes."""
    digest: str
    text: str

    @classmethod
    def of(cls, name: str, text: str, first_line: int | None = None) -> "CaseSource":
        """Make a source from its text. Raises if the name or the text is not valid UTF-8."""
        size(name, "A source's name")
        length = size(text, f"The source {name[:NAME_BYTES]}")
        return cls(
            name=name, first_line=first_line, length=length, digest=digest_of(text), text=text
        )

    @property
    def numbered(self) -> dict[int, str]:
        """The lines, with their line endings, by line number."""
        return dict(enumerate(split_lines(self.text), self.first_line or 1))

    @cached_property
    def patch_lines(self) -> dict[int, PatchLine]:
        """For a patch, where each of its lines stands in its file. Otherwise it is empty."""
        lines = patches.parse(self.text) if patches.is_patch(self.name) else []
        if not any(line.mark for line in lines):
            return {}
        return dict(enumerate(lines, self.first_line or 1))

    def labelled(self, start: int = 1, end: int | None = None) -> list[tuple[str, str]]:
        """Return lines with the numbers that a person is shown, which are the file's own."""
        return [
            (self.patch_lines[number].label if self.patch_lines else str(number), line)
            for number, line in self.numbered.items()
            if start <= number <= (end or number)
        ]

    def between(self, start: int, end: int) -> str:
        """Return lines `start` to `end` inclusive, or raise `InvalidCitation`."""
        lines = self.numbered
        if not (start in lines and end in lines and start <= end):
            extent = f"Its lines are {min(lines)}-{max(lines)}." if lines else "It is empty."
            raise InvalidCitation(
                f"{self.name} has no lines {str(start)[:12]}-{str(end)[:12]}. {extent}"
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
    """The base and the patch are only declared. Nothing checks that the sources match them."""
    patch: str | None
    profile: str
    public: bool
    sources: list[CaseSource]

    @classmethod
    def from_stored(cls, body: str, texts: Sequence[str]) -> "FrozenRequest":
        """Rebuild a request from its stored body and its sources' texts.

        The sources' digests are computed again, so an altered text changes the request's digest.
        """
        stored = json.loads(body)
        sources = zip(stored["sources"], texts, strict=True)
        return replace(
            cls(**stored),
            criteria=[Criterion(**criterion) for criterion in stored["criteria"]],
            sources=[CaseSource.of(s["name"], text, s["first_line"]) for s, text in sources],
        )

    @cached_property
    def fields(self) -> dict[str, Any]:
        """The request as plain data, with each source's digest but not its text."""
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
            labels = [label for label, line in source.labelled() if label and REMOVED in line]
            if lines := sorted({abs(int(label)) for label in labels}):
                warnings.append(f"{source.name}: A credential was masked in {name_lines(lines)}.")
        return warnings

    def source(self, name: str) -> CaseSource:
        for source in self.sources:
            if source.name == name:
                return source
        raise InvalidCitation("It names no source of the case.")

    def resolve(self, name: str, start: int, end: int, quote: str) -> None:
        """Raise unless the quote is in those lines. Only the line endings may differ."""
        if quote.strip():
            lines = self.source(name).between(start, end)
            if with_lf(quote) in with_lf(lines):
                return
        raise InvalidCitation(f"The quote is not in lines {start}-{end} of {name}.")


def numbered_criteria(texts: Sequence[str]) -> dict[str, str]:
    """Give these criteria the ids c1, c2 and so on."""
    return {f"c{number}": text.strip() for number, text in enumerate(texts, 1)}


def parse_criteria(entries: Sequence[str]) -> dict[str, str]:
    """Parse criteria written as ID=TEXT. Any other is all text, and is numbered."""
    matches = [_WITH_ID.fullmatch(entry.strip()) for entry in entries]
    chosen_ids = {match["id"] for match in matches if match}
    free_ids = (f"c{number}" for number in count(1) if f"c{number}" not in chosen_ids)
    criteria: dict[str, str] = {}
    for entry, match in zip(entries, matches, strict=True):
        if not match:
            criteria[next(free_ids)] = entry.strip()
        elif match["id"] in criteria:
            raise InvalidInput(f"The criterion {match['id'][:60]!r} is given twice.")
        else:
            criteria[match["id"]] = match["text"]
    return criteria
