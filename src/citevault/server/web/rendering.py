"""Templates, with everything escaped, and the few filters that they use."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

import jinja2
from markupsafe import Markup, escape
from starlette.responses import HTMLResponse

from citevault.errors import CitevaultError
from citevault.evidence.lines import split_lines
from citevault.evidence.markup import plain
from citevault.evidence.source import BY_HAND, Citation
from citevault.evidence.terms import content_terms, term_set
from citevault.server.web import assets

ERROR_HEADER = "X-Citevault-Error"
"""It tells the script that this is our refusal, and no proxy's report of a lost reply."""
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
        " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}
# They could make a quoted line read otherwise than it is.
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")


def html(template: str, status: int, /, **values: Any) -> HTMLResponse:
    text = _TEMPLATES.get_template(f"{template}.html").render(values)
    return HTMLResponse(_REORDERING.sub(lambda mark: ascii(mark[0])[1:-1], text), status, _HEADERS)


def refusal(error: CitevaultError, status: int) -> HTMLResponse:
    """For one who is not known yet."""
    page = html("error", status, error=error, me=None, notice="", kept=[])
    page.headers[ERROR_HEADER] = error.code
    return page


def source_url(cited: Citation) -> str:
    lines = f"{cited.start_line}-{cited.end_line}"
    return f"/source?{urlencode({'name': cited.source, 'digest': cited.digest, 'lines': lines})}"


def _with_code(text: str) -> Markup:
    parts = enumerate(re.split(r"(?<!`)`([^`\n]+)`(?!`)", text))
    return Markup().join(Markup("<code>{}</code>").format(p) if at % 2 else p for at, p in parts)


def _readable(hit: Citation) -> str:
    """Without its markup, or the heading that stands above it already."""
    if not hit.source.lower().endswith(".md"):
        return hit.quote
    return plain(re.sub(r"\A#+ .*\n+(?=\S)", "", hit.quote), "markdown")


def _highlighted(text: str, query: str) -> Markup:
    wanted = set(content_terms(query))
    return Markup().join(
        Markup("<mark>{}</mark>").format(word)
        if at % 2 and term_set(word) & wanted
        else escape(word)
        for at, word in enumerate(re.split(r"(\w+)", text))
    )


def _numbered(text: str, first: int) -> Iterator[tuple[int, str]]:
    return enumerate((line.rstrip("\r\n") for line in split_lines(text)), first)


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("citevault.server.web"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters |= {
    "source_url": source_url,
    "with_code": _with_code,
    "readable": _readable,
    "highlighted": _highlighted,
    "numbered": _numbered,
    "number": "{:,}".format,
    "words": lambda name: str(name).replace("_", " "),
}
_TEMPLATES.globals |= {"asset": assets.url_of, "new_id": uuid4, "BY_HAND": BY_HAND}
