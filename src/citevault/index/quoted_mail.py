"""Count a message once, however many replies quote it.

A quotation stays in the index, since it may be all that is left of its original.
"""

from citevault.evidence.passage import Evidence, Passage
from citevault.evidence.repeats import QUOTED, bare_letters
from citevault.evidence.terms import content_terms
from citevault.index import keywords, passages
from citevault.index.filters import Filter
from citevault.store import Transaction, marks

# No more passages than this are compared.
DEPTH = 200
_NEAREST = 50
_TERMS_SEARCHED = 30


def without_repeats(tx: Transaction, scores: dict[int, float]) -> dict[int, float]:
    """Drop each quotation whose words another of the passages has, and give that its score."""
    best = sorted(scores, key=lambda passage: -scores[passage])[:DEPTH]
    select = f"SELECT id FROM passages WHERE id IN ({marks(best)}) AND shape LIKE ?"
    quoted = {passage for (passage,) in tx.rows(select, *best, f'%, {QUOTED}"%')}
    if not quoted:
        return scores
    # An original and its quotation are cut into passages at different places.
    near = passages.load(tx, sorted({passage + step for passage in best for step in (-1, 0, 1)}))
    blocks = {at: _blocks(evidence.passage) for at, evidence in near.items()}

    def with_neighbours(at: int) -> str:
        around = [each for each in (at - 1, at, at + 1) if each in near]
        alike = [each for each in around if near[each].source == near[at].source]
        own = [each for each in alike if _is_quoted(near[each].passage) == (at in quoted)]
        return "".join(block for each in own for block in blocks[each])

    kept = {passage: with_neighbours(passage) for passage in best if passage not in quoted}
    scores = dict(scores)
    for passage in (passage for passage in best if passage in quoted):
        original = _original_of(blocks[passage], kept, blocks)
        if original is None:
            kept[passage] = with_neighbours(passage)
        else:
            scores[original] = max(scores[original], scores.pop(passage))
    return scores


def is_repeat(tx: Transaction, evidence: Evidence) -> bool:
    """Whether a passage quotes a message that is in the vault, or that was quoted before."""
    if not _is_quoted(evidence.passage):
        return False
    terms = list(dict.fromkeys(content_terms(" ".join(_texts(evidence.passage)))))
    within = Filter(("shared",), kind="file")
    near = list(keywords.nearest(tx, terms[:_TERMS_SEARCHED], within, _NEAREST))
    kept = without_repeats(tx, {passage: 1 / passage for passage in near})  # the oldest first
    dropped = passages.load(tx, [passage for passage in near if passage not in kept])
    return evidence in dropped.values()


def _original_of(
    quotation: list[str], texts: dict[int, str], blocks: dict[int, list[str]]
) -> int | None:
    """The passage that has some of the quotation, and with its neighbours all of it."""
    for passage, text in texts.items():
        if all(block in text for block in quotation):
            own = "".join(blocks[passage])
            if any(block in own for block in quotation):
                return passage
    return None


def _is_quoted(passage: Passage) -> bool:
    return any(label.endswith(f", {QUOTED}") for _, label in passage.locators)


def _blocks(passage: Passage) -> list[str]:
    return list(filter(None, map(bare_letters, _texts(passage))))


def _texts(passage: Passage) -> list[str]:
    return [passage.text[part.start : part.end] for part in passage.parts if part.kind != "heading"]
