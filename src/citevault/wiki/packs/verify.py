"""Check an exported pack by itself: every citation in its pages."""

from collections.abc import Iterator

from citevault.errors import InvalidCitation
from citevault.evidence.findings import Finding
from citevault.evidence.source import Source
from citevault.store.bundles import Bundle, source_path
from citevault.wiki.packs import snapshot
from citevault.wiki.text import footnotes, pagefile
from citevault.wiki.text.content import Content, Verdict, key_of


def check(bundle: Bundle) -> tuple[int, int, list[Finding]]:
    """Return the number of pages, the number of citations, and what is wrong with them."""
    packed = bundle.record(snapshot.CLAIMS, snapshot.Claims).pages
    findings: list[Finding] = []
    for page in packed:
        findings += _page_faults(page, bundle.text(page.path))
    cited = [
        (page, citation)
        for page in packed
        for citation in page.footnotes.values()
        if citation.quote and footnotes.is_bound(citation)
    ]
    source = Source("", "")
    # In the order of their digests, so that each source is read once.
    for page, citation in sorted(cited, key=lambda pair: pair[1].digest):
        if source.digest != citation.digest:
            source = Source(citation.source, bundle.text(source_path(citation.digest)))
        try:
            source.resolve(citation)
        except InvalidCitation as error:
            finding = Finding(
                code="bad_citation",
                severity="blocking",
                message=error.message,
                page=page.title,
                old=citation,
            )
            findings.append(finding)
    listed = {page.path for page in packed}
    for path in sorted(bundle.present):
        if path.startswith("wiki/") and path not in listed:
            findings.append(Finding("file", "blocking", f"{path} has no claims listed."))
    return len(packed), len(cited), findings


def _page_faults(page: snapshot.PackedPage, text: str) -> Iterator[Finding]:
    """Check that a page says what the list of claims says, with the same footnotes."""
    verdicts = {key_of(c.text, tuple(c.footnotes)): Verdict(c.support) for c in page.claims}
    content = pagefile.parse(
        text,
        Content(title=page.title, body="", generated="", notes=page.footnotes, verdicts=verdicts),
    )
    for sentence in content.sentences:
        if sentence.key not in verdicts:
            message = "This sentence is not among the page's claims."
            yield Finding(
                code="unlisted",
                severity="blocking",
                message=message,
                page=page.title,
                claim=sentence.claim.text,
            )
    for label in page.footnotes:
        if content.cited.get(label) != page.footnotes[label]:
            message = f"Footnote {label} is not as the page's claims have it."
            yield Finding(
                code="bad_citation", severity="blocking", message=message, page=page.title
            )
