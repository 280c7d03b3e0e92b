"""A purge reaches the copies that no citation marks, and names what it leaves."""

import shutil

import pytest
from databases import another_database, stored
from kitchen import HOLDS, NOTES, claim, publish

from citevault import Quote, Vault

BONUS = "The zanzibarx bonus is paid in June to all who stayed a year."
PAY = f"# Pay\n\n{BONUS}\n\nOvertime counts double on Sundays and public holidays.\n"
SOURCE = "notes/pay.md"


@pytest.fixture
def paid(offline, write):
    offline.add(write({**NOTES, "pay.md": PAY}), embed=False)
    return offline


def purge(vault, name=SOURCE):
    return "\n".join(vault.remove(name, purge=True).unreachable)


def is_gone(vault):
    return b"zanzibar" not in stored(vault).lower()


def test_it_reaches_the_versions_from_before_a_move_and_an_edit(paid, write):
    publish(paid, "Pay", claim(BONUS, SOURCE))
    (write({"salaries.md": PAY + "Travel is refunded.\n"}) / "pay.md").unlink()
    paid.sync(embed=False)
    purge(paid, "notes/salaries.md")
    assert is_gone(paid)


def test_it_reaches_reviewers_reasons(paid):
    citing = paid.wiki.propose("Pay", [claim(BONUS, SOURCE)])
    paid.review.reject(citing.id, reason="Keep zanzibarx quiet.")
    other = paid.wiki.propose("Kettle", [claim(HOLDS, "notes/kettle.md")])
    paid.review.reject(other.id, reason=f"Later, walrus: “{BONUS.upper()}” comes first.")
    purge(paid)
    assert is_gone(paid)
    assert b"walrus" in stored(paid)


def test_it_reaches_a_corrected_memory_and_names_one_that_only_quotes(paid):
    first = paid.memory.remember(BONUS, citations=[Quote(SOURCE, BONUS)], approve=True)
    second = paid.memory.correct(first.id, "Zanzibarx bonus: paid in July.")
    paid.memory.correct(second.id, "Zanzibarx bonus: paid in August.")
    own = paid.memory.remember("Ada says overtime counts double on Sundays and public holidays.")
    assert f"The memory {own.id}, which quotes it." in purge(paid)
    assert is_gone(paid)
    assert b"Ada says" in stored(paid)


def test_it_reaches_conflict_copies_and_keeps_what_a_person_added_to_them(paid):
    page = publish(paid, "Pay", claim(BONUS, SOURCE))
    paid.memory.remember(BONUS, citations=[Quote(SOURCE, BONUS)], approve=True)
    [memory] = (paid.path / "memory" / "committed").rglob("*.md")
    copies = [
        shutil.copy(file, file.with_stem(f"{file.stem} (conflicted copy 2031-01-02)"))
        for file in (page, memory, paid.path / "packs" / "current" / "index.json")
    ]
    with copies[0].open("a", encoding="utf-8") as copy:
        copy.write("\nAsk the walrus about it.\n")
    paid.sync(embed=False)
    assert str(copies[0]) in purge(paid)
    assert is_gone(paid)
    assert "Ask the walrus about it." in copies[0].read_text(encoding="utf-8")
    assert all(copy.exists() for copy in copies)


def test_it_reaches_packs_in_the_vault_and_names_each_export_outside(paid, tmp_path):
    publish(paid, "Kettle", claim(HOLDS, "notes/kettle.md"))
    paid.wiki.export(tmp_path / "without it")
    publish(paid, "Pay", claim(BONUS, SOURCE))
    inside = paid.wiki.export().path
    paid.wiki.export(tmp_path / "with it")
    paid.backup(tmp_path / "backup.zip")
    left = purge(paid)
    assert is_gone(paid)
    for place in (inside, tmp_path / "with it", tmp_path / "backup.zip", tmp_path / SOURCE):
        assert str(place) in left
    assert "without it" not in left


def test_it_reaches_live_reads_of_the_file_and_the_reader_reads_it_no_more(reading, write):
    notes = write({**NOTES, "pay.md": PAY})
    vault = reading(f'[readers.app]\ntype = "project"\npath = "{notes}"\n')
    vault.add(notes, embed=False)
    vault.operations.run("app.project_read", {"path": "pay.md"})
    vault.operations.run("app.project_read", {"path": "kettle.md"})
    assert not is_gone(vault)
    purge(vault)
    (notes / "pay.md").rename(notes / "salaries.md")
    assert vault.operations.run("app.project_read", {"path": "salaries.md"}).status != "ok"
    assert is_gone(vault)


def test_it_names_a_page_that_quotes_it_by_hand(paid, write):
    write({"Mine.md": f"# Mine\n\nI read that {BONUS}\n"}, "vault/wiki/self")
    assert "The page wiki/self/Mine.md" in purge(paid)
    assert BONUS in (paid.path / "wiki/self/Mine.md").read_text(encoding="utf-8")


def without_database(vault):
    vault.close()
    shutil.rmtree(vault.path / ".citevault")
    another_database()
    return Vault.open(vault.path)


@pytest.mark.parametrize("edit", ["", "Travel is refunded.\n"])
def test_it_reaches_what_cites_a_file_that_was_removed_before_the_database_was_lost(
    paid, write, edit
):
    publish(paid, "Pay", claim(BONUS, SOURCE))
    paid.memory.remember(BONUS, citations=[Quote(SOURCE, BONUS)], approve=True)
    paid.remove(SOURCE)
    with without_database(paid) as vault:
        vault.add(write({"pay.md": PAY + edit}), embed=False)
        purge(vault)
        assert is_gone(vault)


def test_without_the_database_a_name_alone_erases_nothing(paid, write):
    page = publish(paid, "Pay", claim(BONUS, SOURCE))
    memory = paid.memory.remember(BONUS, citations=[Quote(SOURCE, BONUS)], approve=True)
    with without_database(paid) as vault:
        vault.add(write({"pay.md": "Seals sleep on the pier until noon.\n"}), embed=False)
        left = purge(vault)
        assert f"The memory {memory.id}, which cites" in left
        assert "The page wiki/self/Pay.md, which cites" in left
        assert BONUS in page.read_text(encoding="utf-8")
        assert [kept.content for kept in vault.memory.list().memories] == [BONUS]
