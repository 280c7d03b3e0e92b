import pytest

from citevault.sources.formats import extract
from citevault.sources.formats.types import Document


@pytest.mark.parametrize("name", ["a.eml", "a.mhtml"])
def test_lines_that_a_gateway_padded_with_spaces_are_rejoined(name):
    data = (
        b"From: ann@example.org\r\nContent-Type: text/html; charset=utf-8\r\n"
        b"Content-Transfer-Encoding: quoted-printable \r\n\r\n"
        b"<p>Th=C3=A9 costs <b hid=  \r\nden>9</b> 7=\t\r\n50 euros."
    )
    assert extract(Document(name, data)).text.endswith("Thé costs 750 euros.\n")


def test_padded_base64_is_not_taken_for_damage():
    data = b"From: ann@example.org\nContent-Transfer-Encoding: base64\n\nVGVhIGF0  \nIHNpeC4= \n"
    found = extract(Document("a.eml", data))
    assert found.text.endswith("Tea at six.\n")
    assert found.warnings == ()


def test_a_web_archive_may_have_the_line_ends_of_an_old_mac():
    data = (
        b"Content-Type: multipart/related; boundary=b\r\r--b\rContent-Type: text/html\r"
        b"Content-Transfer-Encoding: quoted-printable\r\r<p class=3Da>Green t=\rea.</p>\r--b--\r"
    )
    assert extract(Document("a.mhtml", data)).text == "Green tea.\n"
