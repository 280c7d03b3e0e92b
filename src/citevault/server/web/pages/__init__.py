"""The web pages, with a module for each part of the navigation. `ROUTES` has every address."""

from starlette.routing import Route

from citevault.server.web import assets
from citevault.server.web.pages import activity, ask, cases, review, sign_in, sources, viewer, wiki

ROUTES = [
    Route("/static/{version}/{name}", assets.serve),
    *ask.pages.routes,
    *wiki.pages.routes,
    *review.pages.routes,
    *sources.pages.routes,
    *viewer.pages.routes,
    *activity.pages.routes,
    *cases.pages.routes,
    *sign_in.pages.routes,
]
