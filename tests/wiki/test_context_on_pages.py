"""On a page too, a quote stays under what governs it, and turns stale when that changes."""

import pytest

SELLING = "Sell produce from the plot at the gate."
RULES = f"""\
# Allotment rules

The allotment rules apply to every plot holder.

**Allowed**

1. Keep up to four hens in a secure run.

**Not allowed**

1. Light a bonfire on the plot.
2. {SELLING}
"""
PRODUCE = "# Produce\n\nProduce is what grows on a plot. Produce is weighed in the shed.\n"


@pytest.fixture
def notes(vault, write):
    folder = write({"plots.md": RULES, "produce.md": PRODUCE})
    vault.add(folder, embed=False)
    return folder


def published(vault, title):
    vault.review.approve_all()
    page = vault.wiki.page(title)
    return page, (vault.path / page.path).read_text()


def test_a_list_keeps_its_label(vault, notes):
    vault.wiki.compile(topic="Allotment rules")
    _, text = published(vault, "Allotment rules")
    order = [text.index(words) for words in ("Allowed", "four hens", "Not allowed", SELLING)]
    assert order == sorted(order)


def test_a_quote_from_elsewhere_has_its_context_before_it(vault, notes):
    vault.wiki.compile(topic="Produce")
    page, text = published(vault, "Produce")
    assert f"Allotment rules › Not allowed › {SELLING}" in text
    [claim] = [claim for claim in page.claims if claim.text == SELLING]
    assert (claim.support, claim.citations[0].context[-1]) == ("quoted", "Not allowed")


def test_a_saved_answer_has_it(vault, notes):
    vault.ask("Can I sell produce at the gate?", save=True)
    _, text = published(vault, "Can I sell produce at the gate?")
    assert "Not allowed" in text.partition("Sell produce from")[0]


@pytest.mark.parametrize("has_database", [True, False])
@pytest.mark.parametrize(
    ("old", "new", "is_stale"),
    [("**Not allowed**", "**Encouraged**", True), ("every plot", "each plot", False)],
)
def test_a_changed_label_turns_it_stale(vault, notes, clone, old, new, is_stale, has_database):
    vault.wiki.compile(topic="Produce")
    published(vault, "Produce")
    (notes / "plots.md").write_text(RULES.replace(old, new))
    opened = vault if has_database else clone(vault)
    opened.add(notes, embed=False)
    claims = opened.wiki.page("Produce").claims
    assert [claim.stale for claim in claims if SELLING in claim.text] == [is_stale]


def test_a_purge_erases_the_context_too(vault, notes):
    vault.wiki.compile(topic="Produce")
    published(vault, "Produce")
    vault.remove("notes/plots.md", purge=True)
    vault.close()
    files = [file for file in vault.path.rglob("*") if file.is_file() and ".git" not in file.parts]
    assert [file for file in files if b"Not allowed" in file.read_bytes()] == []
