"""Phrases of terms in PostgreSQL, scored by FTS5's formula. Its own ranking ignores rarity."""

from collections.abc import Sequence
from typing import Any

from citevault.index.filters import Filter, Sql
from citevault.store import Transaction

K1, B = 1.2, 0.75
# Two spaces, so that no phrase runs from the one into the other.
_WHOLE = "' ' || context || '  ' || body || ' '"


def bm25(
    tx: Transaction, phrases: Sequence[str], within: Filter, limit: int, among: Sequence[int] = ()
) -> dict[int, float]:
    [(passages, terms)] = tx.rows("SELECT passages, terms FROM term_totals")
    if not terms:
        return {}
    rarity = f"greatest(ln(({passages} - count(*) + 0.5)::float8 / (count(*) + 0.5)), 1e-6)"
    norm = f"{K1 * (1 - B)}::float8 + {K1 * B * passages / terms}::float8 * length"
    found, scored, values = [], [], list[Any]()
    for at, phrase in enumerate(phrases):
        select, given = _uses(phrase, _WHOLE)
        # A term's postings are cheaper to read twice than to keep.
        found.append(f"p{at} AS {'' if ' ' in phrase else 'NOT'} MATERIALIZED ({select})")
        weight = f"(SELECT {K1 + 1} * {rarity} FROM p{at})"
        scored.append(
            f"SELECT passage_id, {weight} * uses / (uses + {norm}), FALSE, FALSE FROM p{at}"
        )
        values += given
    # The filter's passages are summed with the rest. As a join, a bad estimate makes it quadratic.
    having, wanted = "sum(score) > 0 AND NOT bool_or(hidden)", within.wanted()
    if among:
        wanted = "SELECT unnest(?::bigint[]) AS id", [[*among]]
    scored.append(f"SELECT id, NULL, FALSE, TRUE FROM ({(hidden := within.hidden())[0]}) AS hidden")
    values += hidden[1]
    if wanted:
        scored.append(f"SELECT id, NULL, TRUE, FALSE FROM ({wanted[0]}) AS wanted")
        having, values = f"{having} AND bool_or(wanted)", values + wanted[1]
    rows = tx.rows(
        f"WITH {', '.join(found)} SELECT id, sum(score)"
        f" FROM ({' UNION ALL '.join(scored)}) AS each (id, score, wanted, hidden)"
        f" GROUP BY id HAVING {having} ORDER BY 2 DESC, id LIMIT ?",
        *(*values, limit),
    )
    return {row[0]: row[1] for row in rows}


def leading(
    tx: Transaction, terms: Sequence[str], within: Filter, limit: int, sure: int
) -> dict[int, float]:
    """Here a score costs little more than reading its postings, so none is spared."""
    return bm25(tx, terms, within, limit)


def in_body(phrases: Sequence[str]) -> Sql:
    each = [_uses(phrase, "' ' || body || ' '", always=True) for phrase in phrases]
    selects = (f"SELECT passage_id FROM ({select}) AS found" for select, _ in each)
    return " UNION ".join(selects), [value for _, values in each for value in values]


def having(term: str) -> Sql:
    return "SELECT passage_id FROM postings WHERE term = posted(?)", [term]


def size(tx: Transaction) -> int:
    return int(tx.value("SELECT passages FROM term_totals"))


def _uses(phrase: str, text: str, *, always: bool = False) -> Sql:
    """Selects how often each passage has it. The text is read only where all its terms are."""
    first, *others = phrase.split()
    own = "FROM postings WHERE term = posted(?)"
    if not (others or always):
        return f"SELECT passage_id, uses, length {own}", [first]
    both = "".join(f" AND passage_id IN (SELECT passage_id {own})" for _ in others)
    # Twice, since two that follow each other share a space.
    without = f"replace(replace({text}, ?, '  '), ?, '  ')"
    uses = f"(octet_length({text}) - octet_length({without})) / octet_length(?)"
    counted = (
        f"SELECT passage_id, length, (SELECT {uses} FROM passage_terms WHERE rowid = passage_id)"
    )
    # The offset keeps the planner from counting once more for the condition.
    select = f"SELECT * FROM ({counted} AS uses {own}{both} OFFSET 0) AS counted WHERE uses > 0"
    return select, [f" {phrase} ", f" {phrase} ", phrase, first, *others]
