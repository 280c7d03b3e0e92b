"""A file is known by its text, and a name is only how it is found today."""

import os
import pty
import shutil
import subprocess
import sys

import pytest
from databases import stored

from citevault import CitevaultError, Quote

LAUNCH = """# Launch

The launch is on the ninth of March at the harbour office.
Each guest gets a walrus badge at the door.
The caterer brings soup for forty people.
"""
PAY = """# Pay

The zanzibarx bonus is paid in June to all who stayed a year.
Overtime counts double on Sundays and public holidays.
Travel is refunded against receipts within a month.
"""
OTHER = "Buy quokka food, two lamps and a longer ladder.\n"


def statuses(result):
    return {file.source: file.status for file in result.files}


def found(vault, query):
    return [hit.source for hit in vault.search(query, mode="keyword").hits]


def edited(text):
    return text + "A last line was added on Friday.\n"


def remember(vault, source, sentence):
    return vault.memory.remember(sentence, citations=[Quote(source, sentence)], approve=True).id


@pytest.mark.parametrize("between", ["sync", "nothing", "search"])
def test_a_purge_spares_the_file_that_had_the_name_before(offline, write, between):
    notes = write({"Untitled.md": LAUNCH, "other.md": OTHER})
    offline.add(notes, embed=False)
    memory = remember(offline, "notes/Untitled.md", "Each guest gets a walrus badge at the door.")
    (notes / "Untitled.md").rename(notes / "launch.md")
    if between == "sync":
        offline.sync(embed=False)
    write({"Untitled.md": PAY})
    if between == "sync":
        offline.sync(embed=False)
    elif between == "search":
        assert "notes/launch.md" in found(offline, "walrus")

    assert offline.remove("notes/Untitled.md", purge=True).sources == ["notes/Untitled.md"]

    offline.sync(embed=False)
    assert set(found(offline, "walrus")) == {"notes/launch.md", f"memory/{memory}"}
    assert offline.findings().findings == []
    assert b"zanzibar" not in stored(offline)


def test_an_old_name_is_refused_and_the_new_one_given(offline, write):
    notes = write({"a.md": LAUNCH})
    offline.add(notes, embed=False)
    (notes / "a.md").rename(notes / "b.md")
    offline.sync(embed=False)
    with pytest.raises(CitevaultError) as refused:
        offline.remove("notes/a.md", purge=True)
    assert refused.value.hint == "notes/a.md is now notes/b.md."
    assert found(offline, "walrus") == ["notes/b.md"]


def test_a_deleted_namesake_is_reported_and_purged_by_its_digest(offline, write):
    notes = write({"a.md": PAY, "other.md": OTHER})
    offline.add(notes, embed=False)
    digest = offline.read("notes/a.md").digest
    (notes / "a.md").unlink()
    offline.sync(embed=False)
    offline.add(write({"a.md": LAUNCH}), embed=False)

    assert any(digest in line for line in offline.remove("notes/a.md", purge=True).unreachable)
    offline.remove("notes/a.md", purge=True)
    assert offline.read("notes/a.md", digest=digest).text == PAY
    offline.remove("notes/a.md", purge=True, digest=digest)
    assert b"zanzibar" not in stored(offline)


def test_purging_a_folder_spares_an_earlier_folder_of_that_name(offline, write):
    offline.add(write({"a.md": LAUNCH}, "first/notes"), embed=False)
    digest = offline.read("notes/a.md").digest
    offline.remove("notes")
    offline.add(write({"b.md": PAY}, "second/notes"), embed=False)
    assert offline.remove("notes", purge=True).sources == ["notes/b.md"]
    assert offline.read("notes/a.md", digest=digest).text == LAUNCH


def test_a_file_that_is_moved_and_edited_is_the_same_source(offline, write):
    notes, archive = write({"a.md": PAY, "b.md": OTHER}), write({"c.md": "Seals."}, "archive")
    offline.add(notes, archive, embed=False)
    digest = offline.read("notes/a.md").digest
    (notes / "a.md").unlink()
    # The first is like it too, but less so.
    write({"0.md": PAY[:150] + LAUNCH[:60], "pay.md": edited(PAY)}, "archive")

    assert "archive/pay.md" in found(offline, "zanzibarx")
    assert offline.read("notes/a.md", digest=digest).source == "archive/pay.md"


def test_an_unlike_file_is_new_although_another_went(offline, write):
    notes = write({"a.md": PAY, "b.md": OTHER})
    offline.add(notes, embed=False)
    (notes / "a.md").unlink()
    write({"c.md": LAUNCH})
    result = statuses(offline.sync(embed=False))
    assert (result["notes/a.md"], result["notes/c.md"]) == ("removed", "added")


def test_two_files_that_swap_names_keep_their_histories(offline, write):
    offline.add(write({"a.md": PAY, "b.md": LAUNCH}), embed=False)
    digest = offline.read("notes/a.md").digest
    write({"a.md": LAUNCH, "b.md": edited(PAY)})
    assert set(statuses(offline.sync(embed=False)).values()) == {"moved"}
    assert offline.read("notes/a.md", digest=digest).source == "notes/b.md"
    assert offline.doctor().problems == []


def rename_file(notes):
    return (notes / "hr" / "pay.md").rename(notes / "salaries.md")


def rename_and_edit(notes):
    file = rename_file(notes)
    file.write_text(edited(PAY), encoding="utf-8")
    return file


def rename_folder(notes):
    return (notes / "hr").rename(notes / "people") / "pay.md"


def rename_and_reuse_the_name(notes):
    file = rename_file(notes)
    (notes / "hr" / "pay.md").write_text("Seals sleep on the pier.", encoding="utf-8")
    return file


@pytest.mark.parametrize("purge", [False, True])
@pytest.mark.parametrize("name", ["notes/hr/pay.md", "notes/hr"])
@pytest.mark.parametrize(
    "change", [rename_file, rename_and_edit, rename_folder, rename_and_reuse_the_name]
)
def test_what_was_taken_out_stays_out_under_any_name(offline, write, purge, name, change):
    notes = write({"hr/pay.md": PAY, "hr/launch.md": LAUNCH, "other.md": OTHER})
    offline.add(notes, embed=False)
    offline.remove(name, purge=purge)
    file = change(notes)
    for _ in range(2):
        offline.sync(embed=False)
        assert found(offline, "zanzibarx") == []
    assert bool(found(offline, "walrus")) == (name != "notes/hr")
    if change is rename_and_reuse_the_name and name != "notes/hr":
        assert found(offline, "seals") == ["notes/hr/pay.md"]
    assert not purge or b"zanzibar" not in stored(offline)

    offline.remove("notes")
    offline.add(notes, embed=False)
    assert found(offline, "zanzibarx") == []
    assert found(offline, "quokka") == ["notes/other.md"]

    offline.add(file, embed=False)
    offline.sync(embed=False)
    assert len(found(offline, "zanzibarx")) == 1


def test_a_removed_folder_that_is_renamed_keeps_its_new_files_out_too(offline, write):
    notes = write({"hr/pay.md": PAY, "other.md": OTHER})
    offline.add(notes, embed=False)
    offline.remove("notes/hr")
    write({"hr/launch.md": LAUNCH})
    (notes / "hr").rename(notes / "people")
    assert statuses(offline.sync(embed=False))["notes/people/"] == "skipped"
    assert found(offline, "zanzibarx walrus") == []
    offline.add(notes / "people", embed=False)
    assert len(found(offline, "zanzibarx walrus")) == 2


def test_an_exclusion_keeps_up_with_edits_and_a_time_away(offline, write, tmp_path):
    notes = write({"pay.md": PAY, "other.md": OTHER})
    offline.add(notes, embed=False)
    offline.remove("notes/pay.md")
    write({"pay.md": LAUNCH})
    offline.sync(embed=False)
    (notes / "pay.md").rename(tmp_path / "away.md")
    offline.sync(embed=False)
    (tmp_path / "away.md").rename(notes / "back.md")
    write({"pay.md": "Seals sleep on the pier."})
    assert statuses(offline.sync(embed=False)) == {
        "notes/back.md": "skipped",
        "notes/other.md": "unchanged",
        "notes/pay.md": "added",
    }


def test_a_copy_of_what_was_purged_stays_out_but_a_twin_that_was_kept_stays_in(offline, write):
    notes = write({"pay.md": PAY, "a.md": LAUNCH, "twin.md": LAUNCH})
    offline.add(notes, embed=False)
    offline.remove("notes/pay.md", purge=True)
    offline.remove("notes/twin.md")
    shutil.copytree(notes, notes.with_name("copy"))
    offline.add(notes.with_name("copy"), embed=False)
    assert found(offline, "zanzibarx") == []
    assert "notes/a.md" in found(offline, "walrus")


def test_a_removed_file_that_was_renamed_is_purged_by_its_new_name(offline, write):
    notes = write({"pay.md": PAY, "other.md": OTHER})
    offline.add(notes, embed=False)
    offline.remove("notes/pay.md")
    (notes / "pay.md").rename(notes / "salaries.md")
    offline.sync(embed=False)
    assert offline.remove("notes/salaries.md", purge=True).sources == ["notes/pay.md"]
    assert b"zanzibar" not in stored(offline)


def test_asking_from_a_folder_leaves_out_what_was_taken_out(offline, write):
    notes = write({"pay.md": PAY, "launch.md": LAUNCH, "other.md": OTHER})
    offline.add(notes, embed=False)
    assert "walrus" in offline.ask("Who gets a badge at the door?", from_path=notes).text
    offline.remove("notes/pay.md", purge=True)
    offline.remove("notes/launch.md")
    renamed = (notes / "pay.md").rename(notes / "salaries.md")

    assert "walrus" not in offline.ask("Who gets a badge at the door?", from_path=notes).text
    for path in (notes, renamed):
        assert offline.ask("When is the bonus paid?", from_path=path).claims == []
    assert b"zanzibar" not in stored(offline)
    named = offline.ask("Who gets a badge at the door?", from_path=notes / "launch.md")
    assert "walrus" in named.text


@pytest.mark.parametrize(("answer", "code"), [("n", 1), ("y", 0)])
def test_in_a_terminal_a_purge_shows_what_goes_and_asks(offline, write, answer, code):
    offline.add(write({"launch.md": LAUNCH}), embed=False)
    memory = remember(offline, "notes/launch.md", "Each guest gets a walrus badge at the door.")
    ours, theirs = pty.openpty()
    os.write(ours, f"{answer}\n".encode())
    command = [sys.executable, "-m", "citevault", "remove", "--purge", "notes/launch.md"]
    assert subprocess.run(command, stdin=theirs, stdout=theirs, check=False).returncode == code
    shown = os.read(ours, 10_000).decode()
    os.close(ours)
    os.close(theirs)
    assert "would purge notes/launch.md" in shown
    assert f"and the memory {memory}" in shown
    assert bool(found(offline, "walrus")) == (answer == "n")


TEMPLATE = "# Meeting\n\n- Review the action items from last week\n- Updates from each team\n\n"
BADGE = "Each guest gets a walrus badge at the door."


def test_a_shared_template_does_not_make_two_notes_one(offline, write):
    notes = write({"template.md": TEMPLATE, "jan.md": TEMPLATE + BADGE, "old.md": TEMPLATE + OTHER})
    offline.add(notes, embed=False)
    (notes / "jan.md").unlink()
    (notes / "old.md").unlink()
    write({"feb.md": TEMPLATE + "The zanzibarx bonus is due.", "new.md": edited(TEMPLATE + OTHER)})
    result = statuses(offline.sync(embed=False))
    assert (result["notes/feb.md"], result["notes/new.md"]) == ("added", "moved")

    assert offline.remove("notes/new.md", purge=True).earlier_names == ["notes/old.md"]
    (notes / "new.md").unlink()
    write({"mar.md": TEMPLATE + "Seals sleep on the pier."})
    assert statuses(offline.sync(embed=False))["notes/mar.md"] == "added"


@pytest.mark.parametrize("others", [{}, {"template.md": TEMPLATE}])
def test_a_purge_spares_a_renamed_note_from_the_same_template(offline, write, others):
    notes = write({"Untitled.md": TEMPLATE + BADGE, **others})
    offline.add(notes, embed=False)
    memory = remember(offline, "notes/Untitled.md", BADGE)
    (notes / "Untitled.md").rename(notes / "launch.md")
    write({"Untitled.md": TEMPLATE + "The zanzibarx bonus is due."})
    offline.sync(embed=False)
    assert offline.remove("notes/Untitled.md", purge=True).dependants == []
    assert set(found(offline, "walrus")) == {"notes/launch.md", f"memory/{memory}"}
    assert offline.findings().findings == []
    assert b"zanzibar" not in stored(offline)


AGENDA = TEMPLATE + "- Risks, and who will look into them\n- The date of the next meeting\n\n"
BONUS = "The zanzibarx bonus is due."
FORM = "# {}\n\nThe contract runs for a year and renews by itself.\nThe monthly pay is {} euros.\n"


@pytest.mark.parametrize(
    ("old", "old_text", "new", "new_text", "status"),
    [
        ("jan.md", AGENDA + BADGE, "feb.md", AGENDA + BONUS, "added"),
        ("jan.md", AGENDA + BADGE, "feb.md", AGENDA, "added"),
        ("cook.md", FORM.format("Cook", 900), "guard.md", FORM.format("Guard", 700), "added"),
        ("01.md", FORM.format("Pay", 900), "02.md", FORM.format("Pay", 700), "added"),
        ("cook.md", FORM.format("Cook", 900), "chef.md", FORM.format("Chef", 900), "moved"),
        ("jan.md", AGENDA + BADGE, "plan.md", AGENDA + BADGE.replace("door", "gate"), "moved"),
        ("jan.md", AGENDA + BADGE, "done/jan.md", AGENDA + BONUS, "moved"),
    ],
)
def test_two_notes_alone_are_told_from_a_move(offline, write, old, old_text, new, new_text, status):
    notes = write({old: old_text, "other.md": OTHER})
    offline.add(notes, embed=False)
    (notes / old).unlink()
    write({new: new_text})
    assert statuses(offline.sync(embed=False))[f"notes/{new}"] == status


def test_the_same_file_on_disk_has_moved_although_a_line_was_rewritten(offline, write):
    notes = write({"jan.md": AGENDA + BADGE, "other.md": OTHER})
    offline.add(notes, embed=False)
    (notes / "jan.md").rename(notes / "plan.md")
    write({"plan.md": AGENDA + BONUS})
    assert statuses(offline.sync(embed=False))["notes/plan.md"] == "moved"


@pytest.mark.parametrize("name", ["jan.md", "feb.md"])
@pytest.mark.parametrize("is_removed", [False, True])
def test_a_purge_spares_a_deleted_note_that_is_only_alike(offline, write, name, is_removed):
    notes = write({"jan.md": AGENDA + BADGE, "other.md": OTHER})
    offline.add(notes, embed=False)
    digest = offline.read("notes/jan.md").digest
    if is_removed:
        offline.remove("notes/jan.md")
    (notes / "jan.md").unlink()
    if name == "jan.md":
        offline.sync(embed=False)
    write({name: AGENDA + BONUS})
    offline.sync(embed=False)
    assert bool(found(offline, "zanzibarx")) != is_removed  # it might be the removed one

    purged = offline.remove(f"notes/{name}", purge=True)
    assert any(digest in line for line in purged.unreachable)
    assert BADGE in offline.read("notes/jan.md", digest=digest).text
    assert b"zanzibar" not in stored(offline)


def test_a_note_that_only_resembles_a_removed_one_is_told_so(offline, write):
    def reason():
        files = offline.sync(embed=False).files
        return next(file.reason for file in files if file.source == "notes/feb.md")

    notes = write({"jan.md": AGENDA + BADGE, "other.md": OTHER})
    offline.add(notes, embed=False)
    offline.remove("notes/jan.md")
    (notes / "jan.md").unlink()
    write({"feb.md": AGENDA + BONUS})
    for _ in range(2):
        assert reason().startswith("It resembles a file that was removed or purged. Add this")
    offline.remove("notes/feb.md")
    assert reason().startswith("It was removed.")
    offline.add(notes / "feb.md", embed=False)
    assert found(offline, "zanzibarx") == ["notes/feb.md"]


def test_a_note_that_was_renamed_and_edited_is_not_the_next_one_of_its_name(offline, write):
    notes = write({"Untitled.md": AGENDA + BADGE})
    offline.add(notes, embed=False)
    remember(offline, "notes/Untitled.md", BADGE)
    (notes / "Untitled.md").rename(notes / "launch.md")
    write({"launch.md": f"{AGENDA}{BADGE}\n{OTHER}", "Untitled.md": AGENDA + BONUS})
    offline.sync(embed=False)
    assert offline.remove("notes/Untitled.md", purge=True).dependants == []


def test_a_note_that_an_editor_replaced_keeps_its_history_beside_a_copy(offline, write):
    notes = write({"plan.md": AGENDA + BADGE})
    offline.add(notes, embed=False)
    write({"before.md": AGENDA + BADGE, "plan.new": AGENDA + BONUS})
    (notes / "plan.new").replace(notes / "plan.md")
    result = statuses(offline.sync(embed=False))
    assert result == {"notes/plan.md": "updated", "notes/before.md": "added"}
