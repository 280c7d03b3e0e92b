import pytest
from kitchen import claim

from citevault.sources import limits, linked_sheets, read_file

STRIKE = ".old { text-decoration: line-through }"
BODY = '<p>Tea costs <span class="old">900</span> 750 euros.'
CURRENT = "Tea costs 750 euros.\n"
UNSTYLED = "Tea costs 900 750 euros.\n"


def page(*hrefs):
    return "".join(f'<link rel="stylesheet" href="{href}">' for href in hrefs) + BODY


@pytest.mark.parametrize(
    ("href", "files"),
    [
        ("./My%20page_files/a.css", {"shop/My page_files/a.css": STRIKE}),
        ("../a.css?v=3#top", {"a.css": STRIKE.encode("utf-16")}),
        ("/css/a.css", {"css/a.css": "@import url(../b.css) screen;", "b.css": STRIKE}),
        ("a.css", {"shop/a.css": f"@import 'a.css'; @import 'none.css' print; {STRIKE}"}),
        ("a.css", {"shop/a.css": f"@supports (color: red) {{ p {{ {STRIKE} }} }}"}),
        (f"data:text/css,{STRIKE}", {}),
    ],
)
def test_a_page_is_read_with_the_sheets_in_its_folder(vault, write, href, files):
    added = vault.add(write({"shop/page.html": page(href), **files}), embed=False)
    assert vault.read("notes/shop/page.html").text == CURRENT
    assert not any("Style sheet" in warning for warning in added.warnings)


def test_a_sheet_that_cannot_be_had_is_named_and_nothing_outside_is_read(vault, write, monkeypatch):
    outside = write({"out.css": STRIKE}, "elsewhere")
    hrefs = ["../elsewhere/out.css", "link/out.css", f"{outside}/out.css", "big.css"]
    folder = write({"page.html": page(*hrefs), "big.css": STRIKE + " " * 100})
    (folder / "link").symlink_to(outside)
    monkeypatch.setattr(limits, "STYLE_BYTES", 100)
    [warning] = vault.add(folder, embed=False).warnings
    assert vault.read("notes/page.html").text == UNSTYLED
    assert "../elsewhere/out.css" in warning
    assert "link/out.css. It is a link that leads out" in warning
    assert "big.css. The page's sheets are over 100 bytes" in warning


@pytest.mark.parametrize(
    ("sheet", "text"),
    [("Fees-Dateien/css2", CURRENT), ("theme/a.css", CURRENT), ("diary.txt", UNSTYLED)],
)
def test_a_page_that_is_added_alone_has_its_sheets_but_no_other_file(vault, write, sheet, text):
    folder = write({"Fees.html": page(sheet), sheet: STRIKE})
    [added] = vault.add(folder / "Fees.html", embed=False).files
    assert vault.read(added.source).text == text


def test_a_page_changes_when_only_its_sheet_does(vault, write, monkeypatch):
    for module in (read_file, linked_sheets):
        monkeypatch.setattr(module, "FRESH_SECONDS", -1)
    folder = write({"page.html": page("a.css")})
    vault.add(folder, embed=False)
    vault.wiki.propose("Tea", [claim(UNSTYLED.strip(), "notes/page.html")])
    vault.review.approve_all()
    write({"a.css": STRIKE})
    assert [finding.code for finding in vault.check().findings] == ["stale"]
    assert vault.read("notes/page.html").text == CURRENT
    write({"a.css": "p { color: green }"})
    assert vault.read("notes/page.html").text == UNSTYLED


def test_a_removed_page_stays_out_when_it_is_copied_without_its_sheet(vault, write):
    vault.add(write({"page.html": page("a.css"), "a.css": STRIKE}), embed=False)
    vault.remove("notes/page.html")
    write({"copy/page.html": page("a.css")})
    vault.sync(embed=False)
    assert vault.search("euros", mode="keyword").hits == []


def test_a_page_that_was_saved_as_one_file_is_read_with_its_sheets(vault, write):
    saved = """From: <Saved by Blink>
MIME-Version: 1.0
Content-Type: multipart/related; type="text/html"; boundary="part"

--part
Content-Type: text/html
Content-Transfer-Encoding: quoted-printable
Content-Location: https://example.org/shop/tea

<link rel=3Dstylesheet href=3D"cid:css-1@mhtml.blink"><p>Th=C3=A9 costs <b>9</b> <x-price>=
<template shadowmode=3D"open"><slot name=3Dn>0</slot> <slot></slot></template>eu=
ros<i slot=3Dn>7</i><i slot=3Dunused>8</i></x-price>.
--part
Content-Type: text/css
Content-Location: cid:css-1@mhtml.blink

@import "https://example.org/a.css";
--part
Content-Type: text/css
Content-Location: https://example.org/a.css

b { display: none }
--part--
"""
    vault.add(write({"tea.mhtml": saved, "cut.mht": saved[:100]}), embed=False)
    assert vault.read("notes/tea.mhtml").text == "Thé costs 7 euros.\n"
    assert vault.status("notes/cut.mht").files[0].status == "failed"
