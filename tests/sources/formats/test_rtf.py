import pytest

from citevault.errors import UnreadableFile
from citevault.sources.formats import extract, writer
from citevault.sources.formats.types import Document

START = (
    r"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}"
    r"{\f2\fcharset204{\*\panose 02}Arial Cyr;}{\f3\fcharset128 Mincho;}}"
    r"{\stylesheet{Normal;}{\s1 heading 1;}{\s9 caption;}}"
)


def read(body, name="notes.rtf"):
    return extract(Document(name, (START + body + "}").encode()))


@pytest.mark.parametrize(
    ("markup", "seen"),
    [
        (r"{\strike 900}{\v 800 }{\deleted 700}\strike 600\strike0 750", "750"),
        (r"caf\'e9 {\f2\'e4\'e0} {\f3\'8e" "\r\n" r"D\'96y}", "café да 札幌"),
        (r"\u26413?{\uc2\u24140\'96y}\u-10179?\u-8704?", "札幌😀"),
        (r"50 {\f1 m}g", "50 μg"),
        (r"10{\super 3} and 11\sub 2\nosupersub", "10^3 and 11_2"),
        (r"{\field{\*\fldinst MERGEFIELD Sum}{\fldrslt 214}}", "214"),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres25\ffdefres1}}}}", "☒"),
        (
            r"{\field{\*\fldinst FORMDROPDOWN{\*\formfield{\fftype2\ffres1"
            r"{\*\ffl granted}{\*\ffl refused}}}}{\fldrslt}}",
            "refused",
        ),
        (r"{\field{\*\fldinst EQ \\* jc2 \\o\\ad(\\s\\up 9(nara),Nara)}{\fldrslt}}", "Nara"),
        (r"{\mmath{\*\moMath{\mf{\mnum{\mr a}}{\mden{\mr 2}}}}{\mmathPict{\pict 00}}}", "a/2"),
        (r"{\pict\bin3 }{\}", "[not read: picture]"),
        (r"{\object{\*\objdata 0105}{\result{\pict 00}}}", "[not read: embedded object]"),
    ],
)
def test_a_sentence_says_what_is_seen_in_it(markup, seen):
    assert read("It is " + markup + "{} now.").text == f"It is {seen} now.\n"


def test_the_parts_of_a_document_are_told_apart():
    found = read(
        r"{\*\listtable{\list{\listlevel\levelnfc0\levelstartat3{\leveltext\'02\'00.;}}\listid5}}"
        r"{\*\listoverridetable{\listoverride\listid5\ls1}}"
        r"{\info{\title Lease}}{\header Order 12\par}{\headerf Unused\par}{\footer\chpgn\par}"
        r"\pard\s1{\listtext 7.2\tab}Rent\par"
        r"\pard Pay{\footnote\chftn Monthly.}{\*\atnauthor Editor}{\*\annotation Why?}:\par"
        r"\ls1 Cash\par{\deleted Cheque\par}Card\par"
        r"\pard Sign.{\shp{\*\shpinst{\shptxt Here.\par}}{\shprslt Here.}}\par"
    )
    assert found.text == (
        "Header: Order 12\n\n# 7.2 Rent\n\nPay:\n\n3. Cash\n4. Card\n\nFootnote: Monthly.\n\n"
        "Comment by Editor: Why?\n\nSign.\n\nHere.\n"
    )
    assert (found.title, found.warnings) == ("Lease", (writer.NOT_CURRENT,))


def test_cells_find_their_columns_by_their_edges():
    found = read(
        r"\trowd\cellx1000\cellx2000\cellx3000\intbl Site\cell Adult\cell Child\cell\row"
        r"\trowd\clvmgf\cellx1030\cellx2990 Pool\cell closed\cell\row"
        r"\trowd\clvmrg\cellx1000\cellx2000\cellx3000\cell{\strike 9}\cell 4\cell\row"
        r"\trowd\trleft1000\cellx2000\cellx3000 7\cell 19\cell\row\pard End."
    )
    assert found.text == (
        "| Site | Adult | Child |\n| --- | --- | --- |\n| Pool | closed | closed |\n"
        "| Pool | [struck out] | 4 |\n|  | 7 | 19 |\n\nEnd.\n"
    )


@pytest.mark.parametrize(
    ("body", "cause"), [(r"{\b Half a sen", "cut off"), ("{" * 5000, "nested too deeply")]
)
def test_damage_is_named(body, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(body)


def test_the_bold_caption_of_a_picture_is_no_heading():
    body = r"{\pict\pngblip 00}\par\pard\s9{\b A duckling}\par\pard Ducks eat grass.\par"
    assert read(body).text == "Caption: A duckling\n\nDucks eat grass.\n"


def test_an_item_is_nested_by_its_indent():
    items = r"\pard\li360{\listtext 1.}Dig\par\pard\li720{\listtext -}Deep\par"
    assert read(items).text == "1. Dig\n   - Deep\n"
