"""A compile's options and its report."""

from dataclasses import dataclass, field

from citevault.evidence.findings import Finding
from citevault.review.handler import Published
from citevault.wiki.folders import COMPILE_LIMIT


@dataclass(frozen=True)
class Options:
    topic: str | None = None
    scope: str = "all"
    limit: int = COMPILE_LIMIT
    quote: bool = False
    dry_run: bool = False
    auto_approve: bool = False


@dataclass(frozen=True)
class Drafted:
    id: str
    title: str
    findings: list[Finding]


@dataclass(frozen=True)
class Passed:
    """A topic that was skipped or failed."""

    title: str
    reason: str


@dataclass
class PageOutcome:
    """What came of drafting one topic."""

    items: list[str] = field(default_factory=list)
    skipped: list[Passed] = field(default_factory=list)
    failed: list[Passed] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass
class Compilation:
    drafts: list[Drafted] = field(default_factory=list)
    """The new drafts that await review."""
    published: list[Published] = field(default_factory=list)
    skipped: list[Passed] = field(default_factory=list)
    failed: list[Passed] = field(default_factory=list)
    planned: list[str] = field(default_factory=list)
    calls: int = 0
    """How many model calls it made. Of a dry run, how many to expect."""
    warnings: list[str] = field(default_factory=list)
