"""Write a citation as a footnote's line, and read it back."""

import re

from citevault.evidence.escaping import escape, unescape
from citevault.evidence.source import SHORT_DIGEST, Citation
from citevault.wiki.text.content import Content

_FOOTNOTE = re.compile(
    r"\[\^([1-9][0-9]{0,8})\]: (.{1,1000}?):([0-9]{1,9})(?:-([0-9]{1,9}))?(?: \((.{1,200}?)\))?,"
    r" (sha256:[0-9a-f]{12})(?: “(.*)”)?"
)


def is_bound(citation: Citation) -> bool:
    """Whether it has a whole digest. One read from a file lacks that until its lines are found."""
    return len(citation.digest) > SHORT_DIGEST


def lines(content: Content) -> list[str]:
    """Write a page's footnotes. A quote is shown where the sentence is not the quote itself."""
    quoted = {
        label
        for sentence in content.sentences
        if sentence.claim.support == "quoted"
        for label in sentence.labels
    }
    return [
        line(label, cited, with_quote=label not in quoted and bool(cited.quote))
        for label, cited in content.cited.items()
    ]


def line(label: str, cited: Citation, *, with_quote: bool) -> str:
    quote = f" “{escape(cited.quote)}”" if with_quote else ""
    return f"[^{label}]: {escape(cited.reference)}, {cited.digest[:SHORT_DIGEST]}{quote}"


def read(text: str) -> tuple[str, Citation] | None:
    """Return the label and the unbound citation of a line that has the form of our footnotes."""
    match = _FOOTNOTE.fullmatch(text.rstrip())
    if not match:
        return None
    label, name, first, last, locator, digest, quote = match.groups()
    return label, Citation(
        source=unescape(name),
        digest=digest,
        start_line=int(first),
        end_line=int(last or first),
        quote=unescape(quote or ""),
        locator=unescape(locator) if locator else None,
    )
