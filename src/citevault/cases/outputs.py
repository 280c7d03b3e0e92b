"""The JSON that each of the two roles must send back."""

from typing import Literal

from pydantic import Field

from citevault.llm.prompt import Output

Disposition = Literal["accepted", "rejected", "partial", "incomplete"]
Conclusion = Literal["yes", "no", "other"]


class Place(Output):
    source: str
    quote: str  # first, so that a model picks the quote and then looks up its line numbers
    start_line: int
    end_line: int


# In each class the evidence comes first, so that a model has written it before it concludes.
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


def points_of(output: Constructed | Verified) -> list[tuple[str, Cited | Unknown]]:
    """List an output's claims, findings and unknowns, each with a path such as `claims.0`."""
    points = []
    for field, value in output:
        if isinstance(value, list):
            points += [(f"{field}.{position}", point) for position, point in enumerate(value)]
    return points
