import io
import shutil

import openpyxl
import pytest
from letters import letter, mailbox

from citevault import Vault
from citevault.errors import NotFound, Purged

KEY = "The allotment key is under the blue watering can."
TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"


def workbook():
    book = openpyxl.Workbook()
    book.active.title = "Stock"
    book.active.append(["Item", "Count"])
    book.active.append(["Trowel", 41])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def hits(vault, query):
    return vault.search(query, mode="keyword").hits


def found_in(vault, query):
    return sorted(hit.source for hit in hits(vault, query))


def synced(vault):
    return {f.source: f.status for f in vault.sync(embed=False).files if f.status != "unchanged"}


@pytest.fixture
def folder(vault, write):
    files = {"tools.xlsx": workbook(), "key.txt": KEY}
    folder = write({"a.eml": letter("See the list.", files=files), "b.md": "B"})
    vault.add(folder, embed=False)
    return folder


def test_an_attachment_is_a_source_under_the_name_of_its_mail(vault, folder):
    names = ["notes/a.eml", "notes/a.eml/key.txt", "notes/a.eml/tools.xlsx", "notes/b.md"]
    assert [file.source for file in vault.status().files] == names
    [hit] = hits(vault, "trowel")
    assert (hit.source, hit.locator) == ("notes/a.eml/tools.xlsx", "sheet Stock")
    assert "attached to Shed — from Gardener (gardener@example.org), 5 April 2031" in hit.section
    assert (
        vault.read("notes/a.eml/key.txt").text == vault.read(f"{folder}/a.eml/key.txt").text == KEY
    )
    assert "Attachment: key.txt" in vault.read("notes/a.eml").text
    for path, count in (("notes/a.eml", 2), ("notes/a.eml/key.txt", 1)):
        assert len(vault.search("trowel watering", mode="keyword", path=path).hits) == count
    assert synced(vault) == {}


def test_attachments_follow_their_mail_when_it_is_moved_changed_or_deleted(vault, folder):
    [first] = hits(vault, "trowel")
    (folder / "a.eml").rename(folder / "moved.eml")
    assert found_in(vault, "trowel") == ["notes/moved.eml/tools.xlsx"]
    assert "Trowel" in vault.read(first.source, digest=first.digest).text
    (folder / "moved.eml").write_bytes(letter("See the list.", files={"key.txt": "It is lost."}))
    assert vault.read("notes/moved.eml/key.txt").text == "It is lost."
    assert hits(vault, "trowel") == []
    (folder / "moved.eml").unlink()
    assert hits(vault, "lost") == []


@pytest.mark.parametrize("purge", [False, True])
def test_an_attachment_is_taken_out_alone_and_stays_out_until_it_is_named(vault, folder, purge):
    assert vault.remove("notes/a.eml/key.txt", purge=purge).sources == ["notes/a.eml/key.txt"]
    (folder / "a.eml").rename(folder / "moved.eml")
    (folder / "forward.eml").write_bytes(letter("Passed on.", files={"copy.txt": KEY}))
    vault.add(folder, folder / "moved.eml", embed=False)
    assert hits(vault, "watering") == []
    assert found_in(vault, "trowel") == ["notes/moved.eml/tools.xlsx"]
    vault.add(folder / "moved.eml" / "key.txt", embed=False)
    assert found_in(vault, "watering") == ["notes/moved.eml/key.txt"]


def test_a_removed_mail_takes_its_attachments_along_and_brings_them_back(vault, folder):
    vault.remove("notes/a.eml")
    (folder / "a.eml").rename(folder / "moved.eml")
    assert synced(vault) == {"notes/moved.eml": "skipped"}
    assert hits(vault, "trowel") == []
    vault.add(folder / "moved.eml", embed=False)
    assert found_in(vault, "trowel") == ["notes/moved.eml/tools.xlsx"]


@pytest.mark.parametrize("first", ["notes/a.eml", "notes/a.eml/key.txt"])
def test_a_purge_of_a_mail_erases_attachments_that_were_removed_before(vault, folder, first):
    [hit] = hits(vault, "watering")
    vault.remove(first)
    (folder / "a.eml").rename(folder / "moved.eml")
    vault.sync(embed=False)
    vault.remove("notes/moved.eml", purge=True)
    vault.sync(embed=False)
    assert hits(vault, "trowel watering") == []
    with pytest.raises(Purged):
        vault.read(hit.source, digest=hit.digest)


@pytest.mark.parametrize("removed", ["notes/a.eml", "notes/a.eml/key.txt", None])
def test_an_agent_cannot_open_an_attachment_that_is_out(vault, folder, as_agent, removed):
    agent = as_agent("helper", operator=True)
    [hit] = hits(agent, "watering")
    if removed:
        vault.remove(removed)
    else:
        (folder / "a.eml").unlink()
    with pytest.raises(NotFound):
        agent.read(hit.source, digest=hit.digest)
    vault.sync(embed=False)
    assert hit.source not in [file.source for file in agent.status().files]


def test_attachments_outlast_a_missing_drive_and_move_with_their_folder(vault, folder):
    vault.remove("notes/a.eml/key.txt")
    moved = folder.rename(folder.with_name("elsewhere"))
    vault.sync(embed=False)
    assert vault.status("notes/a.eml/tools.xlsx").files[0].status == "unavailable"
    vault.add(moved, embed=False)
    assert found_in(vault, "trowel watering") == ["notes/a.eml/tools.xlsx"]


def test_in_a_mailbox_an_attachment_keeps_its_name_when_other_messages_go(vault, write):
    first = letter("One.", files={"list.txt": "Buy twine."})
    second = letter("Two.", files={"list.txt": KEY}).replace(b"14:02", b"15:30")
    vault.add(write({"box.mbox": mailbox(first, second)}), embed=False)
    name = "notes/box.mbox/2031-04-05-153000/list.txt"
    assert found_in(vault, "watering") == [name]
    write({"box.mbox": mailbox(second)})
    assert synced(vault)["notes/box.mbox/2031-04-05-140200/list.txt"] == "removed"
    assert found_in(vault, "watering") == [name]

    vault.remove("notes/box.mbox")
    write({"box.mbox": mailbox(second, first)})
    vault.sync(embed=False)
    assert hits(vault, "twine watering") == []


def test_a_clone_leaves_out_an_attachment_that_was_purged(vault, write, tmp_path):
    files = {"key.txt": KEY, "list.txt": "Buy twine."}
    vault.add(write({"a.eml": letter("Two.", files=files)}, "vault/notes"), embed=False)
    vault.remove("notes/a.eml/key.txt", purge=True)
    clone = tmp_path / "clone"
    shutil.copytree(tmp_path / "vault", clone, ignore=shutil.ignore_patterns(".citevault"))
    with Vault.open(clone, create=True) as cloned:
        cloned.sync(embed=False)
        assert found_in(cloned, "twine watering") == ["notes/a.eml/list.txt"]


def test_credentials_in_attachments_stay_out(vault, write):
    files = {".env": "COLOUR=mauve", "steps.md": f"Sign in with {TOKEN} first."}
    vault.add(write({"a.eml": letter("Attached.", files=files)}), embed=False)
    assert vault.read("notes/a.eml/steps.md").text == "Sign in with [removed: credential] first."
    assert hits(vault, "mauve") == []
    assert vault.status("notes/a.eml/.env").files[0].status == "skipped"


def test_a_purge_names_the_attachment_that_has_the_same_text(vault, write):
    vault.add(write({"key.txt": KEY, "old.eml": letter("Old.", files={"k.txt": KEY})}), embed=False)
    purged = vault.remove("notes/key.txt", purge=True)
    assert any("notes/old.eml/k.txt" in place for place in purged.unreachable)


def test_a_quoted_message_counts_once_and_stands_in_when_its_original_goes(vault, write):
    quoted = "Gardener wrote:\n> The allotment key is under\n> the blue watering can."
    files = {
        f"re{n}.eml": letter(f"Reply {n}.\n\n{quoted}", sender="b@example.org") for n in (1, 2)
    }
    folder = write({"first.eml": letter(KEY), **files})
    vault.add(folder, embed=False)
    assert [hit.source for hit in hits(vault, "watering")] == ["notes/first.eml"]
    (folder / "first.eml").unlink()
    [hit] = hits(vault, "watering")
    assert hit.locator == "b@example.org, 2031-04-05, quoted text"
    assert hit.section.endswith("Quoted: Gardener wrote")


def test_a_chat_with_a_credential_is_masked_and_not_skipped(vault, write):
    vault.add(write({"a.json": f'[{{"role": "user", "content": "Use {TOKEN}"}}]'}), embed=False)
    assert "Use [removed: credential]" in vault.read("notes/a.json").text


def test_a_page_quotes_a_message_and_not_the_reply_that_repeats_it(vault, write, tmp_path):
    reply = letter(f"Thanks for that.\n\n> {KEY}", subject="Re: Allotment key")
    vault.add(write({"a.eml": reply, "b.eml": letter(KEY, subject="Allotment key")}), embed=False)
    vault.wiki.compile(topic="Allotment key")
    [draft] = [file.read_text("utf-8") for file in tmp_path.glob("vault/wiki/.drafts/*.md")]
    assert KEY in draft
    assert "quoted text" not in draft
