"""Every address of the web interface."""

from starlette.routing import Route

from citevault.server.web import assets
from citevault.server.web.pages import activity, ask, cases, review, sign_in, sources, wiki

_PARTS = (ask, wiki, review, sources, activity, cases, sign_in)
ROUTES = [Route("/static/{name}", assets.serve), *(r for part in _PARTS for r in part.pages.routes)]
