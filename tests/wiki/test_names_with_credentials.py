"""A credential in the name of a file or a folder reaches no page, pack, agent or commit."""

from pprint import pformat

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
