import pytest

from citevault.sources.formats import symbols


@pytest.mark.parametrize(
    ("text", "font", "seen"),
    [
        ("m", "Symbol", "μ"),
        ("\uf0a3 5 W \uf0b1\uf0de", "Symbol", "≤ 5 Ω ±⇒"),
        ("μ", "Symbol", "μ"),
        ("þ¨\uf0fc\uf0e0J", "Wingdings", "☒☐✓→☺"),
        ("R£", "Wingdings 2", "☒☐"),
        ("m", "Arial", "m"),
        ("\uf041", "Company Icons", "[not read: symbol]"),
        ("Z", "Webdings", "[not read: symbol]"),
    ],
)
def test_a_symbol_is_read_as_it_is_drawn(text, font, seen):
    assert symbols.decode(text, font) == seen
