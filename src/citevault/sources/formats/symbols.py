"""Translate text in a symbol font, where the letter m is drawn as μ and þ as a ticked box."""

import re

from citevault.sources.formats import writer

# For each font, the characters that it draws from these codes on. Of the fonts of pictures, only
# the signs that say something are listed. Every kind of box is written as ☐ or ☒.
_DRAWN_FROM = {
    "symbol": {
        0x21: "!∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾",
        0x61: "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}~",
        0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
        0xE0: "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪",
        0xF1: "⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
    },
    "wingdings": {
        0x21: "✏✂✂",
        0x28: "☎✆✉✉",
        0x36: "⌛",
        0x3F: "✍✍✌👌👍👎☜☞☝☟✋☺😐☹💣☠⚐⚐✈☼💧❄✝✞",
        0x6C: "●❍■☐☐☐☐⬧⧫◆❖⬥☒",
        0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
        0x9E: "·•▪○○○◉◎○▪☐▲✦★✶✴✹✵",
        0xD5: "⌫⌦⮘➢⮙⮛⮈➲⮉⮋←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳⬁⬀⬃⬂▭▫✗✓☒☒",
    },
    "wingdings 2": {
        0x27: "☎✆",
        0x2A: "☐",
        0x4F: "✗✓☒☒☒☒",
        0x69: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
        0x95: "·••●○○○○⊙⦿▪▪■■☐☐☐☐▣",
    },
    "wingdings 3": {0x21: "←→↑↓↖↗↙↘", 0x66: "←→↑↓↖↗↙↘↔↕▲▼△▽◀▶◁▷"},
    "webdings": {0x33: "◀▶▲▼", 0x61: "✓", 0x63: "☐", 0x67: "■", 0x6E: "●", 0x72: "✗"},
    "zapf dingbats": {0x33: "✓✓✗✗✗✗", 0x48: "★", 0x6C: "●❍■☐☐☐☐▲▼◆❖", 0xD4: "→→↔↕"},
}
_FONTS = {
    font: {start + at: sign for start, signs in rows.items() for at, sign in enumerate(signs)}
    for font, rows in _DRAWN_FROM.items()
}
_FONTS["symbol mt"] = _FONTS["symbolmt"] = _FONTS["symbol"]
_FONTS["zapfdingbats"] = _FONTS["monotype sorts"] = _FONTS["zapf dingbats"]
# Office programs store a symbol's code either as it is or with 0xF000 added.
_SHIFTED_CODE = re.compile("[\uf020-\uf0ff]")
_ANY_CODE = re.compile("[\x21-\xff\uf020-\uf0ff]")


def is_symbol_font(font: str) -> bool:
    return font.lower() in _FONTS


def decode(text: str, font: str) -> str:
    """Return the characters that the font draws for this text. An unknown one leaves a marker."""
    signs = _FONTS.get(font.lower(), {})

    def drawn(found: re.Match[str]) -> str:
        code = ord(found[0]) & 0xFF
        if code == ord(" ") or found[0] == "\xa0":
            return " "
        return signs.get(code) or writer.not_read("symbol")

    return (_ANY_CODE if signs else _SHIFTED_CODE).sub(drawn, text)
