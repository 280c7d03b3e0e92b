import re
import shutil

import pytest
from kitchen import HOLDS, claim, publish, said, states, swap

DESCALED = "The kettle is descaled with citric acid on the first Monday of each month."
MINE = "Ours has a dent from the big earthquake."


def add_mine(wiki):
    swap(wiki / "Kettle.md", "# Kettle\n", f"# Kettle\n\n{MINE}\n")


def test_an_edit_is_kept_as_it_is_and_indexed_as_unchecked(vault, wiki):
    add_mine(wiki)
    swap(wiki / "Kettle.md", "two litres", "ten litres")
    before = (wiki / "Kettle.md").read_bytes()
    [hit] = vault.search("earthquake", mode="keyword").hits
    assert hit.unchecked == [MINE, HOLDS.replace("two", "ten")]
    assert vault.wiki.history("Kettle").revisions[-1].change == "outside"
    answer = vault.ask("How many litres does the kettle hold?")
    supports = {claim.text: claim.support for claim in answer.claims}
    assert supports == {HOLDS: "quoted", HOLDS.replace("two", "ten"): "unchecked"}
    vault.wiki.compile(auto_approve=True)
    assert (wiki / "Kettle.md").read_bytes() == before


def test_a_redraft_carries_added_text_deleted_text_and_own_keys(vault, notes, wiki):
    add_mine(wiki)
    swap(wiki / "Kettle.md", "\nrevision:", "\n# mine\ncolour: [red,  green]\nrevision:")
    swap(wiki / "Kettle.md", f"{DESCALED}[^2]\n", "")
    swap(notes / "kettle.md", "two litres", "three litres")
    vault.wiki.compile()
    assert vault.review.approve_all().refused == []
    text = (wiki / "Kettle.md").read_text()
    assert all(kept in text for kept in (MINE, "# mine\ncolour: [red,  green]\n", "three litres"))
    assert "descaled" not in text and "two litres" not in text


def test_when_both_changed_a_sentence_the_draft_shows_the_conflict(vault, notes, wiki):
    swap(wiki / "Kettle.md", "steel vessel", "copper vessel")
    swap(notes / "kettle.md", "two litres", "three litres")
    done = vault.wiki.compile(auto_approve=True)
    view = vault.review.show(done.drafts[0].id)
    assert done.published == []
    assert "edit_conflict" in {finding.code for finding in view.findings}
    assert "copper vessel" in view.text and "three litres" in view.text


def test_a_renamed_file_is_followed_and_a_deleted_one_is_archived(vault, wiki):
    before = vault.wiki.page("Kettle")
    (wiki / "tools").mkdir()
    (wiki / "Kettle.md").rename(wiki / "tools/Boiler.md")
    (wiki / "Sourdough.md").unlink()
    assert vault.wiki.page(before.id).path == "wiki/self/tools/Boiler.md"
    assert vault.wiki.page("Sourdough").state == "archived"
    assert [hit.kind for hit in vault.search("larder", mode="keyword").hits] == ["source"]
    assert vault.wiki.compile().drafts == []
    vault.wiki.rollback("Sourdough")
    assert "larder" in (wiki / "Sourdough.md").read_text()


def test_a_copy_and_a_new_file_become_pages_of_their_own(vault, wiki):
    before = vault.wiki.page("Kettle")
    shutil.copy(wiki / "Kettle.md", wiki / "Kettle copy.md")
    (wiki / "Cups.md").write_text("We own nine cups.\n")
    assert {"Cups", "Kettle", "Kettle copy"} < states(vault).keys()
    assert vault.wiki.page("Kettle").revision == before.revision
    assert [claim.support for claim in vault.wiki.page("Cups").claims] == ["unchecked"]


def test_a_folder_that_is_gone_is_no_deletion(vault, wiki):
    shutil.rmtree(wiki)
    listed = vault.wiki.pages()
    assert len(listed.pages) == len(list(wiki.iterdir())) == 3
    assert "was gone" in listed.warnings[0]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.rstrip("\n").encode(),
    ],
)
def test_the_way_an_editor_saves_changes_no_verdict(vault, wiki, save):
    before = vault.wiki.page("Kettle")
    (wiki / "Kettle.md").write_bytes(save(before.text))
    assert vault.wiki.page("Kettle").claims == before.claims


def test_an_edit_that_cannot_be_read_is_reported_and_never_overwritten(vault, notes, wiki):
    file = wiki / "Kettle.md"
    text = file.read_text()
    file.write_bytes(edited := f"{text}\nCafé.\n".encode("cp1252"))
    swap(notes / "kettle.md", "two litres", "three litres")
    done = vault.wiki.compile(auto_approve=True)
    assert (done.published, file.read_bytes()) == ([], edited)
    assert any("not UTF-8" in warning for warning in done.warnings)
    file.write_text(f"{text}\nCafé.\n", encoding="utf-8")
    assert "Café." in said(vault.wiki.page("Kettle"))


def test_broken_front_matter_of_ones_own_is_kept(vault, notes, wiki):
    swap(wiki / "Kettle.md", "\nrevision:", "\ntitle: Plan: B\nrevision:")
    swap(notes / "kettle.md", "two litres", "three litres")
    assert vault.wiki.compile(auto_approve=True).published
    assert "title: Plan: B\n" in (wiki / "Kettle.md").read_text()


@pytest.mark.parametrize("proposed", [False, True])
def test_a_redraft_never_takes_the_number_of_a_persons_footnote(vault, notes, wiki, proposed):
    if proposed:
        publish(vault, "Kettle", claim(HOLDS, "notes/kettle.md"))
    mine = "".join(f"\nGranny says {n}.[^{n}] ^tip{n}\n\n[^{n}]: Call {n}.\n" for n in (4, 5))
    swap(wiki / "Kettle.md", "# Kettle\n", f"# Kettle\n{mine}")
    swap(notes / "kettle.md", "two litres", "three litres")
    vault.wiki.compile()
    assert vault.review.approve_all().refused == []
    page = vault.wiki.page("Kettle")
    assert mine in page.text
    assert [c.text for c in page.claims if not c.holds] == ["Granny says 4.", "Granny says 5."]


@pytest.mark.parametrize(("page", "into"), [("Diary", "Kettle"), ("Kettle", "Diary")])
def test_a_merge_keeps_a_persons_footnotes_apart_from_citations(vault, wiki, page, into):
    (wiki / "Diary.md").write_text("It rained.[^1]\n\n[^1]: My diary.\n")
    before = vault.wiki.page("Kettle").claims
    vault.wiki.merge(page, into=into)
    merged = vault.wiki.page(into)
    assert [claim for claim in merged.claims if claim.citations] == before
    assert re.search(r"It rained\.(\[\^\d+\])\n\n\1: My diary\.", merged.text)


@pytest.mark.parametrize("field", [r'title: "\U00999999"', r'tags: "\ud800"'])
def test_a_page_whose_front_matter_escapes_no_character_is_still_found(vault, wiki, field):
    (wiki / "Odd.md").write_text(f"---\n{field}\n---\nWalruses dive.\n", encoding="utf-8")
    assert [hit.kind for hit in vault.search("walruses", mode="keyword").hits] == ["page"]
