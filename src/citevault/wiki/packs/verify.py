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
    """With the numbers of pages and citations."""
    packed, findings = bundle.record(snapshot.CLAIMS, snapshot.Claims).pages, list[Finding]()
    for page in packed:
        findings += _page_faults(page, bundle.text(page.path))
    cited = [(page, c) for page in packed for c in page.footnotes.values()]
    cited = [(page, c) for page, c in cited if c.quote and footnotes.is_bound(c)]
    source = Source("", "")
    for page, citation in sorted(cited, key=lambda pair: pair[1].digest):
        if source.digest != citation.digest:
            source = Source(citation.source, bundle.text(source_path(citation.digest)))
        try:
            source.resolve(citation)
        except InvalidCitation as error:
            finding = Finding("bad_citation", "blocking", error.message, page.title, old=citation)
            findings.append(finding)
    unlisted = {name for name in bundle.present if name.startswith("wiki/")} - {
        p.path for p in packed
    }
    findings += [
        Finding("file", "blocking", f"{n} has no claims listed.") for n in sorted(unlisted)
    ]
    return len(packed), len(cited), findings


def _page_faults(page: snapshot.PackedPage, text: str) -> Iterator[Finding]:
    """The page must say what the list of claims says, with the same footnotes."""
    verdicts = {key_of(c.text, tuple(c.footnotes)): Verdict(c.support) for c in page.claims}
    content = pagefile.parse(text, Content(page.title, "", "", page.footnotes, verdicts))
    for sentence in content.sentences:
        if sentence.key not in verdicts:
            message = "This sentence is not among the page's claims."
            yield Finding("unlisted", "blocking", message, page.title, sentence.claim.text)
    for label in page.footnotes:
        if content.cited.get(label) != page.footnotes[label]:
            message = f"Footnote {label} is not as the page's claims have it."
            yield Finding("bad_citation", "blocking", message, page.title)
