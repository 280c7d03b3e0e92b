"""A credential in the name of a file or a folder reaches no page, pack, agent or commit."""

from pprint import pformat

import pytest
from kitchen import git
from planted import PASSWORD, TOKEN, drawn

from citevault.store.git import enable

OTHER_TOKEN = "gh" + "p_" + drawn("other", 36)
TEXT = "The ferry to {} leaves at noon from the north pier. It takes bicycles on board.\n"


def test_a_source_is_indexed_under_a_masked_name(vault, write, as_agent):
    enable(vault.path)
    files = {
        f"ferry {TOKEN}.md": TEXT.format("Mull"),
        f"ferry {OTHER_TOKEN}.md": TEXT.format("Skye"),
        f"password={PASSWORD}/index.md": TEXT.format("Iona"),
    }
    synced = vault.add(write(files, f"vault/notes {TOKEN}"), embed=False)
    assert vault.wiki.compile(auto_approve=True).published

    names = {file.source for file in vault.status().files}
    assert len(names) == 3 and all("(removed" in name for name in names)
    assert "A credential was masked in its name." in repr(synced)
    agent = as_agent("ana")
    shown = pformat(
        [agent.status(), agent.search("ferry", mode="keyword"), *map(agent.read, names)]
    )
    shown += git(vault, "log", "--patch")
    assert "llms.txt" in shown and "north pier" in shown
    for secret in (TOKEN, OTHER_TOKEN, PASSWORD):
        assert [line for line in shown.splitlines() if secret in line] == []


def test_a_file_with_a_credential_in_its_name_is_not_committed(vault, wiki):
    enable(vault.path)
    (wiki / f"Scan {TOKEN}.txt").write_text("The box is in the hall.\n")

    changed = vault.wiki.guard("Kettle", "protected")

    assert "left out of the commit" in changed.warnings[-1]
    assert TOKEN not in git(vault, "log", "--patch") + repr(changed)


def test_a_hand_written_page_stays_while_its_file_has_such_a_name(vault):
    file = vault.path / "wiki/self/Ferry.md"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(TEXT.format("Mull"))
    page_id = vault.wiki.page("Ferry").id

    file = file.rename(file.with_name(f"Ferry {TOKEN}.md"))
    for _ in range(2):
        listed = vault.wiki.pages()
        assert [page.id for page in listed.pages] == [page_id]
        assert "has a credential in its name" in listed.warnings[0]

    file.rename(file.with_name("Boats.md"))
    assert [(page.id, page.path) for page in vault.wiki.pages().pages] == [
        (page_id, "wiki/self/Boats.md")
    ]


@pytest.mark.parametrize("name", ["wifi password={}.md", "password={}/wifi.md"])
def test_files_whose_names_differ_only_in_a_password_stay_apart(vault, write, name):
    first, second = name.format(PASSWORD), name.format(PASSWORD + "2")
    notes = write({first: "Otters float on their backs."})
    vault.add(notes, embed=False)
    write({second: "Seals bark at the pier."})
    vault.add(notes / second, embed=False)
    assert len({file.source for file in vault.status().files}) == 2

    vault.remove(str(notes / second.partition("/")[0]), purge=True)

    vault.sync(embed=False)
    [hit] = vault.search("otters seals", mode="keyword").hits
    assert "Otters" in vault.read(hit.source).text and PASSWORD not in hit.source
