"""A file that is imported brings no credential and no purged sentence into the vault."""

import pytest
from databases import dump
from kitchen import HOLDS, STEEPS, as_of_the_first_release, claim, git, said, states, swap

from citevault.store.git import enable

TOKEN = "ghp_" + "Zq81" * 9
TEA_WORDS = (b"oxidised", b"sweeter", b"aroma", b"Brewing")
OF_BREAD = "A finished loaf goes well with a pot of green tea."
MINE = "Ours comes from the corner shop."


def retained(vault):
    """Everything that the vault holds, apart from the Markdown files."""
    own_files = [file for file in vault.path.glob(".citevault/**/*") if file.is_file()]
    return b"".join(file.read_bytes() for file in own_files) + repr(dump(vault)).encode()


def tea_in(vault):
    held = retained(vault)
    return [word for word in TEA_WORDS if word in held]


def kept(vault):
    return [file.read_bytes() for file in vault.path.glob(".citevault/kept/*")]


def test_an_older_branch_brings_no_purged_sentence_back(vault, wiki):
    enable(vault.path)
    git(vault, "add", "--all")
    git(vault, "commit", "-m", "Before")
    git(vault, "branch", "older")
    vault.remove("notes/tea.md", purge=True)
    git(vault, "checkout", "older")

    assert set(said(vault.wiki.page("Green tea"))) == {"(Purged.)", OF_BREAD}
    assert vault.search("aroma", mode="keyword").hits == []
    assert git(vault, "status", "--porcelain") == ""
    git(vault, "checkout", "-")
    assert "aroma" not in vault.wiki.diff("Green tea").diff
    assert tea_in(vault) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_older_file_keeps_a_persons_words_and_doctor_rewrites_it(vault, wiki, encoding):
    file = wiki / "Green tea.md"
    older = file.read_text().replace("## Storage\n", f"## Storage\n\n{MINE}\n")
    vault.remove("notes/tea.md", purge=True)
    file.write_text(older, encoding=encoding, newline="\r\n")

    page = vault.wiki.page("Green tea")
    assert set(said(page)) == {"(Purged.)", OF_BREAD, MINE} and "purged source" in page.warnings[0]
    assert tea_in(vault) == []
    assert "aroma" in file.read_text(encoding=encoding)
    assert [problem.subject for problem in vault.doctor(repair=True).repaired] == [page.path]
    assert "aroma" not in file.read_text() and MINE in file.read_text()


@pytest.mark.parametrize("first_release", [False, True])
def test_a_clone_leaves_out_what_was_purged_elsewhere(vault, notes, wiki, clone, first_release):
    (notes / "sizes.md").write_text("# Sizes\n\n| Cup | Note |\n|---|---|\n| Mug | Tall. Blue. |\n")
    vault.wiki.compile(topic="Sizes", auto_approve=True)
    older = {file.name: file.read_bytes() for file in wiki.iterdir()}
    vault.remove("notes/tea.md", purge=True)
    vault.remove("notes/sizes.md", purge=True)
    copy = clone(vault)
    for name, data in older.items():
        (copy.path / "wiki/self" / name).write_bytes(data)
    if first_release:
        as_of_the_first_release(copy.path / "wiki/self")

    assert said(copy.wiki.page("Sizes")) == ["(Purged.)"]
    assert HOLDS in said(copy.wiki.page("Kettle"))
    assert b"aroma" not in retained(copy) and b"Tall" not in retained(copy)


def test_a_clone_leaves_out_every_version_of_what_was_purged(vault, notes, wiki, clone):
    older = (wiki / "Green tea.md").read_bytes()
    first = (notes / "tea.md").read_text()
    (notes / "tea.md").write_text(f"{first}\nA last line.\n")
    vault.sync(embed=False)
    vault.remove("notes/tea.md", purge=True)
    copy = clone(clone(vault))
    (copy.path / "wiki/self/Green tea.md").write_bytes(older)
    (notes / "tea.md").unlink()
    (notes / "draft.md").write_text(first)
    copy.add(notes, embed=False)

    assert set(said(copy.wiki.page("Green tea"))) == {"(Purged.)", OF_BREAD}
    assert tea_in(copy) == []
    copy.add(notes / "draft.md", embed=False)
    assert copy.read("notes/draft.md").text == first


@pytest.mark.parametrize("restored", [["Cafe"], ["Cafe", "Green tea"]])
def test_a_disputes_notice_brings_no_purged_sentence_back(vault, notes, wiki, restored):
    other = STEEPS.replace("two", "five")
    (notes / "cafe.md").write_text(f"# Cafe\n\n{other}\n")
    vault.sync()
    proposal = vault.wiki.propose("Cafe", [claim(other, "notes/cafe.md")])
    vault.review.approve(proposal.id, override="So.")
    older = {title: (wiki / f"{title}.md").read_text() for title in restored}
    vault.remove("notes/tea.md", purge=True)
    for title, text in older.items():
        assert "two minutes" in text
        (wiki / f"{title}.md").write_text(text)

    assert said(vault.wiki.page("Cafe")) == [other]
    assert b"two minutes" not in retained(vault)
    vault.doctor(repair=True)


def test_a_purged_sentence_that_is_pasted_into_a_draft_is_left_out(vault, wiki):
    lines = (wiki / "Green tea.md").read_text().split("\n")
    pasted = "\n\n".join(line for line in lines if "[^4]" in line).replace("[^4]", "[^9]")
    assert "aroma" in pasted
    vault.remove("notes/tea.md", purge=True)
    item = vault.review.show(vault.wiki.propose("Size", [claim(HOLDS, "notes/kettle.md")]).id)

    edited = vault.review.edit(item.id, f"{item.text}\n{pasted}\n")

    assert said(edited) == [HOLDS, "(Purged.)"] and tea_in(vault) == []


def test_a_source_that_is_added_again_is_no_longer_left_out(vault, notes, wiki):
    older = (wiki / "Green tea.md").read_text()
    vault.remove("notes/tea.md", purge=True)
    vault.add(notes / "tea.md", embed=False)
    (wiki / "Green tea.md").write_text(older)
    assert STEEPS in said(vault.wiki.page("Green tea"))


def test_doctor_is_clean_after_a_purge_and_a_lost_database(vault, notes, wiki, clone):
    vault.remove("notes/tea.md", purge=True)
    copy = clone(vault)
    (notes / "tea.md").unlink()
    copy.add(notes, embed=False)
    assert copy.doctor().problems == []
    assert copy.wiki.page("Green tea").claims[0].reason == "Its source was purged."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_credential_typed_into_a_page_is_masked_and_not_committed(vault, wiki, encoding):
    enable(vault.path)
    file = wiki / "Ops [new].md"
    file.write_text(f"# Ops\n\nThe token is {TOKEN} for the box.\n", encoding=encoding)
    typed = file.read_bytes()
    git(vault, "add", "wiki")

    changed = vault.wiki.guard("Kettle", "protected")

    assert any(f"{file.name} has a credential in line 3" in note for note in changed.warnings)
    assert "[removed: credential] for the box" in vault.wiki.page("Ops [new]").text
    assert TOKEN.encode() not in retained(vault)
    committed = git(vault, "ls-tree", "-r", "--name-only", "HEAD")
    assert "Kettle.md" in committed and "Ops" not in committed
    [problem] = vault.doctor().problems
    assert f"{file.name} has a credential in line 3" in problem.message
    assert file.read_bytes() == typed and kept(vault) == []

    vault.wiki.rename("Ops [new]", "Operations")

    assert kept(vault) == [typed]
    assert "[removed: credential]" in git(vault, "show", "HEAD:wiki/self/Operations.md")


def test_a_credential_in_a_generated_page_leaves_its_citations_alone(vault, wiki):
    file = wiki / "Kettle.md"
    clean = file.read_text()
    swap(file, "# Kettle\n", f"# Kettle\n\nIts app has the token {TOKEN} now.\n")
    page = vault.wiki.page("Kettle")
    assert TOKEN not in page.text and page.claims[1].support == "quoted"
    assert states(vault)["Kettle"] == "current"
    file.write_text(clean)
    assert vault.wiki.pages().warnings == []


def test_a_credential_typed_into_a_draft_is_masked_and_its_file_is_kept(vault, notes):
    vault.wiki.compile(topic="Kettle")
    [file] = (vault.path / "wiki/.drafts").iterdir()
    swap(file, "# Kettle\n", f"# Kettle\n\nIts app has the token {TOKEN} now.\n")
    typed = file.read_bytes()

    [item] = vault.review.items().items

    assert "credential" in {finding.code for finding in item.findings}
    assert TOKEN not in vault.review.show(item.id).text
    assert kept(vault) == [typed]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_kept_copy_of_a_page_has_no_purged_sentence(vault, wiki, encoding):
    file = wiki / "Green tea.md"
    older = file.read_text().replace("## Storage\n", f"## Storage\n\nThe token is {TOKEN} now.\n")
    vault.remove("notes/tea.md", purge=True)
    file.write_text(older, encoding=encoding)

    vault.doctor(repair=True)

    [copy] = kept(vault)
    assert TOKEN.encode() in copy and tea_in(vault) == []
