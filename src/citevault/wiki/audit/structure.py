"""The first pass: check that sentences have citations that open, and links lead somewhere."""

import re

from citevault.errors import InvalidCitation
from citevault.evidence.findings import Finding, Severity
from citevault.evidence.links import links_in
from citevault.evidence.terms import content_terms, term_set
from citevault.store import Transaction, versions
from citevault.wiki import graph
from citevault.wiki.text import footnotes, names
from citevault.wiki.text.content import DEFINITION, Content

# A longer heading can make a statement, which nothing would check.
HEADING_WORDS = 4
USUAL_HEADINGS = frozenset(
    heading.strip()
    for heading in """answer, background, summary, overview, definition, details, key points,
    how it works, rules, steps, usage, parameters, examples, errors, limits, question, method,
    results, limitations, decisions, actions, open questions, history, people, properties,
    use, setup, related ideas, more in the sources,
    in the sources' words""".split(",")  # noqa: SIM905
)
_STATES = re.compile(
    r"\d|\b(?:is|are|was|were|has|have|must|may|can|will|should|no|not|never|always|only)\b|n['’]t"
)


def check(tx: Transaction, namespace: str, content: Content) -> list[Finding]:
    found = []

    def add(code: str, severity: Severity, message: str, claim: str | None = None) -> None:
        found.append(
            Finding(code=code, severity=severity, message=message, page=content.title, claim=claim)
        )

    defined = {*content.notes, *DEFINITION.findall(content.body)}
    for sentence in content.sentences:
        text = sentence.claim.text
        if unknown := [label for label in sentence.labels if label not in defined]:
            add("bad_citation", "blocking", f"There is no footnote {unknown[0]}.", text)
        elif not sentence.claim.citations:
            if content.by_hand(sentence):
                add("uncited", "warning", "A hand-written sentence cites nothing.", text)
            else:
                add("uncited", "blocking", "A sentence cites nothing.", text)
        for citation in sentence.claim.citations:
            try:
                # One that was purged or is not bound has no text, and is reported as stale.
                if citation.quote and footnotes.is_bound(citation):
                    versions.resolve(tx, citation)
            except InvalidCitation as error:
                add("bad_citation", "blocking", error.message, text)
    for target in dict.fromkeys(link.target for link in links_in(content.body)):
        if not graph.resolve(tx, namespace, target):
            add("broken_link", "warning", f"No page is called {target}.")
    return found


def ungrounded(tx: Transaction, content: Content) -> list[Finding]:
    """Warn of each title, alias or heading that is neither a source's words nor a usual one."""
    cited = content.cited.values()
    known = {names.fold(part) for c in cited for part in (c.section or "").split(" › ")}
    select = "SELECT text FROM versions WHERE digest = ? LIMIT 1"
    texts = [tx.value(select, digest) or "" for digest in {c.digest for c in cited}]
    words = re.sub(r"\s+", " ", " ".join([*texts, *(c.source for c in cited)])).casefold()
    terms = term_set(words)
    generated = Content(content.title, content.generated, content.generated).headings
    findings = []
    for name in dict.fromkeys([*generated, *content.aliases]):
        folded = names.fold(name)
        is_short_quote = len(folded.split()) <= HEADING_WORDS and folded in words
        is_label = name in generated[1:] and _only_names_things(folded, terms)
        if not (folded in known or folded in USUAL_HEADINGS or is_short_quote or is_label):
            message = f"“{name}” is the author's wording."
            findings.append(
                Finding(code="heading", severity="warning", message=message, page=content.title)
            )
    return findings


def _only_names_things(heading: str, source_terms: set[str]) -> bool:
    """Whether a heading lists topics, as "Plans and limits" does: single words, or the source's."""
    topics = re.split(r",? and |, ", heading)
    return not _STATES.search(heading) and all(
        " " not in topic
        or _is_usual_topic(topic)
        or (len(topic.split()) <= HEADING_WORDS and source_terms.issuperset(content_terms(topic)))
        for topic in topics
    )


def _is_usual_topic(topic: str) -> bool:
    """Whether it only narrows a usual heading, as "Everyday use" and "History of rail" do."""
    head, _, of_what = topic.partition(" of ")
    words = head.split()
    return len(words) <= 2 and len(of_what.split()) <= 2 and words[-1] in USUAL_HEADINGS
