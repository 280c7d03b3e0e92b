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
        ("$4<sup>99</sup>", "$4.99"),
        ("<sup>$</sup>1,299<sup>00</sup>", "$1,299.00"),
        ("£7.<sup>95</sup>", "£7.95"),
        ("1.299<sup>50</sup> €", "1.299,50 €"),
        ("4€<sup>99</sup>", "4€99"),
        ("$10<sup>12</sup>", "$10^12"),
        ("$4<sup>2</sup>", "$4^2"),
        ("2<sup>64</sup> $5 bills", "2^64 $5 bills"),
    ],
)
def test_only_two_raised_digits_beside_a_currency_are_cents(written, expected):
    assert text_of("a.html", f"<meta charset=utf-8>{written}".encode()) == expected
    assert markup.plain(written, "markdown") == expected


def test_cents_may_be_set_level_with_the_top_of_the_amount():
    page = b"$3<span style='font-size: 11px; vertical-align: top'>25</span>"
    assert text_of("a.html", page) == "$3.25"


def test_cents_in_a_word_processor():
    assert text_of("a.rtf", rb"{\rtf1 Tea is $4{\super 99}, not $2^10.}") == (
        "Tea is $4.99, not $2^10."
    )


PRICE = text_at(72, 700, "$4", size=10)
CENTS = text_at(83.2, 704, "25", size=6)
REST = f"{text_at(93, 700, 'buys a cup.', size=10)} {text_at(72, 600, 'We open at six.', size=10)}"


@pytest.mark.parametrize("parts", [(PRICE, CENTS, REST), (PRICE, REST, CENTS)])
def test_cents_in_a_pdf_may_be_drawn_after_the_rest_of_the_page(parts):
    assert text_of("a.pdf", drawn_pdf([" ".join(parts)])) == "$4.25 buys a cup.\n\nWe open at six."


def test_the_mark_of_a_footnote_after_a_price_is_no_cents():
    note = text_at(72, 100, "25 Before tax.", size=7)
    assert text_of("a.pdf", drawn_pdf([f"{PRICE} {CENTS} {REST} {note}"])).startswith("$4[^25] ")
