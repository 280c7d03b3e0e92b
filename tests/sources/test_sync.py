import os
import shutil
import sys
import time
import unicodedata

import pytest

from citevault import CitevaultError, Vault
from citevault.sources import limits

TEA = "# Tea\n\nGreen tea steeps for two minutes.\n"


def statuses(result):
    return {file.source: file.status for file in result.files}


def reasons(result):
    return {file.source: file.reason for file in result.files}


def found(vault, query):
    return [hit.source for hit in vault.search(query, mode="keyword").hits]


def test_sync_follows_edits_moves_additions_and_deletions(vault, write):
    notes = write({"same.md": "Kept.", "edit.md": "Before.", "old.md": TEA, "gone.md": "Walrus."})
    assert set(statuses(vault.add(notes, embed=False)).values()) == {"added"}
    write({"edit.md": "After.", "sub/new.md": "Fresh."})
    (notes / "old.md").rename(notes / "sub" / "moved.md")
    (notes / "gone.md").unlink()
    os.utime(notes / "same.md")

    assert statuses(vault.sync(embed=False)) == {
        "notes/same.md": "unchanged",
        "notes/edit.md": "updated",
        "notes/sub/new.md": "added",
        "notes/sub/moved.md": "moved",
        "notes/gone.md": "removed",
    }
    assert found(vault, "walrus") == []
    assert found(vault, "steeps") == ["notes/sub/moved.md"]
    assert set(statuses(vault.sync(embed=False)).values()) == {"unchanged"}


def test_files_are_never_written_to(vault, write):
    notes = write({"a.md": b"\xef\xbb\xbf---\r\ntitle: Plan: B\r\n---\r\nBody.\r\n"})
    before = (notes / "a.md").stat().st_ctime_ns
    vault.add(notes, embed=False)
    vault.remove("notes", purge=True)
    assert [file.name for file in notes.iterdir()] == ["a.md"]
    assert (notes / "a.md").stat().st_ctime_ns == before


def test_an_edit_that_keeps_size_and_modification_time_is_seen(vault, write):
    file = write({"a.md": "The code is alpha."}) / "a.md"
    time.sleep(2.1)  # until then the file's times are not trusted at all
    vault.add(file.parent, embed=False)
    times = file.stat()
    file.write_bytes(b"The code is gamma.")
    os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert statuses(vault.sync(embed=False)) == {"notes/a.md": "updated"}


@pytest.mark.parametrize(
    ("name", "content", "row", "reason"),
    [
        (".obsidian/app.json", "{}", ".obsidian/", "hidden"),
        (".env", "TOKEN=walrus", ".env", "credentials"),
        ("prod.env", "TOKEN=walrus", "prod.env", "credentials"),
        ("id_rsa", "walrus", "id_rsa", "key"),
        ("deploy.txt", "-----BEGIN OPENSSH PRIVATE KEY-----\nwalrus", "deploy.txt", "key"),
        ("program", b"\x7fELF\0\0walrus", "program", "binary"),
        ("build/out.md", "walrus", "build/", ".gitignore"),
        ("sub/debug.out", "walrus", "sub/debug.out", ".gitignore"),
        ("a.md.tmp", "walrus", "a.md.tmp", "temporary"),
        ("~$report.docx", "walrus", "~$report.docx", "temporary"),
        ("node_modules/x/a.md", "walrus", "node_modules/", "packages"),
        ("empty.md", "", "empty.md", "empty"),
        ("blank.md", " \n\n", "blank.md", "no text"),
        ("old.pages", b"PK\x03\x04", "old.pages", "DOCX"),
    ],
)
def test_what_is_not_a_document_is_skipped_with_a_reason(vault, write, name, content, row, reason):
    notes = write({name: content, "a.md": TEA, ".gitignore": "build/\n*.out\n!\n"})
    result = vault.add(notes, embed=False)
    assert statuses(result)[f"notes/{row}"] == "skipped"
    assert reason in reasons(result)[f"notes/{row}"]
    assert reasons(vault.status())[f"notes/{row}"] == reasons(result)[f"notes/{row}"]
    assert found(vault, "walrus tea") == ["notes/a.md"]


def test_gitignore_rules_nest_negate_and_reach_down_from_the_repository(vault, write):
    files = {"docs/a.log": "x", "docs/keep.log": "x", "docs/.gitignore": "!keep.log"}
    repo = write({**files, ".gitignore": "*.log", ".git/HEAD": ""})
    result = statuses(vault.add(repo / "docs", embed=False))
    assert (result["docs/a.log"], result["docs/keep.log"]) == ("skipped", "added")


def test_links_and_pipes_are_not_followed(vault, write):
    outside = write({"secret.md": "walrus"}, "outside")
    notes = write({"a.md": TEA})
    (notes / "file.md").symlink_to(outside / "secret.md")
    (notes / "folder").symlink_to(outside)
    (notes / "loop").symlink_to(notes)
    os.mkfifo(notes / "pipe.md")
    result = vault.add(notes, embed=False)
    assert [name for name, status in statuses(result).items() if status == "added"] == [
        "notes/a.md"
    ]
    assert "leads out" in reasons(result)["notes/folder"]

    (notes / "a.md").unlink()
    (notes / "a.md").symlink_to(outside / "secret.md")
    assert found(vault, "tea walrus") == []


def test_a_vault_inside_an_added_folder_does_not_index_itself(write):
    notes = write({"a.md": TEA, "wiki/self/page.md": "Made.", "wiki/mine.md": "Mine."})
    with Vault.open(notes, create=True) as vault:
        result = statuses(vault.add(notes, embed=False))
    assert {name for name in result if result[name] == "added"} == {
        "notes/a.md",
        "notes/wiki/mine.md",
    }


def test_bad_files_fail_alone_with_their_cause(vault, write):
    notes = write({"a.md": TEA, "bad.pdf": "%PDF-1.7 nonsense", "latin.txt": b"ok\ncaf\xe9"})
    with (notes / "huge.txt").open("wb") as file:
        file.truncate(limits.TEXT_BYTES + 1)
    write({"wide.txt": "No mark".encode("utf-16-le")})
    result = vault.add(notes, embed=False)
    assert [file.source for file in result.files if file.status != "failed"] == ["notes/a.md"]
    assert "100,000,000" in reasons(result)["notes/huge.txt"]
    assert "Line 2" in reasons(result)["notes/latin.txt"]
    assert "--encoding" in reasons(result)["notes/latin.txt"]
    assert "--encoding" in reasons(result)["notes/wide.txt"]
    assert vault.status().counts["failed"] == 4


def test_a_file_that_turns_unreadable_is_no_longer_quoted_but_its_citations_open(vault, write):
    vault.add(write({"a.md": TEA}), embed=False)
    digest = vault.read("notes/a.md").digest
    write({"a.md": b"Green t\xe9a"})
    assert found(vault, "green") == []
    assert vault.read("notes/a.md", digest=digest).text == TEA


def test_options_are_remembered_for_their_folder_or_file(vault, write):
    notes = write({"utf8.md": "Crème fraîche.", "old.txt": "Café noir.".encode("cp1252")})
    vault.add(notes, exclude=["drafts/"], namespace="world", embed=False)
    assert statuses(vault.add(notes / "old.txt", encoding="windows-1252", embed=False)) == {
        "notes/old.txt": "added"
    }
    write({"drafts/x.md": "Walrus.", "old.txt": "Café crème.".encode("cp1252")})
    assert statuses(vault.sync(embed=False))["notes/drafts/"] == "skipped"
    assert vault.read("notes/old.txt").text == "Café crème."
    assert vault.read("notes/utf8.md").text == "Crème fraîche."
    assert len(vault.search("creme", scope="world").hits) == 2


def test_a_new_exclusion_takes_indexed_files_out(vault, write):
    notes = write({"a.md": TEA, "b.txt": "Walrus.", "sub/c.md": "Walrus."})
    vault.add(notes, embed=False)
    vault.add(notes, exclude=["*.txt", "sub"], embed=False)
    assert found(vault, "walrus") == []


def test_names_stay_distinct_and_can_be_typed(vault, write):
    composed, decomposed = (unicodedata.normalize(form, "é.md") for form in ("NFC", "NFD"))
    names = ["茶.md", "🙂.md", "a/todo.md", "b/todo.md", "100%_'\".md", composed, decomposed]
    notes = write({name: f"Text {number}." for number, name in enumerate(names)})
    other = write({"茶.md": "Other."}, "elsewhere/notes")
    sources = statuses(vault.add(notes, other, embed=False))
    on_disk = [*notes.rglob("*.md"), *other.rglob("*.md")]
    assert {vault.read(name).text for name in sources} == {f.read_text("utf-8") for f in on_disk}
    assert len(sources) == len(on_disk)
    assert statuses(vault.sync(embed=False)) == dict.fromkeys(sources, "unchanged")


def test_a_file_name_that_is_not_utf8_is_reported(vault, write):
    notes = write({"a.md": TEA, os.fsdecode(b"caf\xe9.md"): "Text."})
    for result in (vault.add(notes, embed=False), vault.sync(embed=False)):
        assert [file.reason for file in result.files if file.reason] == [
            "Its name is not valid UTF-8. Rename it."
        ]


@pytest.mark.parametrize("order", [("", "sub"), ("sub", ""), ("sub/a.md", "", "sub")])
def test_overlapping_paths_are_indexed_once(vault, write, order):
    notes = write({"sub/a.md": TEA, "b.md": "Other."})
    for inner in order:
        vault.add(notes / inner, embed=False)
    assert len(vault.sync(embed=False).files) == 2
    assert len(found(vault, "steeps")) == 1


@pytest.mark.parametrize("emptied", [False, True])
def test_a_missing_or_emptied_folder_is_unavailable_not_deleted(vault, write, tmp_path, emptied):
    notes = write({"a.md": TEA})
    vault.add(notes, embed=False)
    notes.rename(tmp_path / "unplugged")
    if emptied:
        write({".DS_Store": "x"})

    [row] = vault.sync(embed=False).files
    assert (row.source, row.status) == ("notes/a.md", "failed")
    assert "Unavailable" in row.reason
    assert "citevault remove notes" in row.reason
    result = vault.search("tea")
    assert [hit.state for hit in result.hits] == ["unavailable"]
    assert "unavailable" in result.warnings[0]

    shutil.rmtree(notes, ignore_errors=True)
    (tmp_path / "unplugged").rename(notes)
    assert statuses(vault.sync(embed=False)) == {"notes/a.md": "unchanged"}
    assert vault.search("tea").warnings == []


def test_an_unreadable_subfolder_is_unavailable_not_deleted(vault, write, monkeypatch):
    notes = write({"a.md": "Top.", "sub/b.md": TEA})
    vault.add(notes, embed=False)
    listdir = os.listdir

    def refuse_sub(path):  # permissions would not stop a test that runs as root
        if str(path).endswith("sub"):
            raise PermissionError(13, "Permission denied")
        return listdir(path)

    monkeypatch.setattr(os, "listdir", refuse_sub)
    result = vault.sync(embed=False)
    assert statuses(result) == {"notes/a.md": "unchanged", "notes/sub/b.md": "failed"}
    assert "Permission denied" in reasons(result)["notes/sub/b.md"]
    assert found(vault, "steeps") == ["notes/sub/b.md"]


def test_a_bad_path_refuses_the_whole_add(vault, write):
    with pytest.raises(CitevaultError, match="no file or folder") as refused:
        vault.add(write({"a.md": TEA}), "absent")
    assert refused.value.code == "not_found"
    assert vault.status().added == []


@pytest.mark.parametrize("option", [{"encoding": "klingon"}, {"namespace": "x"}, {"doc_type": "x"}])
def test_a_bad_option_is_refused(vault, write, option):
    with pytest.raises(CitevaultError, match="There is no"):
        vault.add(write({"a.md": TEA}), **option)


def test_an_oversized_file_is_refused_without_starting_workers(vault, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "loky", None)  # importing it now fails
    with (tmp_path / "huge.pdf").open("wb") as stream:
        stream.truncate(500_000_001)
    [result] = vault.add(tmp_path / "huge.pdf", embed=False).files
    assert "the limit is 500,000,000" in result.reason
