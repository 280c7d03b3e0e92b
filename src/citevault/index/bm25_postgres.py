"""Score passages by BM25 in PostgreSQL, with FTS5's formula. Its own ranking ignores rarity."""

from collections.abc import Sequence
from typing import Any

from citevault.index.filters import Filter, Sql
from citevault.store import Transaction

K1 = 1.2
B = 0.75
# Two spaces, so that no phrase runs from the context into the body.
_WHOLE = "' ' || context || '  ' || body || ' '"


def bm25(
    tx: Transaction, phrases: Sequence[str], within: Filter, limit: int, among: Sequence[int] = ()
) -> dict[int, float]:
    [(passages, terms)] = tx.rows("SELECT passages, terms FROM term_totals")
    if not terms:
        return {}
    rarity = f"greatest(ln(({passages} - count(*) + 0.5)::float8 / (count(*) + 0.5)), 1e-6)"
    norm = f"{K1 * (1 - B)}::float8 + {K1 * B * passages / terms}::float8 * length"
    found = []
    scored = []  # each selects (id, score, wanted, hidden)
    values: list[Any] = []
    for number, phrase in enumerate(phrases):
        table = f"p{number}"
        select, phrase_values = _uses(phrase, _WHOLE)
        # A single term's postings are cheaper to read twice than to keep.
        materialized = "MATERIALIZED" if " " in phrase else "NOT MATERIALIZED"
        found.append(f"{table} AS {materialized} ({select})")
        weight = f"(SELECT {K1 + 1} * {rarity} FROM {table})"
        scored.append(
            f"SELECT passage_id, {weight} * uses / (uses + {norm}), FALSE, FALSE FROM {table}"
        )
        values += phrase_values
    # The filter's passages are summed with the rest. As a join, a bad estimate makes it quadratic.
    having = "sum(score) > 0 AND NOT bool_or(hidden)"
    hidden, hidden_values = within.hidden()
    scored.append(f"SELECT id, NULL, FALSE, TRUE FROM ({hidden}) AS hidden")
    values += hidden_values
    wanted = within.wanted()
    if among:
        wanted = "SELECT unnest(?::bigint[]) AS id", [list(among)]
    if wanted:
        select, wanted_values = wanted
        scored.append(f"SELECT id, NULL, TRUE, FALSE FROM ({select}) AS wanted")
        having += " AND bool_or(wanted)"
        values += wanted_values
    rows = tx.rows(
        f"WITH {', '.join(found)} SELECT id, sum(score)"
        f" FROM ({' UNION ALL '.join(scored)}) AS each (id, score, wanted, hidden)"
        f" GROUP BY id HAVING {having} ORDER BY 2 DESC, id LIMIT ?",
        *values,
        limit,
    )
    return {row[0]: row[1] for row in rows}


def leading(
    tx: Transaction, terms: Sequence[str], within: Filter, limit: int, sure: int
) -> dict[int, float]:
    """Score every passage. Here that costs little more than reading its postings."""
    return bm25(tx, terms, within, limit)


def in_body(phrases: Sequence[str]) -> Sql:
    each = [_uses(phrase, "' ' || body || ' '", always=True) for phrase in phrases]
    selects = (f"SELECT passage_id FROM ({select}) AS found" for select, _ in each)
    return " UNION ".join(selects), [value for _, values in each for value in values]


def having(term: str) -> Sql:
    return "SELECT passage_id FROM postings WHERE term = posted(?)", [term]


def known(tx: Transaction, terms: Sequence[str]) -> list[str]:
    rows = tx.rows(
        "SELECT wanted FROM unnest(?::text[]) AS wanted,"
        " LATERAL (SELECT 1 FROM postings WHERE term = posted(wanted) LIMIT 1) AS found",
        list(terms),
    )
    return [row[0] for row in rows]


def size(tx: Transaction) -> int:
    return int(tx.value("SELECT passages FROM term_totals"))


def _uses(phrase: str, text: str, *, always: bool = False) -> Sql:
    """Select how often each passage has a phrase. Only texts that have all its terms are read."""
    first, *others = phrase.split()
    own = "FROM postings WHERE term = posted(?)"
    if not (others or always):
        return f"SELECT passage_id, uses, length {own}", [first]
    both = "".join(f" AND passage_id IN (SELECT passage_id {own})" for _ in others)
    # Replaced twice, since two uses in a row share the space between them.
    without = f"replace(replace({text}, ?, '  '), ?, '  ')"
    uses = f"(octet_length({text}) - octet_length({without})) / octet_length(?)"
    counted = (
        f"SELECT passage_id, length, (SELECT {uses} FROM passage_terms WHERE rowid = passage_id)"
    )
    # The offset keeps the planner from counting once more for the condition.
    select = f"SELECT * FROM ({counted} AS uses {own}{both} OFFSET 0) AS counted WHERE uses > 0"
    return select, [f" {phrase} ", f" {phrase} ", phrase, first, *others]
