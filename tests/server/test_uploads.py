"""An upload says what each file was, and a replacement keeps its options."""

import io

import docx
import pytest
from databases import sql, stored
from planted import PASSWORD, PRIVATE_KEY, TOKEN
from serving import ended, refusal

from citevault import CitevaultError


def send(client, files, headers=None, **fields):
    parts = [("file", part) for part in files.items()]
    return client.post("/api/ingest", files=parts, data=fields, headers=headers)


def options_of(vault, name):
    return sql(vault, "SELECT namespace, doc_type FROM sources WHERE name = ?", name)[0]


def test_each_file_is_new_unchanged_or_a_replacement(served):
    vault, ana = served.vault, served.enrol("ana")
    first = {"a.md": b"Otters float.", "b.md": b"Seals bark."}
    ended(vault, send(ana, first, namespace="world", doc_type="paper"))

    second = first | {"b.md": b"Seals sing.", "c.md": b"Eels hide."}
    assert refusal(send(ana, second, replace="false")) == (409, "conflict")
    reply = send(ana, second, {"Idempotency-Key": "second"})

    said = {
        "uploads/ana/a.md": "unchanged",
        "uploads/ana/b.md": "replacement",
        "uploads/ana/c.md": "new",
    }
    assert reply.json()["uploads"] == ended(vault, reply).uploads == said
    assert send(ana, second, {"Idempotency-Key": "second"}).json()["uploads"] == said
    assert [options_of(vault, name) for name in said] == [
        ("world", "paper"),
        ("world", "paper"),
        ("self", "auto"),
    ]
    ended(vault, send(ana, {"b.md": b"Seals nap."}, namespace="self"))
    assert options_of(vault, "uploads/ana/b.md") == ("self", "paper")
    vault.remove("uploads/ana/a.md")
    assert send(ana, {"a.md": b"Otters dive."}).json()["uploads"] == {"uploads/ana/a.md": "new"}


def test_uploads_whose_names_differ_only_in_a_password_stay_apart(served):
    def sent(client, password, text):
        reply = send(client, {f"wifi password={password}.md": text})
        [(name, status)] = ended(served.vault, reply).uploads.items()
        assert served.vault.read(name).text == text.decode()
        return name.rpartition("/")[2], status

    ana, bo = served.enrol("ana"), served.enrol("bo")
    name, _ = sent(ana, PASSWORD, b"Otters float.")
    assert sent(ana, PASSWORD + "2", b"Seals bark.")[1] == "new"
    assert sent(ana, PASSWORD, b"Otters dive.") == (name, "replacement")
    assert sent(bo, PASSWORD, b"Eels hide.")[0] != name  # or a guess could be tested
    assert PASSWORD.encode() not in stored(served.vault)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16le"])
def test_a_replacement_keeps_its_encoding_until_it_is_utf_8(served, encoding):
    def upload(text, saved_as, **options):
        receipt = served.vault.jobs.ingest({f"{encoding}.md": text.encode(saved_as)}, **options)
        assert ended(served.vault, receipt.id).state == "succeeded"
        assert served.vault.read(f"uploads/owner/{encoding}.md").text == text

    upload("Café opens.", encoding, encoding=encoding)
    upload("It is shut.", encoding)
    upload("Café closes.", encoding)
    upload("Café moved.", "utf-8")


def test_an_upload_that_still_waits_counts_and_a_cancelled_one_does_not(vault):
    first = vault.jobs.ingest({"a.md": b"One."}, namespace="world")
    with pytest.raises(CitevaultError, match=r"would replace a\.md"):
        vault.jobs.ingest({"a.md": b"Two.", "b.md": b"Other."}, replace=False)
    second = vault.jobs.ingest({"a.md": b"Two."})
    assert second.uploads == {"uploads/owner/a.md": "replacement"}
    assert sql(vault, "SELECT namespace FROM uploads") == [("world",), ("world",)]
    for receipt in (first, second):
        vault.jobs.cancel(receipt.id)
    assert vault.jobs.ingest({"a.md": b"Three."}).uploads == {"uploads/owner/a.md": "new"}


def test_no_credential_is_kept_and_the_same_file_again_is_unchanged(served):
    vault, said = served.vault, f"The robot signs in with {TOKEN} each night."
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph(said)
    document.save(saved)
    files = {"robot.md": said.encode(), "robot.docx": saved.getvalue()}

    for status in ("new", "unchanged"):
        receipt = vault.jobs.ingest(files)
        assert set(receipt.uploads.values()) == {status}
        assert ended(vault, receipt.id).state == "succeeded"

    assert "each night" in vault.read("uploads/owner/robot.docx").text
    assert TOKEN.encode() not in stored(vault)
    assert sql(vault, "SELECT name FROM uploads WHERE data = ?", saved.getvalue()) == []
    with pytest.raises(CitevaultError, match="was refused"):
        vault.jobs.ingest({"notes.txt": PRIVATE_KEY.encode()})


def test_without_the_script_a_replacement_is_confirmed_by_a_tick(served):
    bo = served.signed_in("bo")
    bo.send_form("/sources", {"file": ("a.md", b"One.")})
    refused = bo.send_form("/sources", {"file": ("a.md", b"Two.")}, form="upload")
    assert refused.status_code == 409 and 'name="replace"' in refused.text
    bo.send_form("/sources", {"file": ("a.md", b"Two.")}, replace="on")
    assert "Replacement: a.md." in bo.get("/sources").text
