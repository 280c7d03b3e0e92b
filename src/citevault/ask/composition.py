"""What composing gives, whether by quoting or by a model."""

from dataclasses import dataclass

from citevault.evidence.source import Claim


@dataclass(frozen=True)
class Composition:
    claims: list[Claim]
    whole: bool
    tokens: int
    """How much of the context budget the evidence used."""
    model: str | None = None
    """The model whose writing is among the claims."""
