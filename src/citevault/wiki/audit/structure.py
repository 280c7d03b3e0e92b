"""The first pass: citations open, sentences have them, and links lead somewhere."""

import re

from citevault.errors import InvalidCitation
from citevault.evidence.findings import Finding, Severity
from citevault.evidence.links import links_in
from citevault.store import Transaction, versions
from citevault.wiki import graph
from citevault.wiki.text import footnotes, names
from citevault.wiki.text.content import DEFINITION, Content

# A longer heading can make a statement, which nothing would check.
HEADING_WORDS = 4
USUAL_HEADINGS = frozenset(
    """answer,background,summary,overview,definition,details,key points,how it works,rules,steps
    ,usage,parameters,examples,errors,limits,question,method,results,limitations,decisions
    ,actions,open questions,history,people,properties,related ideas""".replace("\n    ", "").split(
        ","
    )
)


def check(tx: Transaction, namespace: str, content: Content) -> list[Finding]:
    found = []

    def add(code: str, severity: Severity, message: str, claim: str | None = None) -> None:
        found.append(Finding(code, severity, message, content.title, claim))

    defined = {*content.notes, *DEFINITION.findall(content.body)}
    for sentence in content.sentences:
        text = sentence.claim.text
        if unknown := [label for label in sentence.labels if label not in defined]:
            add("bad_citation", "blocking", f"There is no footnote {unknown[0]}.", text)
        elif not sentence.claim.citations:
            by_hand = content.by_hand(sentence)
            message = "A hand-written sentence" if by_hand else "A sentence"
            add("uncited", "warning" if by_hand else "blocking", f"{message} cites nothing.", text)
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
    """The title, aliases and headings that are neither the sources' words nor usual ones."""
    cited = content.cited.values()
    known = {names.fold(part) for c in cited for part in (c.section or "").split(" › ")}
    select = "SELECT text FROM versions WHERE digest = ? LIMIT 1"
    texts = [tx.value(select, digest) or "" for digest in {c.digest for c in cited}]
    words = re.sub(r"\s+", " ", " ".join([*texts, *(c.source for c in cited)])).casefold()
    generated = Content(content.title, content.generated, content.generated).headings
    return [
        Finding("heading", "warning", f"“{name}” is the author's wording.", content.title)
        for name in dict.fromkeys([*generated, *content.aliases])
        if (folded := names.fold(name)) not in known | USUAL_HEADINGS
        and (len(folded.split()) > HEADING_WORDS or folded not in words)
    ]
