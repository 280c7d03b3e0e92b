"""What tuning gives. It is apart from `tune.py`, which cannot be imported without its extra."""

from dataclasses import dataclass

from citevault.prompts.compare import Comparison
from citevault.prompts.inputs import Skipped


@dataclass(frozen=True, kw_only=True)
class Tuning:
    template: str
    version: str | None
    """The saved proposal, which is not in use. None if no rewrite did better."""
    file: str | None
    rewrites: int
    tuned_on: list[str]
    held_out: Comparison | None
    """The version in use (A) against the proposal (B), on cases that the search never saw."""
    skipped: list[Skipped]
    calls: int
    budget: int
    warnings: list[str]
