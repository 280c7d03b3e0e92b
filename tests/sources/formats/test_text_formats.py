import json

import pytest
import samples

SAID = "The walrus weighs 900 kg."
ROWS = [["Animal", "Weight", "Home"], ["Seal", "80", "Bay"], ["Walrus", "900", "Ice, mostly"]]
CSV = 'Animal,Weight,Home\nSeal,80,Bay\nWalrus,900,"Ice, mostly"\n'
SRT = "1\n00:00:01,000 --> 00:00:02,000\nHello.\n\n2\n00:01:05,000 --> 00:01:07,000\n"


def best(offline, write, name, content, question="walrus"):
    result = offline.add(write({name: content}), embed=False)
    assert [file.status for file in result.files] == ["added"]
    claim = offline.ask(question).claims[0]
    for cited in claim.citations:
        lines = (cited.start_line, cited.end_line)
        assert cited.quote in offline.read(cited.source, lines=lines, digest=cited.digest).text
    return claim


@pytest.mark.parametrize(
    ("name", "content", "line", "locator"),
    [
        ("a.md", f"---\ntitle: Sea\n---\n# Zoo\n\nSeals swim. {SAID}\n", 6, None),
        (
            "a.md",
            "> [!note] Fact\n> The [[Odobenus|walrus]] **weighs** [900 kg](http://x.y).",
            2,
            None,
        ),
        ("a.txt", f"Seals swim.\n\n{SAID}", 3, None),
        ("NOTICE", SAID, 1, None),
        ("a.rst", "Zoo\n===\n\n.. _label:\n\nThe **walrus** weighs ``900 kg``.\n", 6, None),
        (
            "a.srt",
            f"{SRT}The <i>walrus</i>\n\n3\n00:01:08,000 --> 00:01:09,000\nweighs 900 kg.\n",
            7,
            "00:01:05",
        ),
        ("a.vtt", f"WEBVTT\n\n01:05.000 --> 01:07.000 align:start\n{SAID}\n", 4, "00:01:05"),
        ("a.html", f"<nav>Menu</nav><p>{SAID}</p>", 1, None),
        ("a.pdf", samples.pdf(["Seals swim.", SAID]), None, "p. 2"),
        ("a.docx", samples.docx(["Seals swim.", SAID]), None, None),
        ("a.pptx", samples.pptx([("Seals", "They swim."), ("Others", SAID)]), None, "slide 2"),
        ("a.epub", samples.epub({"Ice": f"<p>{SAID}</p>"}), None, "Ice"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 9 else "",
)
def test_each_format_is_quoted_with_its_place(offline, write, name, content, line, locator):
    claim = best(offline, write, name, content)
    assert claim.text == SAID
    assert claim.citations[0].locator == locator
    assert line in (None, claim.citations[0].start_line)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CSV),
        ("a.csv", CSV.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.csv", CSV.replace("\n", "\r").encode("utf-16")),
        ("a.csv", "Animal;Weight;Home\nSeal;80;Bay\nWalrus;900;Ice, mostly\n"),
        ("a.csv", "sep=;\nAnimal;Weight;Home\nSeal;80;Bay\nWalrus;900;Ice, mostly\n"),
        ("a.csv", f"Zoo report,,\n,,\n\n{CSV},,\n"),
        ("a.csv", f"Zoo report, spring\nMade by hand\n{CSV}"),
        ("a.csv", CSV.replace("Ice, mostly", "Ice,\nmostly")),
        ("a.tsv", "\n".join(map("\t".join, ROWS))),
        ("a.md", "Animal | Weight | Home\n-|-|-\nSeal|80|Bay\n[[W\\|Walrus]] | 900 | Ice, mostly"),
        ("a.xlsx", samples.xlsx({"Zoo": ROWS})),
    ],
    ids=range(11),
)
def test_a_row_reads_the_same_however_its_table_was_saved(offline, write, name, content):
    claim = best(offline, write, name, content)
    assert claim.text == "Animal: Walrus; Weight: 900; Home: Ice, mostly"
    assert "Weight" in claim.citations[1].quote


def test_a_row_far_down_a_table_keeps_its_header(offline, write):
    filler = "".join(f"Seal {number},80,Bay\n" for number in range(2000))
    claim = best(offline, write, "a.csv", CSV.replace("Seal,80,Bay\n", filler))
    assert claim.text.startswith("Animal: Walrus")
    assert [citation.start_line for citation in claim.citations] == [2002, 1]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_record_is_quoted_whole_and_found_through_its_escapes(offline, write, indent):
    animals = [{"name": f"seal {number}", "kg": 80} for number in range(200)]
    content = json.dumps({"zoo": [*animals, {"name": "海象", "kg": 900}]}, indent=indent)
    text = best(offline, write, "a.json", content, "海象").text
    assert '"name": "海象", "kg": 900' in text
    assert len(text) < 1500


def test_json_lines_and_yaml_records_stand_alone(offline, write):
    lines = '{"name": "seal", "kg": 80}\n{"name": "walrus", "kg": 900}\n'
    assert best(offline, write, "a.jsonl", lines).text == '{"name": "walrus", "kg": 900}'
    offline.remove("notes/a.jsonl")
    offline.add(write({"a.yaml": "seal:\n  kg: 80\nwalrus:\n  kg: 900\n"}), embed=False)
    assert offline.ask("walrus").claims[0].text == "walrus: kg: 900"


def test_code_is_quoted_by_definition_with_its_layout(offline, write):
    function = "def weighWalrus(scale):\n    # Tare first.\n    return scale.read() - 3"
    assert best(offline, write, "a.py", f"import os\n\n\n{function}\n\n\nx = 1\n").text == function


@pytest.mark.parametrize(
    ("front", "warning"),
    [
        ("---\nauthor: A\ntitle: Plan: B\n---\n", "Line 3"),
        ("---\ntitle: [x, y]\n---\n", "Line 2"),
        ("---\ntitle: Open\n\n", "Line 1"),
        ("---\ntitle: 2031-04-05\n---\n", None),
        ("---\ncontent: other\ntags:\n---\n", None),
        ("\ufeff---\ntitle: Marked\n---\n", None),
        ("---\n\nA rule, not front matter.\n\n---\n", None),
    ],
)
def test_odd_front_matter_never_costs_the_body(vault, write, front, warning):
    result = vault.add(write({"a.md": front + SAID}), embed=False)
    assert [text.partition(" is ")[0][:18] for text in result.warnings] == (
        [f"notes/a.md: {warning}"] if warning else []
    )
    assert vault.search("walrus").hits[0].end_line == front.count("\n") + 1


def test_a_plug_in_reads_a_new_suffix_and_fails_alone(cli, write, plug_in):
    env = plug_in("print('noise'); return Extraction(document.data.decode(), locators=((1, 'A'),))")
    notes = write({"a.odd": SAID, "b.odd": b"\xff"})
    added = cli("add", notes, "--no-embed", "--json", **env).json
    assert [file["status"] for file in added["files"]] == ["added", "failed"]
    [hit] = cli("search", "walrus", "--json", **env).json["hits"]
    assert (hit["quote"], hit["locator"]) == (SAID, "A")


def test_in_a_large_add_a_file_that_crashes_its_reader_fails_alone(cli, write, plug_in):
    env = plug_in("os.write(1, b'noise'); os._exit(9)")
    files = {f"{number}.md": f"Walrus {number}.\n\n" * 8000 for number in range(40)}
    added = cli("add", write({**files, "2.odd": "x"}), "--no-embed", "--json", **env).json
    [failed] = [file for file in added["files"] if file["status"] != "added"]
    assert (failed["source"], len(added["files"])) == ("notes/2.odd", 41)
    assert "crashed" in failed["reason"]
