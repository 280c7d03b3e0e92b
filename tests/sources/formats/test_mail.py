import base64
import struct

import pytest
from compressed_rtf import compress
from letters import letter, mailbox
from old_office import compound_file

from citevault.errors import UnreadableFile
from citevault.sources.formats import extract
from citevault.sources.formats.types import Document

HEADING = "# Shed — from Gardener (gardener@example.org), 5 April 2031, 14:02 +0200"
ORIGINAL = "The key is under the blue can, behind the shed."


def read(data, name="letter.eml", encoding=None):
    return extract(Document(name, data, encoding))


@pytest.mark.parametrize("transfer", ["8bit", "base64", "quoted-printable"])
@pytest.mark.parametrize(
    ("charset", "words"),
    [("utf-8", "Ключ 鍵"), ("koi8-r", "Ключ"), ("iso-2022-jp", "鍵は青い"), ("cp850", "Clé")],
)
def test_a_message_reads_alike_however_it_is_encoded(transfer, charset, words):
    data = letter(words, charset=charset, cte=transfer)
    expected = f"{HEADING}\n\nTo: committee@example.org\n\n{words}\n"
    for saved in (data, data.replace(b"\n", b"\r\n"), b"\xef\xbb\xbf" + data):
        assert (read(saved).text, read(saved).warnings) == (expected, ())


@pytest.mark.parametrize(
    ("headers", "body", "seen"),
    [
        (b"Subject: =?gb2312?B?6Uaw1w==?=", b"", "# 镕白"),
        (b"Subject: =?utf-8?q?caf=C3?=\n =?utf-8?q?=A9?= au lait", b"", "# café au lait"),
        ("Subject: Ключ".encode(), b"", "# Ключ"),
        (b"Subject: \xeb\xcc\xc0\xde\nContent-Type: text/plain; charset=koi8-r", b"", "# Ключ"),
        (b"Content-Type: text/plain; charset=iso-8859-1", b"\x80 5", "€ 5"),
        (b"Content-Type: text/plain; charset=us-ascii", "café".encode(), "café"),
        (b"Content-Transfer-Encoding: BASE64 ", base64.b64encode(b"A hoe."), "A hoe."),
        (b"Content-Transfer-Encoding: x-uuencode", b"begin 644 a\n&02!H;V4N\n`\nend", "A hoe."),
        (b"Content-Type: text/plain; format=flowed; delsp=yes", b"A wheel \nbarrow", "wheelbarrow"),
        (b"Content-Type: text/html; charset=koi8-r", b"<p>\xeb\xcc\xc0\xde</p>", "\nКлюч\n"),
        (b"Content-Type: text/plain", b"Tools\n=====\n# of hoes: 2", "Tools\n\n---\n\n\\# of hoes"),
        (b"Content-Type: text/csv; name*=utf-8''%C3%A9.csv", b"a;b\nx;1", "é.csv\n\n| a | b |"),
    ],
)
def test_what_mail_programs_really_send(headers, body, seen):
    assert seen in read(b"From: a@example.org\n" + headers + b"\n\n" + body).text


def test_bytes_of_no_declared_encoding_warn_until_one_is_named():
    data = b"From: a@example.org\n\ncaf\xe9"
    assert "--encoding" in read(data).warnings[0]
    assert "café" in read(data, encoding="latin1").text


@pytest.mark.parametrize(
    ("text", "subtype"),
    [
        (f"Got it.\n\nOn 4 Apr 2031 at 09:00, Ann <a@example.org>\nwrote:\n> {ORIGINAL}", "plain"),
        (
            f"Got it.\n\n> On 4 Apr 2031, at 09:00, Ann <a@example.org> wrote:\n>\n> {ORIGINAL}",
            "plain",
        ),
        (
            "Got it.\n\n-----Ursprüngliche Nachricht-----\nVon: Ann\nGesendet: 4. April 2031\n"
            f"An: Gardener\nBetreff: Shed\n\n{ORIGINAL}",
            "plain",
        ),
        (f'<p>Got it.</p>Ann wrote:<blockquote type="cite">{ORIGINAL}</blockquote>', "html"),
        (
            "<p>Got it.</p><hr><div><b>From:</b> Ann<br>\n<b>Sent:</b> 4 April 2031<br>\n"
            f"<b>Subject:</b> Shed</div><p>{ORIGINAL}</p>",
            "html",
        ),
    ],
)
def test_a_quotation_is_kept_under_its_author_unless_the_mailbox_has_its_original(text, subtype):
    reply = letter(text, subtype=subtype)
    own, _, quoted = read(reply).text.partition("\n\n## Quoted: ")
    assert own.endswith("Got it.")
    assert "Ann" in quoted.split("\n")[0]
    assert quoted.endswith(f"\n\n{ORIGINAL}\n")
    assert read(mailbox(letter(ORIGINAL), reply, reply), "in.mbox").text.count(ORIGINAL) == 1


def test_an_answer_between_quotations_keeps_its_question():
    text = read(letter("> Can we dig on Monday?\nNo.\n> We need a spade.\nI have one.")).text
    assert "## In reply to “Can we dig on Monday?”\n\nNo." in text
    assert "## In reply to “We need a spade.”\n\nI have one." in text


def test_a_journey_and_an_indented_paragraph_are_no_quotations():
    assert "Quoted" not in read(letter("From: Leeds\nTo: York\nDate: 5 May 2031 10:00")).text
    assert "Quoted" not in read(letter("<blockquote>Mine.</blockquote>", subtype="html")).text


def test_no_message_of_a_mailbox_spoils_another():
    found = read(
        mailbox(
            letter("```\nopen\n\nFrom here on we dig.\n>From now.", files={"a.pdf": "broken"}),
            b"From: a@example.org\nContent-Type: multipart/mixed; boundary=x\n\nlost",
            b"X-Mozilla-Status: 0009\n" + letter("Thrown away."),
            letter("The last.", files={"a.md": "Plan\n====\n<!-- open"}),
        ),
        "in.mbox",
    )
    assert "\\```\nopen\n\nFrom here on we dig.\nFrom now." in found.text
    assert "## Attachment: a.pdf\n\n[not read: file]" in found.text
    assert "[not read: damaged message]" in found.text
    assert found.text.endswith("## Attachment: a.md\n\n### Plan\n\n\\<!-- open\n")
    assert "Thrown" not in found.text
    assert found.warnings[0].startswith("a.pdf: Not indexed. It is damaged")


def wide(**texts):
    return {f"__substg1.0_{key[1:]}001F": text.encode("utf-16-le") for key, text in texts.items()}


@pytest.mark.parametrize(
    "body",
    [
        wide(x1000="Ключ here."),
        {"__substg1.0_1000001E": "Ключ here.".encode("cp1251")},
        {"__substg1.0_10130102": "<p>Ключ here.</p>".encode()},
        {"__substg1.0_10090102": compress(rb"{\rtf1\ansicpg1251 \'ca\'eb\'fe\'f7 here.}")},
        {
            "__substg1.0_10090102": compress(
                rb"{\rtf1\ansicpg1251\fromhtml1{\fonttbl{\f0 Arial;}}{\*\htmltag64 <p>}"
                rb"\htmlrtf {added\htmlrtf0 \'ca\'eb\'fe\'f7 here.\htmlrtf }\htmlrtf0}"
            )
        },
    ],
)
def test_an_outlook_message_with_each_kind_of_body(body):
    fixed = struct.pack("<32xHH4xQHH4xQ", 3, 0x3FFD, 1251, 0x40, 0x39, 135_775_872_000_000_000)
    inner = {"__properties_version1.0": b"", **wide(x0037="Earlier", x1000="An inner text.")}
    streams = {
        "__properties_version1.0": fixed,
        **wide(x0037="Shed", x0C1A="Gardener"),
        **body,
        "__attach_version1.0_#00000000": {"__substg1.0_3701000D": inner},
    }
    assert read(compound_file(streams), "a.msg").text == (
        "# Shed — from Gardener, 5 April 2031, 00:00 +0000\n\nКлюч here.\n\n"
        "## Attached message\n\n### Earlier\n\nAn inner text.\n"
    )


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.eml", b"\x89PNG\0\0", "damaged"),
        ("a.mbox", b"Dear diary", "damaged"),
        ("a.msg", compound_file(wide(x1000="Text"))[:700], "damaged"),
        ("a.eml", b"Content-Type: application/pkcs7-mime\n\nAAAA", "encrypted"),
    ],
    ids=["eml", "mbox", "msg", "encrypted"],
)
def test_a_file_that_cannot_be_read_says_why(name, data, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(data, name)


def test_a_programs_msg_file_stays_text():
    assert read(b"float64 x\n", "Point.msg").text == "float64 x\n"
