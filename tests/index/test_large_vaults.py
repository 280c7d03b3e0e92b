"""The short cuts that a search takes only among thousands of passages."""

import pytest
from databases import sql

SHELVES = "".join(f"# Shelf {number}\n\nClay.\n\n" for number in range(1100))


def first(vault, query):
    return vault.search(query, mode="hybrid", top_k=1).hits[0].quote


@pytest.mark.sqlite_only
def test_stored_signs_follow_edits_and_removals(vault, write):
    notes = write({"a.md": "Walruses dive for clams.", "b.md": SHELVES})
    vault.add(notes)
    assert len(sql(vault, "SELECT block FROM sketches")) == 1
    assert "Walruses" in first(vault, "arctic marine mammal")

    # The new passages take the ids of the removed ones.
    (notes / "b.md").unlink()
    vault.sync(embed=False)
    write({"c.md": "Income tax is due in April."})
    vault.sync(embed=False)
    assert vault.status().pending_vectors == 1
    write({"d.md": SHELVES})
    vault.sync()
    assert len(sql(vault, "SELECT block FROM sketches")) == 1
    assert "tax" in first(vault, "government revenue deadline")
    (notes / "a.md").unlink()
    vault.sync()
    assert vault.search("arctic marine mammal", mode="hybrid").hits == []


def test_common_words_together_outrank_a_rare_word_in_a_long_passage(vault, write):
    texts = ["Kiln."] * 600 + ["Glaze."] * 600 + ["Clay."] * 1500 + ["Kiln glaze, kiln glaze."]
    texts += ["Cobalt " + "and so on, " * 60] * 50
    vault.add(write({"a.md": "".join(f"# A\n\n{text}\n\n" for text in texts)}), embed=False)
    hits = vault.search("cobalt glaze kiln", mode="keyword").hits
    assert "Kiln glaze" in hits[0].quote


def test_a_word_that_nearly_all_passages_have_is_still_found(vault, write):
    sections = "".join(f"# Shelf {number}\n\nIt holds glaze.\n\n" for number in range(5100))
    vault.add(write({"shelves.md": sections + "# Tank\n\nIt holds a walrus.\n"}), embed=False)
    assert "walrus" in vault.search("holds walrus", mode="keyword").hits[0].quote
    assert len(vault.search("glaze narwhal", mode="keyword").hits) == 10
