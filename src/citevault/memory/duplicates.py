"""Find the memories that say the same, or nearly. The cost does not grow with their number."""

import re
import unicodedata
from collections import Counter

from citevault.evidence.sentences import sentence_spans
from citevault.evidence.source import digest_of
from citevault.evidence.terms import content_terms
from citevault.memory import records
from citevault.memory.records import STANDING, Record
from citevault.store import Transaction, marks

NEAREST = 30
# Of a common term, only this many of the newest uses are looked at.
USES = 300
# As `ask` and `memory brief` print it after a memory's words.
_REFERENCE = re.compile(r" ?\[memory/(\w+)[^\[\]\n]*\]")
# And what a brief puts around them.
_FRAME = re.compile(r"^[ \t]*[-*•] |^Approved memories:\n|\n\([\d,]+ more were left out.*", re.M)
_BREAK = re.compile(r"\n\s*\n")
_TYPOGRAPHY = str.maketrans("‘’“”–—", "''\"\"--")


def sentences(content: str) -> list[str]:
    text = _FRAME.sub("", _REFERENCE.sub("\n\n", content))
    pieces = _BREAK.split(text)
    return [" ".join(p[start:end].split()) for p in pieces for start, end in sentence_spans(p)]


def folded(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).casefold()
    return " ".join(text.split()).rstrip(" .!。")


def key_of(record: Record) -> str:
    return digest_of(f"{record.circle}\0{folded(' '.join(sentences(record.content)))}")[-32:]


def enter(tx: Transaction, record: Record) -> None:
    rows = [(record.circle, term, record.number) for term in _terms(record)]
    tx.run_many("INSERT INTO memory_terms VALUES (?, ?, ?)", rows)


def leave(tx: Transaction, record: Record) -> None:
    tx.run("DELETE FROM memory_terms WHERE number = ?", record.number)


def nearest(tx: Transaction, record: Record) -> list[Record]:
    """The live and pending memories of its circle that share most of its rarer terms,
    after the proposals that would replace the same one."""
    scores: Counter[int] = Counter()
    for term in _terms(record):
        uses = tx.rows(
            "SELECT number FROM memory_terms WHERE circle = ? AND term = ?"
            " ORDER BY number DESC LIMIT ?",
            *(record.circle, term, USES),
        )
        weight = (2 * USES // (len(uses) or 1)).bit_length()
        scores.update({number: weight for (number,) in uses})
    best = [number for number, _ in scores.most_common(NEAREST)]
    found = records.where(tx, f"number IN ({marks(best)})", *best)
    rivals = records.where(tx, "state = 'proposed' AND replaces = ?", record.replaces)
    return rivals + sorted(found, key=lambda other: best.index(other.number))


def repeated(tx: Transaction, record: Record, near: list[Record]) -> list[Record]:
    """The live and pending memories that say it already: whole, or among their sentences."""
    same = records.where(tx, f"key = ? AND {STANDING} ORDER BY number DESC", record.key)
    if same or record.replaces:  # leaving a sentence out is a correction
        return same
    named = _REFERENCE.findall(record.content)
    recalled = records.where(tx, f"id IN ({marks(named)}) AND {STANDING}", *named)
    recalled = [other for other in recalled if other.circle == record.circle]
    said = _said([record])
    if recalled and said <= _said(recalled):  # several at once, as an answer or a brief has them
        return recalled
    return [other for other in near if said <= _said([other])]


def _said(memories: list[Record]) -> set[str]:
    return {folded(sentence) for memory in memories for sentence in sentences(memory.content)}


def _terms(record: Record) -> list[str]:
    return content_terms(" ".join(sentences(record.content)))
