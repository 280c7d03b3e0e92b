import struct
from itertools import accumulate
from uuid import UUID

import pytest
import samples
from old_office import compound_file

from citevault.errors import UnreadableFile
from citevault.sources.formats import extract, writer
from citevault.sources.formats.types import Document

TEXT_AT = 2048
STRUCK, HIDDEN, DELETED = b"\x37\x08\x01", b"\x3c\x08\x81", b"\x00\x08\x01"
RAISED, MICRO = b"\x48\x2a\x01", b"\x09\x6a\x00\x00\x6d\xf0"
FORM_DATA = b"\x06\x08\x01\x03\x6a\0\0\0\0"
IN_LIST, IN_TABLE = b"\x0b\x46\x01\x00", b"\x16\x24\x01"


def string(text):
    return struct.pack("<H", len(text)) + text.encode("utf-16-le")


def ranges(bounds, data=b""):
    return struct.pack(f"<{len(bounds)}I", *bounds) + data


def page(offsets, instructions, *, of_paragraphs):
    """The formatting of each run, which is stored from the end of a page backwards."""
    places, stored = b"", b"\0" + bytes([len(instructions)])
    for each in instructions:
        each += bytes(len(each) % 2)
        sized = bytes([0, len(each) // 2 + 1, 0, 0]) if of_paragraphs else bytes([len(each)])
        stored = sized + each + bytes(len(sized) % 2) + stored
        places += bytes([(512 - len(stored)) // 2]) + bytes(12 * of_paragraphs)
    return ranges(offsets, places).ljust(512 - len(stored), b"\0") + stored


def doc(*runs, note="", tables=None, data=b"", flags=0):
    """Each run is text, or text with the instructions that format it and its paragraph."""
    runs = [(run, b"") if isinstance(run, str) else run for run in (*runs, note) if run]
    texts = [text.encode("utf-16-le") for text, _ in runs]
    offsets = list(accumulate(map(len, texts), initial=TEXT_AT))
    length = (offsets[-1] - TEXT_AT) // 2
    whole = [TEXT_AT, offsets[-1]]
    font = bytes(39) + "Symbol\0".encode("utf-16-le")
    tables = (tables or {}) | {
        12: ranges(whole, struct.pack("<I", 2)),
        13: ranges(whole, struct.pack("<I", 3)),
        15: struct.pack("<HHB", 1, 0, len(font)) + font,
        33: struct.pack("<BI", 2, 16) + ranges([0, length], struct.pack("<HIH", 0, TEXT_AT, 0)),
    }
    main = bytearray(1024)
    struct.pack_into("<HH6xH", main, 0, 0xA5EC, 0xC1, flags)
    struct.pack_into("<II", main, 76, length - len(note), len(note))
    stream = b""
    for index, table in tables.items():
        struct.pack_into("<II", main, 154 + 8 * index, len(stream), len(table))
        stream += table
    for of_paragraphs in (False, True):
        main += page(offsets, [each for _, each in runs], of_paragraphs=of_paragraphs)
    streams = {"WordDocument": bytes(main) + b"".join(texts), "0Table": stream, "Data": data}
    return compound_file(streams)


def read(data):
    return extract(Document("notes.doc", data))


def test_text_is_read_as_it_is_seen():
    found = read(
        doc(
            "Give ",
            ("90", STRUCK),
            ("80", HIDDEN),
            ("70\r", DELETED),
            "\x13 MERGEFIELD Dose \x1450\x15 ",
            ("(", MICRO),
            "g 😀 per m",
            ("2", RAISED),
            ".\r",
        )
    )
    assert (found.text, found.warnings) == ("Give 50 μg 😀 per m^2.\n", (writer.NOT_CURRENT,))


def test_lists_go_on_after_a_paragraph_with_a_footnote():
    level = struct.pack("<i24x", 3) + string("\0.")
    tables = {
        2: ranges([10, 20], b"\1\0"),
        3: ranges([0, 8, 9]),
        73: struct.pack("<HI22xBx", 1, 5, 1) + level,
        74: struct.pack("<II16x", 1, 5),
    }
    runs = [("Drain\r", IN_LIST), "Wait\2.\r", ("Fill\r", IN_LIST)]
    found = read(doc(*runs, note="\2A day.\r", tables=tables))
    assert found.text == "3. Drain\n\nWait.\n\n4. Fill\n\nFootnote: A day.\n"


def test_cells_find_their_columns_by_their_edges():
    def row(cells, *edges):
        shape = struct.pack(
            f"<HHB{len(edges)}h", 0xD608, 2 * len(edges) + 2, len(edges) - 1, *edges
        )
        return (cells, IN_TABLE), ("\7", IN_TABLE + b"\x17\x24\x01" + shape)

    found = read(doc(*row("Site\7Adult\7Child\7", 0, 10, 20, 30), *row("7\00719\7", 10, 20, 30)))
    assert found.text == "| Site | Adult | Child |\n| --- | --- | --- |\n|  | 7 | 19 |\n"


@pytest.mark.parametrize(("kind", "seen"), [(1, "☒"), (2, "refused")])
def test_a_form_shows_what_was_chosen(kind, seen):
    data = struct.pack("<IHiH4x", 0, 6, -1, kind | 1 << 2) + bytes(26)
    data += struct.pack("<hHH", -1, 2, 0) + string("granted") + string("refused")
    assert read(doc("It is \x13FORM", ("\1", FORM_DATA), "\x15.\r", data=data)).text == (
        f"It is {seen}.\n"
    )


def characters(text):
    return b"".join(b"\x02\x83" + each.encode("utf-16-le") for each in text)


FRACTION = b"\x03\x0e\0\0\x01" + characters("a") + b"\0\x01" + characters("2.5") + b"\0\0"
CHECK_BOX = (
    UUID("8BD21D40-EC42-11CE-9E0D-00AA006002F3").bytes_le
    + struct.pack("<4xQII", 3 << 22, 1 << 31 | 1, 8)
    + b"1\0\0\0"
    + "Paid".encode("utf-16-le")
)


@pytest.mark.parametrize(
    ("data", "seen"),
    [
        (compound_file({"Equation Native": bytes(28) + b"\3\1\1\3\0\x01" + FRACTION}), "a/2.5"),
        (compound_file({"Equation Native": bytes(28) + b"\x09"}), "[not read: equation]"),
        (CHECK_BOX, "☒ Paid"),
    ],
    ids=["equation", "unknown equation", "check box"],
)
def test_objects_of_older_programs_are_read(data, seen):
    rtf = r"{\rtf1 It is {\object{\*\objdata " + data.hex() + "}} now.}"
    assert read(rtf.encode()).text == f"It is {seen} now.\n"


@pytest.mark.parametrize(
    "data",
    [
        samples.docx(["Café"]),
        rb"{\rtf1 Caf\'e9}",
        "<html><p>Café</p></html>".encode(),
        b'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\n'
        b"Content-Type: text/html; charset=windows-1252\n"
        b"Content-Transfer-Encoding: quoted-printable\n\n<p>Caf=E9</p>\n--b--\n",
    ],
    ids=["docx", "rtf", "html", "mhtml"],
)
def test_other_formats_under_this_suffix_are_read_as_what_they_are(data):
    assert read(data).text == "Café\n"


def test_a_password_and_damage_are_named():
    with pytest.raises(UnreadableFile, match="password"):
        read(doc("Tea\r", flags=0x100))
    with pytest.raises(UnreadableFile, match="damaged"):
        read(doc("Tea\r")[:3000])


def test_white_text_is_read_only_on_a_dark_background():
    white, tiny, on_blue = b"\x70\x68\xff\xff\xff\0", b"\x43\x4a\x02\0", b"\x0c\x2a\x02"
    found = read(doc("Pay", (" more", white), (" again", tiny), (" now", white + on_blue), ".\r"))
    assert (found.text, found.warnings) == ("Pay now.\n", (writer.NOT_CURRENT,))


@pytest.mark.parametrize(("twips", "indent"), [(360, ""), (1080, "   ")])
def test_an_item_of_another_list_is_nested_by_its_indent(twips, indent):
    level = struct.pack("<i24x", 1) + string("\0.")
    tables = {
        73: struct.pack("<H" + "I22xBx" * 2, 2, 5, 1, 6, 1) + level * 2,
        74: struct.pack("<I" + "I12x" * 2, 2, 5, 6) + bytes(8),
    }
    outer = IN_LIST + struct.pack("<Hh", 0x845E, 360)
    inner = struct.pack("<HhHh", 0x460B, 2, 0x845E, twips)
    found = read(doc(("Drain\r", outer), ("Open\r", inner), ("Fill\r", outer), tables=tables))
    assert [line for line in found.text.splitlines() if line] == [
        "1. Drain",
        f"{indent}1. Open",
        "2. Fill",
    ]
