"""Chats, notebooks, canvases, outlines and archives, as their programs save them."""

import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from citevault.errors import NotADocument, TooLarge, UnreadableFile
from citevault.evidence.passage import Evidence
from citevault.evidence.splitting import split_passages
from citevault.evidence.statements import statements_of
from citevault.sources import limits
from citevault.sources.formats import extract
from citevault.sources.formats.types import Document

ID = "0123456789abcdef" * 2
PART = "Export-01234567-0123-0123-0123-0123456789ab-Part-1.zip"


def read(name, content):
    if not isinstance(content, bytes):
        content = json.dumps(content, indent=1).encode()
    return extract(Document(name, content))


def statements(found):
    """Each statement's text, with its context."""
    passages = split_passages(found.text, found.syntax, "", found.locators)
    return {s.text: s.context for p in passages for s in statements_of(Evidence(p, "a", "b"))}


def zipped(files):
    with ZipFile(saved := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return saved.getvalue()


def node(parent, role, *parts, **fields):
    message = {"author": {"role": role}, "content": {"parts": parts}, **fields}
    return {"parent": parent, "message": message}


CHATGPT = {
    "title": "Trip",
    "current_node": "kept",
    "mapping": {
        "root": {"message": None},
        "ask": node("root", "user", "Где встреча?"),
        "call": node("ask", "assistant", "search('x')", recipient="web"),
        "kept": node("call", "assistant", "In Kazan. \ue200cite\ue202turn0\ue201"),
        "dropped": node("ask", "assistant", "In Perm."),
    },
}
CLAUDE = {
    "name": "Trip",
    "chat_messages": [
        {"uuid": "1", "sender": "human", "text": "Где встреча?"},
        {"uuid": "2", "parent_message_uuid": "1", "sender": "assistant", "text": "In Perm."},
        {
            "uuid": "3",
            "parent_message_uuid": "1",
            "sender": "assistant",
            "text": "Hmm. In Kazan.",
            "content": [{"type": "thinking"}, {"type": "text", "text": "In Kazan."}],
        },
    ],
}
TURNS = [{"role": "user", "content": "Где встреча?"}, {"role": "assistant", "content": "In Kazan."}]


@pytest.mark.parametrize("chat", [CHATGPT, CLAUDE])
def test_an_export_is_the_branch_that_was_kept_zipped_or_not(chat):
    archive = zipped({"conversations.json": json.dumps([chat]), "user.json": "{}"})
    for found in (read("a.json", [chat]), read("a.json", chat), read("a.zip", archive)):
        said = {"Где встреча?": ["Trip", "user"], "In Kazan.": ["Trip", "assistant"]}
        assert statements(found) == said
        assert "regenerated" in found.warnings[0]


@pytest.mark.parametrize("chat", [TURNS, {"messages": TURNS}, [{"messages": TURNS}]])
def test_a_list_of_turns_is_a_transcript(chat):
    assert statements(read("a.json", chat)) == {
        "Где встреча?": ["user"],
        "In Kazan.": ["assistant"],
    }


@pytest.mark.parametrize(
    "data",
    [
        b'[{"author": "A", "title": "Soil", "text": "Long."}]',
        b'[{"user": "a", "text": "Good.", "stars": 5}, {"user": "a", "text": "Bad.", "stars": 1}]',
        b'{"mapping": {"a": 1}, "messages": ["Saved."]}',
        b'{"a": 1, /* a comment */}',
        b"[]",
    ],
)
def test_other_json_stays_as_it_is(data):
    found = read("a.json", data)
    assert (found.syntax, found.text) == ("data", data.decode())


def test_a_notebook_has_its_prose_code_and_results():
    outputs = [
        {"text": ["10%\r", "\x1b[1mkept: 212\x1b[0m\n"]},
        {"data": {"text/html": "<table><tr><th>Plot<th>pH<tr><td>A<td>6.4</table>"}},
        {"data": {"image/png": "AAAA", "text/plain": "<Figure>"}},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Soil\n", "It is\n", "acid."]},
        {"cell_type": "code", "source": "show()", "outputs": outputs},
    ]
    found = read("a.ipynb", {"cells": cells})
    said = statements(found)
    assert {"It is acid.", "show()", "kept: 212", "Plot: A; pH: 6.4"} <= said.keys()
    assert [label for _, label in found.locators] == ["cell 1", "cell 2"]
    assert found.warnings[0].startswith("Not read: picture")


def test_a_canvas_with_too_many_cards_and_groups_is_refused_with_the_limit():
    with pytest.raises(TooLarge, match=r"2,300 groups; the limit .* is 5,000,000"):
        read("a.canvas", {"nodes": [{"type": "group", "label": "Beds"}] * 2300})


def test_a_canvas_has_its_cards_under_their_groups_and_its_arrows():
    nodes = [
        {"id": "b", "type": "text", "text": "Sow in May.", "x": 10, "y": 50},
        {"id": "a", "type": "text", "text": "# Beans\nThey climb.", "x": 10, "y": 10},
        {"id": "g", "type": "group", "label": "Spring", "width": 100, "height": 100},
        {"id": "c", "type": "file", "file": "notes/Frost.md", "x": 500},
    ]
    edges = [{"fromNode": "c", "toNode": "a", "label": "kills"}]
    said = statements(read("a.canvas", {"nodes": nodes, "edges": edges}))
    assert said["They climb."] == ["Spring", "Beans"]
    assert said["Sow in May."] == ["Spring"]
    assert "Frost → kills → Beans" in said


def test_a_logseq_outline_is_quoted_without_its_bookkeeping():
    page = (
        "title:: Bees\ntags:: hive, [[spring work]]\n\n- Inspection\n  collapsed:: true\n"
        "\t- She is green.\n\t  id:: 64f1c2aa-0000-4000-8000-000000000001\n\t  age:: 2\n"
        "\t- ```sh\n\t  weigh\n\t  ```\n"
        "\t- DONE Feed\n\t  :LOGBOOK:\n\t  CLOCK: [2031-04-05 Sat 10:00]\n\t  :END:\n"
    )
    found = read("a.md", page.encode())
    assert (found.text, found.title, found.tags) == (page, "Bees", ("hive", "spring work"))
    said = statements(found)
    assert list(said)[2:] == ["Inspection", "She is green.", "age:: 2", "weigh", "DONE Feed"]
    assert said["DONE Feed"] == ["Inspection"]


def test_a_notion_export_is_read_without_its_ids_nested_or_not():
    archive = zipped(
        {
            f"Farm {ID}.md": f"# Farm\n\nSee [Bees](Farm%20{ID}/Bees%20{ID}.md).",
            f"Farm {ID}/Пчёлы {ID}.md": "# Пчёлы: 2031\n\nThey swarm.",
            f"Farm {ID}/Hives {ID}.csv": "Name,Frames\nOak,9\n",
            f"Farm {ID}/Hives {ID}_all.csv": "\ufeffName,Frames\nOak,9\nAsh,11\n",
        }
    )
    found = read("export.zip", archive)
    assert found == read("export.zip", zipped({PART: archive}))
    assert ID not in found.text
    assert found.text.count("Oak") == 1
    assert statements(found)["They swarm."] == ["Farm › Пчёлы: 2031"]
    assert "Name: Ash; Frames: 11" in statements(found)
    assert found.locators[-1][1] == "Farm/Пчёлы.md"


def test_another_archive_is_skipped_and_an_oversized_export_refused(monkeypatch):
    with pytest.raises(NotADocument, match="Unpack it"):
        read("a.zip", zipped({"a.md": "Text."}))
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    with pytest.raises(TooLarge):
        read("a.zip", zipped({PART: zipped({f"A {ID}.md": "a" * 900})}))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.json", json.dumps([CHATGPT]).encode()[:-9]),
        ("a.ipynb", b'{"cells": ['),
        ("a.canvas", b'{"nodes": ['),
        ("a.zip", zipped({f"A {ID}.md": "Text."})[:-30]),
    ],
    ids=["chat", "notebook", "canvas", "archive"],
)
def test_a_file_that_is_cut_off_is_refused(name, data):
    with pytest.raises(UnreadableFile, match="damaged"):
        read(name, data)
