import hashlib

import pytest
from databases import stored

from citevault import CitevaultError

OLD, NEW = "# Backups\n\nBackups run on Monday.\n", "# Backups\n\nBackups run on Friday.\n"


def code_of(call, *arguments, **named):
    with pytest.raises(CitevaultError) as refused:
        call(*arguments, **named)
    return refused.value.code


def test_a_citation_opens_after_its_file_is_edited_moved_and_deleted(vault, write):
    notes = write({"a.md": OLD, "other.md": "Other."})
    vault.add(notes, embed=False)
    [hit] = vault.search("monday").hits
    assert hit.digest == "sha256:" + hashlib.sha256(OLD.encode()).hexdigest()
    as_in_a_footnote = hit.digest[:19]
    assert code_of(vault.read, hit.source, digest=as_in_a_footnote[:-1]) == "not_found"

    def cited():
        vault.sync(embed=False)
        reading = vault.read(hit.source, digest=hit.digest, lines=(hit.start_line, hit.end_line))
        assert hit.quote in reading.text
        assert vault.read(hit.source, digest=as_in_a_footnote).digest == hit.digest
        return reading.source, reading.state

    (notes / "a.md").rename(notes / "b.md")
    assert cited() == ("notes/b.md", "current")
    write({"b.md": NEW})
    assert cited() == ("notes/b.md", "changed")
    (notes / "b.md").unlink()
    assert cited() == ("notes/b.md", "removed")
    assert code_of(vault.read, "notes/b.md") == "not_found"


def test_a_changed_file_is_refreshed_before_it_is_returned(vault, write):
    notes = write({"a.md": OLD, "b.md": "Backups of walruses.", "c.md": "Backups of seals."})
    vault.add(notes, embed=False)
    write({"a.md": NEW})
    (notes / "b.md").unlink()
    (notes / "c.md").rename(notes / "d.md")
    hits = {hit.source: hit for hit in vault.search("backups").hits}
    assert hits.keys() == {"notes/a.md", "notes/d.md"}
    assert "Friday" in hits["notes/a.md"].quote
    write({"a.md": OLD})
    assert vault.read("notes/a.md").text == OLD


@pytest.mark.parametrize("lines", [(90, 90), (2, 4), (0, 1), (3, 2)])
def test_lines_that_do_not_exist_are_refused_not_clamped(vault, write, lines):
    vault.add(write({"a.md": OLD}), embed=False)
    assert code_of(vault.read, "notes/a.md", lines=lines) == "invalid_citation"


def test_only_line_feeds_and_returns_end_lines(vault, write):
    vault.add(write({"a.txt": "one\x0cstill\u2028one\x85too\rtwo\r\n\nwalrus\n"}), embed=False)
    assert vault.read("notes/a.txt", lines=(2, 2)).text == "two\n"
    assert vault.search("walrus").hits[0].end_line == 4


def test_a_long_reading_stops_at_a_line_and_says_so(vault, write):
    vault.add(write({"a.md": "123456789\n" * 10}), embed=False)
    reading = vault.read("notes/a.md", lines=(2, None), max_chars=35)
    assert (reading.start_line, reading.end_line, reading.total_lines) == (2, 4, 10)
    assert "lines 2-4" in reading.warnings[0]


def test_old_versions_are_pruned_unless_an_answer_cited_them(configured, write):
    vault = configured("[store]\nkeep_versions_days = 0")
    vault.add(write({"a.md": OLD, "b.md": "Walruses dive."}), embed=False)
    cited = vault.ask("When do backups run?").claims[0].citations[0]
    uncited = vault.read("notes/b.md").digest
    write({"a.md": NEW, "b.md": "Seals dive."})
    vault.sync(embed=False)
    assert vault.read(cited.source, digest=cited.digest).text == OLD
    assert code_of(vault.read, "notes/b.md", digest=uncited) == "not_found"


def test_a_dry_run_names_what_goes_and_what_cites_it(vault, write):
    vault.add(write({"a.md": OLD}), embed=False)
    vault.ask("When do backups run?")
    removal = vault.remove("notes/a.md", dry_run=True, purge=True)
    assert removal.sources == ["notes/a.md"]
    assert [(d.holder, d.start_line) for d in removal.dependants] == [("answer", 3)]
    assert vault.read("notes/a.md").text == OLD


@pytest.mark.parametrize("name", ["notes/sub/a.md", "notes/sub"])
def test_what_was_removed_stays_out_until_it_is_added_by_name(vault, write, tmp_path, name):
    notes = write({"sub/a.md": OLD, "sub-b.md": "Other."})
    vault.add(notes, embed=False)
    assert vault.remove(name).sources == ["notes/sub/a.md"]
    vault.add(notes, embed=False)
    assert vault.search("monday").hits == []
    vault.add(tmp_path / name, embed=False)
    assert [hit.source for hit in vault.search("monday").hits] == ["notes/sub/a.md"]


def test_removing_an_added_folder_stops_following_it(vault, write):
    vault.add(write({"a.md": OLD}), embed=False)
    vault.remove("notes")
    assert vault.sync(embed=False).files == []


def test_a_near_name_is_suggested_and_never_acted_on(vault, write):
    vault.add(write({"Budget 2031.md": OLD}), embed=False)
    with pytest.raises(CitevaultError) as refused:
        vault.remove("notes/Budget 2032.md")
    assert "notes/Budget 2031.md" in refused.value.hint
    assert vault.status().counts["indexed"] == 1


def test_a_purge_leaves_no_trace_of_any_version_in_the_vaults_files(vault, write):
    notes = write({"a.md": "# Xylophonx\n\n#quokkax The word is zanzibarx.", "b.md": OLD})
    vault.add(notes)
    digest = vault.read("notes/a.md").digest
    vault.ask("What is the word?", from_path=notes)
    write({"a.md": "The word is marzipanx."})
    vault.sync()

    removal = vault.remove("notes/a.md", purge=True)

    kept = stored(vault).lower()
    assert b"monday" in kept
    assert not [w for w in (b"ylophon", b"uokka", b"anzibar", b"arzipan") if w in kept]
    assert "Git history" in " ".join(removal.unreachable)
    assert code_of(vault.read, "notes/a.md", digest=digest) == "purged"
    assert [f.status for f in vault.sync().files] == ["skipped", "unchanged"]
    assert vault.search("backups").hits
