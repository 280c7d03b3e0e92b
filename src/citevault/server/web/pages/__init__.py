"""The web pages, with a module for each part of the navigation. `ROUTES` has every address."""

from starlette.routing import Route

from citevault.server.web import assets
from citevault.server.web.pages import (
    activity,
    ask,
    audit,
    cases,
    conflicts,
    memories,
    pins,
    removal,
    review,
    search,
    sign_in,
    sources,
    tokens,
    verify,
    viewer,
    wiki,
)

ROUTES = [
    Route("/static/{version}/{name}", assets.serve),
    *ask.pages.routes,
    *search.pages.routes,
    *verify.pages.routes,
    *wiki.pages.routes,
    *review.pages.routes,
    *audit.pages.routes,
    *memories.pages.routes,
    *sources.pages.routes,
    *viewer.pages.routes,
    *removal.pages.routes,
    *conflicts.pages.routes,
    *pins.pages.routes,
    *tokens.pages.routes,
    *activity.pages.routes,
    *cases.pages.routes,
    *sign_in.pages.routes,
]
