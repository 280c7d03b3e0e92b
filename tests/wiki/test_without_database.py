"""The Markdown is enough to start again from, and git may do what it likes with it."""

import pytest
from databases import sql, stored
from kitchen import (
    HOLDS,
    NOTES,
    STEEPS,
    as_of_the_first_release,
    claim,
    git,
    publish,
    said,
    states,
    swap,
)

MINE = "Ours has a dent from the big earthquake."
CURRENT = dict.fromkeys(["Green tea", "Kettle", "Sourdough"], "current")


def files_of(vault):
    found = [*vault.path.glob("wiki/**/*.md"), *vault.path.glob("packs/current/*")]
    return {file.relative_to(vault.path): file.read_bytes() for file in found}


def stale(vault):
    return {(finding.page, finding.claim) for finding in vault.check().findings}


@pytest.mark.parametrize("pages_first", [False, True])
def test_pages_come_back_as_they_were(vault, notes, wiki, clone, pages_first):
    (wiki / "Cups.md").write_text("We own nine cups.\n")
    (notes / "sizes.md").write_text(
        "# Sizes\n\n| Cup | Millilitres |\n|---|---|\n| Mug | 300. It is blue. |\n"
    )
    vault.wiki.compile(topic="Sizes", auto_approve=True)
    vault.wiki.guard("Kettle", "frozen")
    publish(vault, "How long?", claim("Green tea steeps for two minutes.", quote=STEEPS))
    copy = clone(vault)
    if pages_first:
        assert states(copy)["Kettle"] == "stale"
        assert copy.doctor().problems
    copy.add(notes, embed=False)
    assert len(copy.wiki.pages().pages) == 6
    for entry in vault.wiki.pages().pages:
        page, again = vault.wiki.page(entry.id), copy.wiki.page(entry.id)
        for field in ("title", "hash", "state", "guard", "confidence", "claims", "links"):
            assert getattr(again, field) == getattr(page, field)
    cited = "SELECT holder, digest, start_line FROM citations WHERE holder LIKE 'page:%'"
    assert sorted(sql(copy, cited)) == sorted(sql(vault, cited))
    assert files_of(copy) == files_of(vault)
    assert copy.doctor().problems == []


@pytest.mark.parametrize("checksums", [True, False])
def test_an_outdated_sentence_is_stale_everywhere_until_it_is_redrafted(
    vault, notes, wiki, clone, checksums, tmp_path
):
    if not checksums:
        as_of_the_first_release(wiki)
    copy = clone(vault)
    swap(notes / "kettle.md", "# Kettle\n", "# Kettle\n\nIt stands by the window.\n")
    swap(notes / "kettle.md", "two litres", "three litres")
    copy.add(notes, embed=False)
    assert states(copy) == CURRENT | {"Kettle": "stale"}
    [finding] = copy.check().findings
    assert finding.claim == HOLDS and "three litres" in finding.new.quote
    assert "two litres" not in copy.ask("How many litres does the kettle hold?").text
    assert copy.doctor().problems == []
    copy.wiki.export(tmp_path / "pack")
    copy.wiki.compile()
    assert copy.review.approve_all().refused == []
    text = copy.wiki.page("Kettle").text
    assert "three litres" in text and "two litres" not in text and "citevault_" not in text
    assert states(copy) == CURRENT


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## Brewing", "## Myths"),
        ("from the kettle.", "from the kettle. But that is wrong."),
        ("six", "ten"),
    ],
)
def test_a_clone_finds_the_same_claims_stale_as_the_vault(vault, notes, wiki, clone, old, new):
    swap(notes / "tea.md", old, new)
    (notes / "bread.md").rename(notes / "loaves.md")
    copy = clone(vault)
    copy.add(notes, embed=False)
    assert stale(copy) == stale(vault) != set()
    copy.wiki.guard("Green tea", "protected")
    again = clone(copy)
    again.add(notes, embed=False)
    assert stale(again) == stale(vault)
    (notes / "tea.md").write_text(NOTES["tea.md"])
    assert states(copy) == states(again) == CURRENT


def test_hand_edits_are_told_from_generated_text_without_the_database(vault, notes, wiki, clone):
    swap(wiki / "Kettle.md", "# Kettle\n", f"# Kettle\n\n{MINE}\n")
    swap(wiki / "Kettle.md", "citric acid", "vinegar")
    swap(wiki / "Kettle.md", "author: owner", "author: walrus")
    vault.wiki.rename("Kettle", "Boiler")
    swap(notes / "kettle.md", "two litres", "three litres")
    copy = clone(vault)
    copy.add(notes, embed=False)
    copy.wiki.compile()
    copy.review.approve(*(item.id for item in copy.review.items().items), override="Mine.")
    text = copy.wiki.page("Boiler").text
    assert all(kept in text for kept in (MINE, "vinegar", "\nauthor: walrus", "three litres"))
    assert "two litres" not in text and "Kettle" not in states(copy)


def test_a_purge_reaches_a_stale_sentence_that_came_from_a_file(vault, notes, wiki, clone):
    swap(notes / "bread.md", "twelve", "nine")
    copy = clone(vault)
    copy.add(notes, embed=False)
    copy.wiki.rename("Sourdough", "Loaves")
    copy.remove("notes/bread.md", purge=True)
    assert [word for word in (b"twelve", b"yeast") if word in stored(copy)] == []
    assert copy.doctor().problems == []


def test_a_source_that_was_renamed_and_edited_is_found_by_its_quotes(vault, notes, wiki, clone):
    swap(notes / "kettle.md", "two litres", "three litres")
    (notes / "kettle.md").rename(notes / "boiler.md")
    copy = clone(vault)
    copy.add(notes, embed=False)
    assert stale(copy) == {("Kettle", HOLDS)}
    copy.remove("notes/boiler.md", purge=True)
    assert b"litres" not in stored(copy)


@pytest.mark.parametrize("is_kept", [True, False])
def test_files_that_took_a_cited_files_name_are_not_taken_for_it(
    vault, notes, wiki, clone, is_kept
):
    text = (notes / "kettle.md").read_text()
    if is_kept:
        (notes / "boiler.md").write_text(f"{text}\n## Later\n\nIt was moved.\n")
    (notes / "kettle.md").write_text("Walruses doze on ice floes.\n")
    copy = clone(vault)
    copy.add(notes, embed=False)
    assert (states(copy)["Kettle"] == "current") == is_kept
    (notes / "kettle.md").rename(notes / "walrus.md")
    (notes / "kettle.md").write_text("Zebras graze at dawn.\n")
    copy.check()
    copy.remove("notes/walrus.md", purge=True)
    assert HOLDS in copy.wiki.page("Kettle").text


def test_a_dispute_comes_back(vault, notes, wiki, clone):
    other = STEEPS.replace("two", "five")
    (notes / "cafe.md").write_text(f"# Cafe\n\n{other}\n")
    vault.sync()
    vault.review.approve(
        vault.wiki.propose("Cafe", [claim(other, "notes/cafe.md")]).id, override="So."
    )
    copy = clone(vault)
    copy.add(notes, embed=False)
    assert states(copy) == states(vault) and states(copy)["Cafe"] == "disputed"


def test_drafts_come_back_with_their_edits(vault, notes, clone):
    vault.wiki.compile()
    [file] = (vault.path / "wiki/.drafts").glob("Kettle *.md")
    swap(file, "# Kettle\n", f"# Kettle\n\n{MINE}\n")
    copy = clone(vault)
    assert copy.review.items().items == [] and copy.doctor().problems
    copy.add(notes, embed=False)
    assert len(copy.review.items().items) == 3
    swap(notes / "kettle.md", "two litres", "three litres")
    copy.wiki.compile()
    assert copy.review.approve_all().refused == []
    assert said(copy.wiki.page("Kettle"))[:2] == [MINE, HOLDS.replace("two", "three")]
    assert copy.doctor().problems == []


def test_a_pull_brings_pages_with_their_citations_and_changes_no_file(vault, notes, wiki, clone):
    git(vault, "init", "-b", "main")
    git(vault, "add", "-A")
    git(vault, "commit", "-m", "Pages")
    copy = clone(vault)
    copy.add(notes, embed=False)
    assert states(copy) == CURRENT
    swap(notes / "kettle.md", "two litres", "three litres")
    vault.wiki.compile(auto_approve=True)
    publish(vault, "Steeping", claim(STEEPS))
    vault.wiki.archive("Sourdough")
    git(vault, "add", "-A")
    git(vault, "commit", "-m", "More")
    git(copy, "pull", vault.path, "main")
    assert states(copy) == states(vault)
    assert copy.wiki.page("Kettle").claims == vault.wiki.page("Kettle").claims
    assert git(copy, "status", "--porcelain") == ""
    assert copy.doctor().problems == []


@pytest.mark.parametrize("branch", ["no wiki", "fewer pages", "older pages"])
def test_reading_on_another_branch_writes_nothing_and_loses_nothing(vault, notes, branch):
    def commit():
        git(vault, "add", "-A")
        git(vault, "commit", "-m", "Work")

    git(vault, "init", "-b", "main")
    if branch != "no wiki":
        vault.wiki.compile(topic="Green tea", auto_approve=True)
    commit()
    git(vault, "branch", "other")
    if branch == "older pages":
        swap(notes / "tea.md", "six months", "ten months")
    vault.wiki.compile(auto_approve=True)
    commit()
    before = {page.id: page.hash for page in vault.wiki.pages().pages}
    git(vault, "switch", "other")
    vault.search("kettle", mode="keyword")
    assert {page.id for page in vault.wiki.pages().pages} == before.keys()
    assert vault.doctor().problems
    assert git(vault, "status", "--porcelain") == ""
    git(vault, "switch", "main")
    assert {page.id: page.hash for page in vault.wiki.pages().pages} == before
    assert states(vault) == CURRENT
    assert git(vault, "status", "--porcelain") == ""
    assert vault.doctor().problems == []
