"""Find the memories that say the same, or nearly. The cost does not grow with their number."""

import re
import unicodedata
from collections import Counter

from citevault.evidence.sentences import sentence_spans
from citevault.evidence.source import digest_of
from citevault.evidence.terms import content_terms
from citevault.memory import records
from citevault.memory.records import ACTIVE, Record
from citevault.store import Transaction, marks

NEAREST = 30
# Of a common term, only this many of the newest uses are looked at.
MOST_USES = 300
# The reference that `ask` and `memory brief` print after a memory's words.
_REFERENCE = re.compile(r" ?\[memory/(\w+)[^\[\]\n]*\]")
# The bullets, heading and closing line of a brief.
_FRAME = re.compile(
    r"^[ \t]*[-*•] (?:Older: )?|^Older: |^Approved memories:\n|\n\([\d,]+ more were left out.*",
    re.M,
)
_BREAK = re.compile(r"\n\s*\n")
_TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--")


def sentences(content: str) -> list[str]:
    """Split a memory into sentences, without what an answer or a brief printed around them."""
    text = _FRAME.sub("", _REFERENCE.sub("\n\n", content))
    return [
        " ".join(paragraph[start:end].split())
        for paragraph in _BREAK.split(text)
        for start, end in sentence_spans(paragraph)
    ]


def folded(text: str) -> str:
    """Normalise case, spacing, typography and the final stop, which a repeat may vary."""
    text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).casefold()
    return " ".join(text.split()).rstrip(" .!。")


def key_of(record: Record) -> str:
    """A digest that two memories share if they have the same scope and words."""
    return digest_of(f"{record.scope}\0{folded(' '.join(sentences(record.content)))}")[-32:]


def index_terms(tx: Transaction, record: Record) -> None:
    """Index a memory's terms, so that `nearest` finds it."""
    rows = [(record.scope, term, record.number) for term in _terms(record)]
    tx.run_many("INSERT INTO memory_terms (circle, term, number) VALUES (?, ?, ?)", rows)


def unindex_terms(tx: Transaction, record: Record) -> None:
    """Take a memory out of the index of terms."""
    tx.run("DELETE FROM memory_terms WHERE number = ?", record.number)


def nearest(tx: Transaction, record: Record) -> list[Record]:
    """Find the active memories of its scope that share most of its rarer terms.

    The proposals that would replace the same memory come first.
    """
    scores: Counter[int] = Counter()
    for term in _terms(record):
        uses = tx.rows(
            "SELECT number FROM memory_terms WHERE circle = ? AND term = ?"
            " ORDER BY number DESC LIMIT ?",
            record.scope,
            term,
            MOST_USES,
        )
        # It grows with the logarithm of the term's rarity.
        weight = (2 * MOST_USES // (len(uses) or 1)).bit_length()
        scores.update({number: weight for (number,) in uses})
    best = [number for number, _ in scores.most_common(NEAREST)]
    found = records.where(tx, f"number IN ({marks(best)})", *best)
    rivals = records.where(tx, "state = 'proposed' AND replaces = ?", record.replaces)
    return rivals + sorted(found, key=lambda other: best.index(other.number))


def repeated(tx: Transaction, record: Record, near: list[Record]) -> list[Record]:
    """Find the active memories that say it already: whole, or among their sentences."""
    same = records.where(tx, f"key = ? AND {ACTIVE} ORDER BY number DESC", record.key)
    if same or record.replaces:  # leaving a sentence out is a correction
        return same
    named = _REFERENCE.findall(record.content)
    recalled = records.where(tx, f"id IN ({marks(named)}) AND {ACTIVE}", *named)
    recalled = [other for other in recalled if other.scope == record.scope]
    own_sentences = _folded_sentences([record])
    # It may repeat several at once, as an answer or a brief has them.
    if recalled and own_sentences <= _folded_sentences(recalled):
        return recalled
    return [other for other in near if own_sentences <= _folded_sentences([other])]


def _folded_sentences(memories: list[Record]) -> set[str]:
    return {folded(sentence) for memory in memories for sentence in sentences(memory.content)}


def _terms(record: Record) -> list[str]:
    return content_terms(" ".join(sentences(record.content)))
