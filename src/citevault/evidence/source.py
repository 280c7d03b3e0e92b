"""A source is named, immutable text. A citation points into one, or is refused."""

import hashlib
from bisect import bisect_right
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from citevault.errors import InvalidCitation
from citevault.evidence.lines import split_lines

Locators = tuple[tuple[int, str], ...]
Support = Literal["quoted", "supported", "unsupported", "contradicted", "unchecked"]
ClaimKind = Literal["observation", "inference", "advice"]
JudgedBy = Literal["match", "entailment", "model", "agent", "person"]

BY_HAND = "It was written by hand, and no source was checked for it."
SHORT_DIGEST = len("sha256:") + 12
"""How much of a digest a page's footnote gives."""
TOMBSTONE = "(Purged.)"
JUDGES = {
    "match": "by exact comparison",
    "entailment": "by the small model",
    "model": "by a language model",
    "agent": "by an agent",
    "person": "by a person",
}


@dataclass(frozen=True)
class Citation:
    source: str
    digest: str
    start_line: int
    end_line: int
    quote: str
    locator: str | None = None
    """The page, slide, sheet or time; or who said it, and when."""
    path: str | None = None
    section: str | None = None
    """The headings above the quote."""
    context: list[str] = field(default_factory=list, compare=False)
    """What governs the quote, outermost first: headings, a list's lead-in, a table's header."""

    def __post_init__(self) -> None:
        # A citation is stored and handed on, so its path must not show what its name masks.
        if self.path and "(removed" in self.source:
            from citevault.evidence.secrets.typed import masked_path

            object.__setattr__(self, "path", masked_path(self.path))

    @property
    def reference(self) -> str:
        """As in `paper.pdf:12-14 (p. 3)`."""
        end = f"-{self.end_line}" if self.end_line != self.start_line else ""
        locator = f" ({self.locator})" if self.locator else ""
        return f"{self.source}:{self.start_line}{end}{locator}"


@dataclass(frozen=True)
class Claim:
    text: str
    citations: list[Citation]
    support: Support
    kind: ClaimKind = "observation"
    reason: str | None = None
    """Why the claim is not supported, or that a second opinion settled it."""
    judged_by: JudgedBy | None = None
    """Who gave the verdict. None if nobody could, or it was stored before that was recorded."""
    line: int | None = None
    """Where it stands in a text that was verified."""
    calculation: str | None = None
    """The arithmetic over quoted values that gives its figure, as in `12 + 30 = 42`."""

    def __post_init__(self) -> None:
        if self.support == "quoted" and self.judged_by is None:
            object.__setattr__(self, "judged_by", "match")

    @property
    def needs_a_person(self) -> bool:
        """Whether its verdict is one that no policy may act on: anyone's but the checker's own."""
        return self.support == "unchecked" or self.judged_by in ("model", "agent", "person")

    @property
    def holds(self) -> bool:
        return self.support in ("quoted", "supported")


@dataclass(frozen=True)
class Source:
    name: str
    text: str
    kind: str = "file"
    visibility: str = "shared"
    locators: Locators = ()
    path: str | None = None

    @cached_property
    def digest(self) -> str:
        return digest_of(self.text)

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    def between(self, start_line: int, end_line: int) -> str:
        """The text of these lines, both included and counted from one."""
        if not 1 <= start_line <= end_line <= len(self.lines):
            raise InvalidCitation(
                f"{self.name} has no lines {start_line}-{end_line}.",
                f"Its lines are 1-{len(self.lines)}.",
            )
        return "".join(self.lines[start_line - 1 : end_line])

    def resolve(self, citation: Citation) -> None:
        """Refuse a citation that is not of this version, or whose quote is not in its lines."""
        if citation.digest != self.digest:
            raise InvalidCitation(f"The citation is of another version of {self.name}.")
        lines = self.between(citation.start_line, citation.end_line)
        if not citation.quote.strip() or citation.quote not in lines:
            raise InvalidCitation(
                f"The quote is not in lines {citation.start_line}-{citation.end_line}"
                f" of {self.name}."
            )


def covers(outer: Citation, inner: Citation) -> bool:
    """Whether the inner citation's lines and quote lie within the outer one's."""
    same = (outer.source, outer.digest) == (inner.source, inner.digest)
    within = outer.start_line <= inner.start_line and inner.end_line <= outer.end_line
    return same and within and inner.quote in outer.quote


def verdict_of(claim: Claim) -> str:
    """Put a claim's verdict and its judge into words, as in "supported, by a language model"."""
    judge = JUDGES.get(claim.judged_by or "")
    return f"{claim.support}, {judge}" if judge else claim.support


def calculation_beside(claim: Claim) -> str | None:
    """The calculation to show with a claim. A page's sentence has it in its text already."""
    if claim.calculation and claim.calculation not in claim.text:
        return f"Calculation: {claim.calculation}"
    return None


def with_calculation(claim: Claim) -> str:
    """A claim's text, followed by its calculation if it has one."""
    calculation = calculation_beside(claim)
    return f"{claim.text} ({calculation})" if calculation else claim.text


def claim_from_json(data: dict[str, Any]) -> Claim:
    return replace(Claim(**data), citations=[Citation(**cited) for cited in data["citations"]])


def digest_of(text: str) -> str:
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()


def locator_at(locators: Locators, line: int) -> str | None:
    """The page, slide, sheet or time that a line belongs to."""
    before = bisect_right(locators, line, key=lambda locator: locator[0])
    if not before:
        return None
    _, label = locators[before - 1]
    return label or None
