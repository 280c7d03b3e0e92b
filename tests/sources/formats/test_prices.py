"""Raised cents are part of their price, in every format."""

import pytest
from samples import drawn_pdf, text_at

from citevault.evidence import markup
from citevault.sources.formats import extract
from citevault.sources.formats.types import Document


def text_of(name, data):
    return extract(Document(name, data)).text.strip()


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("$4<sup>05</sup>", "$4.05"),
        ("$4<sup>.25</sup>", "$4.25"),
        ("<sup>$</sup>1,299<sup>12</sup>", "$1,299.12"),
        ("1.299<sup>50</sup> €", "1.299,50 €"),
        ("$4<sup class='priceCents'>12</sup>", "$4.12"),
        ("$4<sup><u>12</u></sup>", "$4.12"),
        ("$40<sup>12</sup>", "$40^12"),
        ("$40<sup class='price-note'>12</sup>", "$40^12"),
        ("It is $40.<sup>12</sup> We pay.", "It is $40.^12 We pay."),
        ("It is $40,<sup>12</sup> and due.", "It is $40,^12 and due."),
        ("40 €<sup>12</sup>", "40 €^12"),
        ("$40<sup><a href='notes.html'>99</a></sup>", "$40^99"),
        ("$10<sup>12</sup>", "$10^12"),
        ("$4<sup>2</sup>", "$4^2"),
        ("2<sup>64</sup> $5 bills", "2^64 $5 bills"),
    ],
)
def test_raised_digits_are_cents_only_where_something_shows_it(written, expected):
    assert text_of("a.html", f"<meta charset=utf-8>{written}".encode()) == expected
    assert markup.plain(written, "markdown") == expected


def test_a_linked_mark_in_markdown_does_not_join_the_price():
    assert markup.plain("$40<sup>[12](#note)</sup> a year", "markdown") == "$40^12 a year"


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["Tea $4{99}"], "Tea $4.99"),
        (["Tea $7.{25} a pot"], "Tea $7.25 a pot"),
        (["Tea $3{25}", "Cake $4{99}"], "Tea $3.25"),
        (["Tea $40{12}", "Cake $4{99}", "12. Before tax."], "Tea $40^12"),
        (["Tea $40{12}", "Cake $4{99}", "As agreed{1}"], "Tea $40^12"),
        (["Tea $40{99}", "As agreed{100}"], "Tea $40^99"),
    ],
)
def test_the_rest_of_the_document_tells_cents_from_marks(lines, expected):
    page = "<p>".join(lines).replace("{", "<sup>").replace("}", "</sup>")
    assert text_of("a.html", page.encode()).splitlines()[0] == expected
    body = r"\par ".join(lines).replace("{", r"{\super ")
    assert text_of("a.rtf", rf"{{\rtf1 {body}}}".encode()).splitlines()[0] == expected


def test_cents_may_be_set_level_with_the_top_of_the_amount():
    page = b"$3<span style='font-size: 11px; vertical-align: top'>95</span>"
    assert text_of("a.html", page) == "$3.95"


def test_cents_in_a_word_processor():
    assert text_of("a.rtf", rb"{\rtf1 Tea is $4{\super 99}, not $2^10.}") == (
        "Tea is $4.99, not $2^10."
    )


PRICE = text_at(72, 700, "$4", size=10)
CENTS = text_at(83.2, 704, "95", size=6)
REST = f"{text_at(93, 700, 'buys a cup.', size=10)} {text_at(72, 600, 'We open at six.', size=10)}"


@pytest.mark.parametrize("parts", [(PRICE, CENTS, REST), (PRICE, REST, CENTS)])
def test_cents_in_a_pdf_may_be_drawn_after_the_rest_of_the_page(parts):
    assert text_of("a.pdf", drawn_pdf([" ".join(parts)])) == "$4.95 buys a cup.\n\nWe open at six."


def test_the_mark_of_a_footnote_after_a_price_is_no_cents():
    note = text_at(72, 100, "95 Before tax.", size=7)
    assert text_of("a.pdf", drawn_pdf([f"{PRICE} {CENTS} {REST} {note}"])).startswith("$4[^95] ")


@pytest.mark.parametrize(("price", "left"), [("$4", 83.2), ("$4.", 86)])
def test_a_pdf_asserts_neither_cents_nor_a_note_without_evidence(price, left):
    page = f"{text_at(72, 700, price)} {text_at(left, 704, '12', size=6)}"
    assert text_of("a.pdf", drawn_pdf([page])) == f"{price}^12"
