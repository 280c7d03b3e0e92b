"""Render the templates, with everything escaped, and define the filters that they use."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

import jinja2
import jinja2.runtime
from markupsafe import Markup
from starlette.responses import HTMLResponse

from citevault.errors import CitevaultError
from citevault.evidence import quote_keys
from citevault.evidence.context import as_line, of_citation, of_claim
from citevault.evidence.lines import split_lines
from citevault.evidence.source import BY_HAND, JUDGES, Citation, calculation_beside
from citevault.review.listing import titles_of
from citevault.server.web import assets, marking, messages, readable
from citevault.sources.complete_name import suggestions

ERROR_HEADER = "X-Citevault-Error"
"""It tells the script that this is our refusal, and no proxy's report of a lost reply."""
HEADERS = {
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
    """Render a template as a response with our security headers."""
    text = _TEMPLATES.get_template(f"{template}.html").render(values)
    return HTMLResponse(_REORDERING.sub(lambda mark: ascii(mark[0])[1:-1], text), status, HEADERS)


def error_page(error: CitevaultError, status: int) -> HTMLResponse:
    """Render an error for a visitor who has not been identified."""
    page = html("error", status, error=error, me=None, notice="", kept=[])
    page.headers[ERROR_HEADER] = error.code
    return page


def source_url(cited: Citation) -> str:
    """Return the address of the page that shows a citation's lines."""
    place = {
        "name": cited.source,
        "digest": cited.digest,
        "lines": f"{cited.start_line}-{cited.end_line}",
        "quote": quote_keys.key_of(cited.quote),
    }
    return f"/source?{urlencode(place)}"


def _with_code(text: str) -> Markup:
    """Escape text, and turn what is between backticks into code."""
    parts = re.split(r"(?<!`)`([^`\n]+)`(?!`)", text)
    parts[1::2] = [Markup("<code>{}</code>").format(code) for code in parts[1::2]]
    return Markup().join(parts)


@jinja2.pass_context
def _message(values: jinja2.runtime.Context, text: str, *, is_hint: bool = False) -> Markup:
    """Word one of the core's messages for a page."""

    def titles(ids: Sequence[str]) -> dict[str, str]:
        return titles_of(values["visit"].context, ids) if values.get("me") else {}

    return messages.for_page(text, titles, is_hint=is_hint)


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
    "message": _message,
    "words_changed": readable.words_changed,
    "time_element": messages.time_element,
    "claim_context": of_claim,
    "calculation": calculation_beside,
    "citation_context": of_citation,
    "highlighted": marking.highlighted,
    "differing": marking.differing,
    "changed_lines": marking.changed_lines,
    "context_line": as_line,
    "numbered": _numbered,
    "number": "{:,}".format,
    "words": lambda name: str(name).replace("_", " "),
}
_TEMPLATES.globals |= {
    "asset": assets.url_of,
    "source_names": partial(suggestions, limit=300),
    "new_id": uuid4,
    "BY_HAND": BY_HAND,
    "JUDGES": JUDGES,
}
