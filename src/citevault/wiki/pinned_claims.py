"""Show a page's hand-written sentences as cited, where they are pinned."""

from dataclasses import replace

from citevault.context import Context
from citevault.evidence.source import BY_HAND
from citevault.sources.skips import has_lock
from citevault.wiki.views import PageClaim, PageView


def cited(context: Context, view: PageView) -> PageView:
    if not has_lock(context.settings.vault):
        return view
    from citevault.pins.as_claims import PinnedClaims

    pinned = PinnedClaims(context, [view.path])

    def with_pin(claim: PageClaim) -> PageClaim:
        found = pinned.find(view.path, claim.text) if claim.reason == BY_HAND else None
        return PageClaim(**vars(found.claim), stale=found.is_stale) if found else claim

    claims = list(map(with_pin, view.claims))
    is_stale = view.state != "archived" and any(claim.stale for claim in claims)
    return replace(
        view,
        claims=claims,
        state="stale" if is_stale else view.state,
        warnings=[*view.warnings, *pinned.warnings],
    )
