import json
import subprocess
import unicodedata

import pytest
from kitchen import HOLDS, STEEPS, claim, publish, said, states, swap

from citevault import CitevaultError, verify_pack


def test_every_title_gets_a_portable_file_of_its_own_inside_the_wiki(vault, notes):
    wanted = ["CON", "Etc.", "Etc", "I/O", "I:O", "🙂", "茶", "../../x", ".", "a" * 120, "[[x]]|#^"]
    files = [publish(vault, title, claim(STEEPS)) for title in wanted]
    assert {file.resolve().parent for file in files} == {vault.path / "wiki/self"}
    assert len({file.name.casefold() for file in files}) == len(wanted)
    for file in files:
        assert file.is_file() and file.stem.upper() != "CON"
        assert not {*file.stem} & {*'<>:"/\\|?*#^[]'} and file.stem == file.stem.strip(". ")
    assert sorted(states(vault)) == sorted(wanted)
    assert vault.doctor().problems == []


def test_a_title_in_another_case_or_composition_is_the_same_page(vault, notes):
    first = publish(vault, "Café", claim(STEEPS))
    again = publish(vault, unicodedata.normalize("NFD", "CAFÉ"), claim(HOLDS, "notes/kettle.md"))
    assert (again, list(states(vault))) == (first, ["Café"])


def test_a_sources_markup_stays_text_in_a_page(vault, write):
    odd = "Type <script>x</script> or [[Kettle]] or ![a](b.png) and then [^1] to go on."
    vault.add(write({"odd.txt": odd}), embed=False)
    text = publish(vault, "Odd", claim(odd, "notes/odd.txt")).read_text()
    assert not [markup for markup in (" <script>", "[[Kettle]]", "![a](") if markup in text]
    assert [(c.text, c.support) for c in vault.wiki.page("Odd").claims] == [(odd, "quoted")]


def test_links_resolve_in_their_namespace_then_in_self_then_by_alias(vault, notes):
    publish(vault, "Other", claim(STEEPS), namespace="world", aliases=["Pot"])
    file = publish(vault, "Start", claim(STEEPS), namespace="world")
    swap(file, "# Start\n", "# Start\n\nSee [[Pot]].\n")

    def target():
        graph = vault.wiki.graph()
        [(_, end)] = graph.edges
        return next(node.path for node in graph.nodes if node.id == end)

    assert target() == "wiki/world/Other.md"
    publish(vault, "Pot", claim(STEEPS))
    assert target() == "wiki/self/Pot.md"
    publish(vault, "Pot", claim(STEEPS), namespace="world")
    assert target() == "wiki/world/Pot.md"


@pytest.mark.parametrize("stubs", [False, True])
def test_stubs_are_made_only_if_configured(configured, notes, stubs):
    vault = configured(f"[wiki]\nstubs = {str(stubs).lower()}")
    view = vault.review.show(vault.wiki.propose("Steeping", [claim(STEEPS)]).id)
    vault.review.edit(view.id, view.text.replace("# Steeping\n", "# Steeping\n\nSee [[Pot]].\n"))
    vault.review.approve_all()
    assert ("Pot" in states(vault)) == stubs


def test_a_rename_follows_every_form_of_link_but_leaves_code_alone(vault, wiki):
    links = "[[{0}#Care]] [[{0}|it]] ![[cup.png]]\n\n| a |\n|---|\n| [[{0}\\|it]] |\n\n"
    code = "```\n[[Kettle]]\n```\n"
    swap(wiki / "Sourdough.md", "# Sourdough\n", f"# Sourdough\n\n{links.format('Kettle')}{code}")
    vault.wiki.rename("Kettle", "Boiler")
    text = (wiki / "Sourdough.md").read_text()
    assert all(part in text for part in ("[[Boiler#Care", "[[Boiler|it]]", "[[Boiler\\|it]]", code))
    assert "[[Boiler|kettle]]" in (wiki / "Green tea.md").read_text()
    assert not (wiki / "Kettle.md").exists()
    assert vault.wiki.compile().drafts == []


def test_history_diff_and_rollback(vault, notes, wiki):
    swap(notes / "kettle.md", "two litres", "three litres")
    vault.wiki.compile(auto_approve=True)
    assert "+" + HOLDS.replace("two", "three") in vault.wiki.diff("Kettle").diff
    vault.wiki.rollback("Kettle")
    changes = [revision.change for revision in vault.wiki.history("Kettle").revisions]
    assert changes == ["publish", "publish", "rollback"]
    assert HOLDS in (wiki / "Kettle.md").read_text()
    assert states(vault)["Kettle"] == "stale"


def test_a_merge_keeps_both_texts_even_through_a_redraft(vault, notes, wiki):
    vault.wiki.merge("Kettle", into="Sourdough")
    assert "Kettle" not in states(vault)
    assert vault.wiki.page("Green tea").links == ["Sourdough"]
    swap(notes / "bread.md", "twelve", "nine")
    vault.wiki.compile()
    vault.review.approve_all()
    page = vault.wiki.page("Sourdough")
    assert HOLDS in said(page) and "nine hours" in page.text
    assert {claim.support for claim in page.claims} == {"quoted"}


def test_a_near_match_is_only_suggested(vault, notes):
    publish(vault, "Budget 2031", claim(STEEPS))
    with pytest.raises(CitevaultError) as error:
        vault.wiki.archive("Budget 2032")
    assert "Budget 2031" in error.value.hint
    assert states(vault) == {"Budget 2031": "current"}


def git(vault, *arguments):
    command = ["git", "-C", vault.path, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def test_with_git_each_publication_is_a_commit_and_a_failure_is_reported(cli, vault, notes):
    cli("init", vault.path, "--git")
    publish(vault, "Steeping", claim(STEEPS))
    assert git(vault, "log", "--format=%s") == "Publish Steeping\n"
    assert "wiki/self/Steeping.md" in git(vault, "ls-files")
    (vault.path / ".git/index.lock").touch()
    approval = vault.review.approve(vault.wiki.propose("Again", [claim(STEEPS)]).id)
    assert approval.published and "git commit failed" in approval.warnings[0]


def test_a_pack_is_verified_with_no_vault_and_any_tampering_shows(vault, notes, wiki, tmp_path):
    vault.wiki.export(pack := tmp_path / "pack")
    names = {"AGENTS.md", "llms.txt", "index.json", "graph.json", "manifest.json"}
    assert names < {file.name for file in pack.iterdir()}
    check = verify_pack(pack)
    assert (check.pages, check.findings) == (3, []) and check.citations > 9
    swap(pack / "wiki/self/Kettle.md", "two litres", "ten litres")
    [source] = [f for f in (pack / "sources").iterdir() if "larder" in f.read_text()]
    swap(source, "twelve", "nine")
    (pack / "manifest.json").write_text(
        json.dumps(json.loads((pack / "manifest.json").read_text()) | {"files": {}})
    )
    found = {(finding.code, finding.page) for finding in verify_pack(pack).findings}
    assert {("unlisted", "Kettle"), ("bad_citation", "Sourdough")} <= found


def test_an_export_never_writes_over_other_files(vault, notes, wiki):
    with pytest.raises(CitevaultError):
        vault.wiki.export(notes)
    assert vault.wiki.export().path != vault.wiki.export().path


def test_a_rollback_past_a_rename_keeps_the_old_title_as_an_alias(vault, wiki):
    vault.wiki.rename("Kettle", "Boiler")
    vault.wiki.rollback("Boiler", revision=1)
    assert vault.wiki.page("Green tea").links == ["Boiler"]
