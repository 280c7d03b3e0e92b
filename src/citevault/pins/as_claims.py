"""Give pinned statements as claims with citations, for pages and answers."""

from collections.abc import Collection
from typing import NamedTuple

from citevault.context import Context
from citevault.errors import CitevaultError
from citevault.evidence.source import Claim
from citevault.pins.listing import listed
from citevault.pins.statements import squeezed


class PinnedClaim(NamedTuple):
    claim: Claim
    is_stale: bool


class PinnedClaims:
    def __init__(self, context: Context, files: Collection[str]) -> None:
        self.warnings: list[str] = []
        self._claims: dict[tuple[str, str], PinnedClaim] = {}
        try:
            statements = listed(context, only=files) if files else []
        except CitevaultError as error:  # a damaged lock must not keep a page from being read
            self.warnings.append(f"Pinned statements were not checked. {error.message}")
            return
        for each in statements:
            if each.citations:
                claim = Claim(each.text, each.citations, "supported", judged_by=each.judged_by)
                pinned = PinnedClaim(claim, is_stale=each.state == "stale")
                self._claims[each.file, squeezed(each.text)] = pinned

    def find(self, file: str, text: str) -> PinnedClaim | None:
        return self._claims.get((file, squeezed(text)))

    def holding(self, file: str, text: str) -> Claim | None:
        found = self.find(file, text)
        return found.claim if found and not found.is_stale else None
