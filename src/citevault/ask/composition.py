"""An answer's claims before they are laid out, whether quoted or written by a model."""

from dataclasses import dataclass, field

from citevault.evidence.source import Claim


@dataclass(frozen=True, kw_only=True)
class Composition:
    claims: list[Claim]
    complete: bool
    """False if the match is weak, or something was left out."""
    tokens: int
    """How much of the context budget the evidence used."""
    warnings: list[str]
    notices: list[str] = field(default_factory=list)
    """Warnings that the reader must see before the claims."""
    model: str | None = None
    """The model whose writing is among the claims."""
    yes_or_no: str | None = None
    """The model's "Yes" or "No", which stands only while all of its claims do."""
