"""Tell searches and answers which statements of pinned files are out of date."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace

from citevault.context import Context
from citevault.errors import CitevaultError
from citevault.evidence.passage import Evidence
from citevault.evidence.source import Citation
from citevault.evidence.statements import statements_of
from citevault.index import passages
from citevault.index.filters import Filter
from citevault.index.search import Found, Match
from citevault.pins import check, lock_file, withhold
from citevault.pins.as_claims import PinnedClaims
from citevault.pins.checkout import Checkout
from citevault.pins.statements import squeezed
from citevault.pins.vault_sources import VaultSources
from citevault.sources import freshness
from citevault.store import Transaction


@dataclass(frozen=True)
class Outdated:
    """A pinned statement whose evidence has changed."""

    file: str
    line: int
    text: str
    change: str
    now: Citation | None
    """What its source says now, if that is in the index."""

    @property
    def notice(self) -> str:
        return f"{self.file}:{self.line} is out of date: “{self.text}” {self.change}"


class OutdatedStatements:
    """Those of the files that some citations are of."""

    def __init__(self, context: Context, cited: Iterable[Citation]) -> None:
        self._context = context
        self._checkout = Checkout(context.settings.vault, context.settings.encoders)
        self.warnings: list[str] = []
        self._found: list[Outdated] = []
        try:
            self._found = self._find({self._file_of(each) for each in cited})
        except CitevaultError as error:  # a damaged lock must not cost the reader an answer
            self.warnings.append(f"Pinned statements were not checked. {error.message}")

    def within(self, cited: Citation) -> list[Outdated]:
        """The outdated statements that a citation quotes."""
        on_its_lines = [
            each
            for each in self._found
            if each.file == self._file_of(cited) and cited.start_line <= each.line <= cited.end_line
        ]
        if not on_its_lines:
            return []
        # A line may have other statements too, which still hold.
        with self._context.db.read() as tx:
            holding = passages.holding(tx, cited)
        quoted = {
            squeezed(statement.text)
            for evidence in holding
            for statement in statements_of(evidence)
            if statement.citation.quote in cited.quote or cited.quote in statement.citation.quote
        }
        return [each for each in on_its_lines if squeezed(each.text) in quoted]

    def sources_of(self, outdated: Iterable[Outdated], within: Filter) -> list[Evidence]:
        """The passages that took the place of their evidence, unless the search was narrowed."""
        if within.is_narrowed:
            return []
        with self._context.db.read() as tx:
            return [p for each in outdated if each.now for p in passages.holding(tx, each.now)[:1]]

    def _find(self, files: set[str]) -> list[Outdated]:
        context = self._context
        if not lock_file.may_have(self._checkout.folder, files):
            return []
        found = check.findings(self._checkout, VaultSources(context.db.read), only=files)
        stale = [finding for finding in found if finding.code == "stale"]
        changed = [each.new.path for each in stale if each.new and each.new.path]
        freshness.refresh(context.db, context.settings, changed)
        shown = withhold.findings(context, self._checkout, stale)
        with context.db.read() as tx:
            return [
                Outdated(
                    file=finding.file or "",
                    line=finding.line or 0,
                    text=finding.claim or "",
                    change=finding.message,
                    now=_indexed(tx, finding.new),
                )
                for finding in shown
            ]

    def _file_of(self, cited: Citation) -> str:
        """Return a cited file's path in the vault's folder, or "" if it is elsewhere.

        A page has no path, and its name is its place in the folder.
        """
        return self._checkout.relative(cited.path) or ("" if cited.path else cited.source)


def marked(context: Context, found: Found, within: Filter) -> Found:
    """Mark the hits that have outdated statements, and put their sources before them."""
    outdated = OutdatedStatements(context, [match.evidence.cite() for match in found.matches])
    pinned = PinnedClaims(context, {m.evidence.source for m in found.matches if m.unchecked})
    matches: dict[Evidence, Match] = {}
    warnings = [*found.warnings, *outdated.warnings]
    for match in found.matches:
        stale = outdated.within(match.evidence.cite())
        for evidence in outdated.sources_of(stale, within):
            matches.setdefault(evidence, Match(evidence, match.score))
        warnings += [each.notice for each in stale]
        texts = [*match.stale, *(each.text for each in stale)]
        unchecked = [
            text for text in match.unchecked if not pinned.find(match.evidence.source, text)
        ]
        state = "stale" if stale else match.state
        matches[match.evidence] = replace(match, state=state, stale=texts, unchecked=unchecked)
    return replace(found, matches=list(matches.values()), warnings=list(dict.fromkeys(warnings)))


def without_outdated(context: Context, found: Found, within: Filter) -> Found:
    """Cut outdated statements out of passages that are to be evidence, and add their sources."""
    outdated = OutdatedStatements(context, [match.evidence.cite() for match in found.matches])
    matches: dict[Evidence, Match] = {}
    for match in found.matches:
        stale = outdated.within(match.evidence.cite())
        rest = _without(match.evidence, stale) if stale else [match.evidence]
        for evidence in (*outdated.sources_of(stale, within), *rest):
            matches.setdefault(evidence, replace(match, evidence=evidence))
    warnings = [*found.warnings, *outdated.warnings]
    return replace(found, matches=list(matches.values()), warnings=warnings)


def _without(evidence: Evidence, stale: list[Outdated]) -> Iterator[Evidence]:
    texts = {squeezed(each.text) for each in stale}
    for statement in statements_of(evidence):
        if squeezed(statement.text) not in texts:
            yield replace(evidence, passage=evidence.passage.cut(statement.start, statement.end))


def _indexed(tx: Transaction, cited: Citation | None) -> Citation | None:
    named = VaultSources(lambda: nullcontext(tx)).as_in_vault(cited) if cited else None
    return named if named and passages.holding(tx, named) else None
