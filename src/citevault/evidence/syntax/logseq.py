"""What Logseq writes into an outline's Markdown and does not show as its text."""

import re

from citevault.regexes import lazy_regex

PROPERTY = lazy_regex(r"[ \t]*(?:- )?(?P<name>[^\W\d][\w.-]*)::(?: (?P<value>.*))?")
# The properties that Logseq keeps for itself, and the lines of its record of time spent.
BOOKKEEPING = lazy_regex(
    r"[ \t]*(?:- )?(?:"
    r"(?:id:: [\da-f-]{36}|(?:collapsed|heading|public):: (?:true|false|\d)"
    r"|(?:background-color|created-at|updated-at|filters|ls-type|(?:card|hl|query)-[\w-]+"
    r"|logseq\.[\w.-]+):: .*)"
    r"|:LOGBOOK:|:END:|CLOCK: \[\d{4}-.*|\* State \".*\]|#\+(?:BEGIN|END)_[A-Z]+"
    r")[ \t]*"
)
BLOCK_REFERENCE = r"(?:\{\{embed )?\(\([\da-f]{8}-[\da-f-]{27}\)\)(?:\}\})?"


def page_properties(text: str) -> dict[str, str]:
    """Return the properties at the very top of a page, which are those of the whole page."""
    found = {}
    for line in re.finditer(".*\n?", text):
        if not (match := PROPERTY.fullmatch(line[0].rstrip())):
            break
        found[match["name"].lower()] = match["value"] or ""
    return found
