"""What the two roles must send back."""

from typing import Literal

from pydantic import Field

from citevault.llm.prompt import Output

Disposition = Literal["accepted", "rejected", "partial", "incomplete"]
Conclusion = Literal["yes", "no", "other"]


class Place(Output):
    source: str
    quote: str  # before the numbers, so that a model looks those up for it
    start_line: int
    end_line: int


# In each, the evidence comes first, so that a model concludes with it in view.
class Cited(Output):
    criterion: str
    citations: list[Place] = Field(min_length=1, max_length=4)
    text: str


class Unknown(Output):
    criterion: str
    text: str


class Constructed(Output):
    claims: list[Cited] = Field(max_length=16)
    unknowns: list[Unknown] = Field(max_length=16)
    answer: str = Field(min_length=1)
    conclusion: Conclusion


class Verified(Output):
    findings: list[Cited] = Field(max_length=16)
    contradictions: list[Cited] = Field(max_length=16)
    unknowns: list[Unknown] = Field(max_length=16)
    disposition: Disposition


SHAPES: dict[str, type[Constructed | Verified]] = {"constructor": Constructed, "verifier": Verified}


def parts_of(output: Constructed | Verified) -> list[tuple[str, Cited | Unknown]]:
    """Each with its place, such as `claims.0`."""
    lists = [(name, value) for name, value in output if isinstance(value, list)]
    return [(f"{name}.{at}", part) for name, parts in lists for at, part in enumerate(parts)]
