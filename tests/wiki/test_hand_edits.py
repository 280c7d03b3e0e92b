import re
import shutil

import pytest
from databases import sql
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


def test_a_new_file_becomes_a_page(vault, wiki):
    (wiki / "Cups.md").write_text("We own nine cups.\n")
    assert [claim.support for claim in vault.wiki.page("Cups").claims] == ["unchecked"]


@pytest.mark.parametrize(
    "name",
    [
        "Kettle 2.md",
        "Kettle (conflicted copy 2031-04-05).md",
        "Kettle.sync-conflict-20310405-101500-A.md",
    ],
)
def test_a_copy_of_a_page_is_reported_and_is_neither_read_nor_deleted(vault, wiki, name):
    copy = wiki / name
    copy.write_text(text := (wiki / "Kettle.md").read_text().replace("two litres", "walrus tears"))
    assert vault.search("walrus", mode="keyword").hits == []
    listed = vault.wiki.pages()
    assert len(listed.pages) == 3 and name in listed.warnings[0]
    assert any(name in problem.message for problem in vault.doctor().problems)
    vault.wiki.archive("Kettle")
    (wiki / "Cups.md").write_text("We own nine cups.\n")
    assert states(vault).keys() == {"Cups", "Green tea", "Sourdough"}
    assert copy.read_text() == text
    copy.unlink()


def test_a_second_file_becomes_the_page_or_one_of_its_own_when_a_person_says_so(vault, wiki):
    kettle = vault.wiki.page("Kettle")
    for name in ("Boiler.md", "Urn.md"):
        shutil.copy(wiki / "Kettle.md", wiki / name)
    assert len(states(vault)) == 3
    swap(wiki / "Urn.md", f'id: "{kettle.id}"\n', "")
    assert vault.wiki.page("Urn").claims == kettle.claims
    (wiki / "Kettle.md").unlink()
    assert vault.wiki.page(kettle.id).path == "wiki/self/Boiler.md"


def test_keys_that_the_first_release_did_not_store_are_read_again(vault, wiki):
    (wiki / "Cups.md").write_text("---\nauthor: Walrus\n---\nWe own nine cups.\n")
    cups = vault.wiki.page("Cups")
    forget = "UPDATE revisions SET content = replace(content, ?, '') WHERE page_id = ?"
    sql(vault, forget, r"author: Walrus\n", cups.id)
    sql(vault, "UPDATE pages SET hash = 'without that key' WHERE id = ?", cups.id)
    sql(vault, "INSERT INTO upkeep (task) VALUES ('reread_pages')")
    vault.wiki.rename("Cups", "Mugs")
    assert "\nauthor: Walrus\n" in (wiki / "Mugs.md").read_text()


def test_a_folder_that_is_gone_is_no_deletion(vault, wiki):
    shutil.rmtree(wiki)
    listed = vault.wiki.pages()
    assert len(listed.pages) == 3 and "not in this checkout" in listed.warnings[0]
    assert not wiki.exists()
    assert len(vault.doctor(repair=True).repaired) == len(list(wiki.iterdir())) == 3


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
