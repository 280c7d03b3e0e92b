import shutil

import pytest
from databases import another_database, stored
from kitchen import NOTES, STEEPS, claim, publish, said, states, swap

from citevault import Extraction, Vault
from citevault.sources import formats
from citevault.sources.formats import html
from citevault.store import versions

TABLE = "# Prices\n\n| Leaf | Price |\n|---|---|\n| Sencha | 4 |\n| Bancha | 2 |\n"


def stale(vault):
    return {(f.page, f.claim) for f in vault.check().findings if f.code == "stale"}


def test_exactly_the_claims_on_changed_lines_turn_stale_until_the_text_returns(vault, notes, wiki):
    swap(notes / "tea.md", "two minutes", "ten minutes")
    findings = vault.check().findings
    assert {(f.page, f.claim) for f in findings} == {("Green tea", STEEPS), ("Kettle", STEEPS)}
    assert (findings[0].old.quote, findings[0].new.quote) == (STEEPS, STEEPS.replace("two", "ten"))
    assert states(vault) == {"Green tea": "stale", "Kettle": "stale", "Sourdough": "current"}
    swap(notes / "tea.md", "ten minutes", "two minutes")
    assert stale(vault) == set()


def test_a_stale_claim_is_marked_in_search_and_is_no_answer_even_before_a_sync(vault, notes, wiki):
    swap(notes / "tea.md", "two minutes", "ten minutes")
    hits = [hit for hit in vault.search("steeps", mode="keyword").hits if hit.kind == "page"]
    assert {(hit.state, *hit.stale) for hit in hits} == {("stale", STEEPS)}
    assert "two minutes" not in vault.ask("How long does green tea steep?").text
    assert not vault.verify(STEEPS).claims[0].holds


def test_text_that_only_moved_is_anchored_anew_and_history_keeps_the_old_lines(vault, notes):
    file = publish(vault, "Steeping", claim(STEEPS))
    [old] = vault.wiki.page("Steeping").claims[0].citations
    swap(notes / "tea.md", "# Green tea\n", "# Green tea\n\nA new first line.\n")
    assert stale(vault) == set()
    (notes / "tea.md").rename(notes / "leaves.md")
    assert stale(vault) == set()
    [new] = vault.wiki.page("Steeping").claims[0].citations
    assert (new.source, new.start_line) == ("notes/leaves.md", 9)
    assert vault.read(old.source, digest=old.digest, lines=(7, 7)).text.strip() == STEEPS
    assert "notes/tea.md:7" in file.read_text()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## Brewing", "## Myths"),
        (STEEPS, f"{STEEPS} However, that is a myth."),
        (STEEPS, f"**Never**\n\n{STEEPS}"),
        (STEEPS, f"<!--\n{STEEPS}\n-->"),
        (STEEPS, f"~~{STEEPS}~~"),
    ],
)
def test_the_same_words_in_another_context_are_stale(vault, notes, old, new):
    publish(vault, "Steeping", claim(STEEPS))
    swap(notes / "tea.md", old, new)
    assert stale(vault) == {("Steeping", STEEPS)}


def test_a_changed_neighbour_is_told_apart_until_the_page_is_approved_again(vault, notes):
    publish(vault, "Steeping", claim(STEEPS))
    swap(notes / "tea.md", STEEPS, f"Warm the pot first. {STEEPS}")
    [finding] = vault.check().findings
    assert (finding.code, finding.severity, finding.claim) == ("neighbour", "warning", STEEPS)
    assert finding.new.quote == f"Warm the pot first. {STEEPS}"
    assert states(vault) == {"Steeping": "current"}
    vault.wiki.compile()
    vault.review.approve_all()
    assert vault.check().findings == []
    assert said(vault.wiki.page("Steeping")) == [STEEPS]


def test_a_better_reader_makes_only_the_misread_claims_stale(vault, write, monkeypatch):
    before = "# Terms\n\n1. Remove the filter.\n\nRent is due monthly. The dose is 50 mg.\n"
    after = "# 7.2 Terms\n\n(c) Remove the filter.\n\nRent is due monthly. The dose is 50 µg.\n"
    notes = write({"terms.html": "first"})
    readings = {b"first": before}
    monkeypatch.setattr(html, "extract", lambda document: Extraction(readings[document.data]))
    vault.add(notes, embed=False)
    quotes = ["Rent is due monthly.", "The dose is 50 mg.", "Remove the filter."]
    publish(vault, "Lease", *(claim(quote, "notes/terms.html") for quote in quotes))
    [cited] = vault.wiki.page("Lease").claims[1].citations

    readings[b"first"] = after
    monkeypatch.setattr(formats, "VERSION", formats.VERSION + 1)
    assert [finding.claim for finding in vault.check().findings] == ["The dose is 50 mg."]
    assert "50 mg" in vault.read(cited.source, digest=cited.digest).text

    # The author's own edits still count, also when the versions between are old enough to prune.
    readings[b"second"] = after.replace("(c)", "Never:\n\n(c)").replace(
        "Rent", "# 7.2 Terms\n\nRent"
    )
    (notes / "terms.html").write_text("second")
    vault.sync(embed=False)
    with vault._context.db.write() as tx:
        versions.prune(tx, keep_days=-1)
    assert stale(vault) == {("Lease", "The dose is 50 mg."), ("Lease", "Remove the filter.")}


@pytest.mark.parametrize(
    ("old", "new", "count"), [("| 2 |", "| 3 |", 0), ("Price |", "Stock |", 1)]
)
def test_a_row_depends_on_its_header_but_not_on_other_rows(vault, write, old, new, count):
    notes = write({"prices.md": TABLE})
    vault.add(notes, embed=False)
    publish(vault, "Sencha", claim("Leaf: Sencha; Price: 4", "notes/prices.md", "| Sencha | 4 |"))
    swap(notes / "prices.md", old, new)
    assert len(stale(vault)) == count


def test_whatever_cites_a_claim_turns_stale_with_it(vault, notes):
    publish(vault, "Steeping", claim(STEEPS))
    publish(vault, "Summary", claim(STEEPS, "wiki/self/Steeping.md"))
    swap(notes / "tea.md", "two minutes", "ten minutes")
    assert stale(vault) == {("Steeping", STEEPS), ("Summary", STEEPS)}


def test_after_a_deletion_and_a_move_a_redraft_uses_the_survivors(vault, notes, wiki):
    (notes / "bread.md").unlink()
    (notes / "tea.md").rename(notes / "leaves.md")
    assert {page for page, _ in stale(vault)} == {"Green tea", "Sourdough"}
    vault.wiki.compile(auto_approve=True)
    page = vault.wiki.page("Green tea")
    assert {c.source for claim in page.claims for c in claim.citations} == {"notes/leaves.md"}
    assert page.state == "current"


def test_a_stale_proposed_page_keeps_its_other_claims_when_redrafted(vault, notes):
    keeps = "The leaves keep their aroma for six months in a closed tin."
    publish(vault, "Tips", claim(STEEPS), claim(keeps))
    swap(notes / "tea.md", "two minutes", "ten minutes")
    vault.wiki.compile()
    vault.review.approve_all()
    assert said(vault.wiki.page("Tips")) == [STEEPS.replace("two", "ten"), keeps]


def test_check_works_in_a_fresh_clone_that_has_no_database(vault, notes, wiki, tmp_path):
    shutil.copytree(vault.path, tmp_path / "clone", ignore=shutil.ignore_patterns(".citevault"))
    another_database()
    with Vault.open(tmp_path / "clone") as clone:
        clone.add(notes, embed=False)
        assert stale(clone) == set()
        (notes / "bread.md").write_text(NOTES["bread.md"].replace("twelve", "nine"))
        assert [page for page, _ in stale(clone)] == ["Sourdough"]


def test_a_purge_leaves_no_trace_in_pages_drafts_history_or_packs(vault, notes, wiki):
    vault.wiki.propose("Resting", [claim("The dough rests for twelve hours", "notes/bread.md")])
    vault.wiki.rename("Sourdough", "Loaves")
    dependants = vault.remove("notes/bread.md", dry_run=True).dependants
    assert "wiki/self/Loaves.md" in {dependant.holder for dependant in dependants}
    assert vault.remove("notes/bread.md", purge=True).unreachable
    assert [word for word in (b"twelve", b"yeast") if word in stored(vault)] == []
    assert states(vault)["Loaves"] == "stale"
    assert STEEPS in said(vault.wiki.page("Green tea"))
