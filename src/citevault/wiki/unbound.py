"""Check pages whose footnotes the database has no record of, as in a fresh clone.

The old text of their sources is not at hand, so a claim stands if its words are still there.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from citevault.evidence.anchors import ALIKE
from citevault.evidence.markup import plain
from citevault.evidence.source import Citation
from citevault.evidence.statements import Statement, statements_of
from citevault.evidence.terms import shared, term_set
from citevault.index import passages
from citevault.review.findings import Finding
from citevault.store import Transaction
from citevault.wiki import pages
from citevault.wiki.text import pagefile


def findings(tx: Transaction) -> Iterator[Finding]:
    current = cache(partial(_current, tx))
    latest = "SELECT page_id FROM revisions WHERE number = revision AND page_id = pages.id"
    for page in pages.where(tx, f"live AND EXISTS ({latest} AND content LIKE '%, sha256:%')"):
        content = pages.revision(tx, page).content
        notes = pagefile.footnotes_in(content.body)
        for sentence in content.sentences:
            for cited in [notes[label] for label in sentence.labels if label in notes][:1]:
                digest, statements = current(cited.source)
                words = plain(cited.quote, "markdown") or sentence.claim.text
                said = " ".join(statement.text for statement in statements)
                if digest.startswith(cited.digest) or _bare(words) in _bare(said):
                    continue
                what = "has changed" if digest else "is not in the vault"
                yield Finding(
                    *("stale", "blocking", f"{cited.reference} {what}."),
                    *(page.title, sentence.claim.text),
                    old=replace(cited, quote=words),
                    new=_nearest(words, statements),
                )


def _current(tx: Transaction, name: str) -> tuple[str, list[Statement]]:
    source = tx.row("SELECT id, digest FROM sources WHERE name = ? AND state = 'current'", name)
    if not source:
        return "", []
    evidence = passages.of_source(tx, source["id"])
    return source["digest"], [s for passage in evidence for s in statements_of(passage)]


def _bare(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", text), ""])


def _nearest(words: str, statements: list[Statement]) -> Citation | None:
    terms = term_set(words)

    def likeness(statement: Statement) -> float:
        return shared(terms, term_set(statement.text))

    best = max(statements, key=likeness, default=None)
    return best.citation if best and likeness(best) >= ALIKE else None
