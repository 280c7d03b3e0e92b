"""Prepare a whole document's passages for the index."""

from collections.abc import Sequence

from citevault.evidence.passage import Passage
from citevault.index import cards
from citevault.index.passages import Entry, entry
from citevault.index.tables import table_words


def document_entries(passages: Sequence[Passage], where: str, title: str) -> list[Entry]:
    """Make each passage's entry, and add the document's card. `where` has its path's words."""
    entries = [
        entry(passage, f"{where} {of_tables}")
        for passage, of_tables in zip(passages, table_words(passages), strict=True)
    ]
    if not entries:
        return []
    if card := cards.as_terms(cards.card_of(where, title, passages)):
        # More terms lower a passage's score a little, and the last is the one that matters least.
        last = entries[-1]
        entries[-1] = last._replace(context_terms=f"{last.context_terms} {card}".lstrip())
    return entries
