import io

import openpyxl
import pytest
from letters import letter

from citevault.errors import Purged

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


def test_an_attachment_is_cited_by_its_sheet_and_follows_its_mail(vault, write):
    folder = write(
        {"a.eml": letter("See the list.", files={"tools.xlsx": workbook()}), "b.md": "B"}
    )
    vault.add(folder, embed=False)
    [hit] = hits(vault, "trowel")
    assert (hit.source, hit.locator) == ("notes/a.eml", "tools.xlsx, sheet Stock")
    assert "Shed — from Gardener (gardener@example.org), 5 April 2031" in hit.section

    (folder / "a.eml").rename(folder / "moved.eml")
    assert [hit.source for hit in hits(vault, "trowel")] == ["notes/moved.eml"]
    vault.remove("notes/moved.eml")
    assert hits(vault, "trowel") == []
    vault.remove("notes/moved.eml", purge=True)
    vault.sync(embed=False)
    assert hits(vault, "trowel") == []
    with pytest.raises(Purged):
        vault.read("notes/a.eml", digest=hit.digest)


def test_credentials_in_attachments_stay_out(vault, write):
    files = {".env": "COLOUR=mauve", "steps.md": f"Sign in with {TOKEN} first."}
    added = vault.add(write({"a.eml": letter("Attached.", files=files)}), embed=False)
    text = vault.read("notes/a.eml").text
    assert "Sign in with" in text
    assert TOKEN not in text
    assert "mauve" not in text
    assert ".env: Not indexed" in added.warnings[0]


def test_a_purge_names_mail_that_has_the_file_and_keeps_it_out_of_later_mail(vault, write):
    vault.add(write({"key.txt": KEY, "old.eml": letter("Old.", files={"k.txt": KEY})}), embed=False)
    purged = vault.remove("notes/key.txt", purge=True)
    assert any("notes/old.eml" in place for place in purged.unreachable)
    write({"new.eml": letter("Something new.", files={"copy.txt": KEY})})
    vault.sync(embed=False)
    assert [hit.source for hit in hits(vault, "watering")] == ["notes/old.eml"]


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
