"""Read what the start of an RTF file defines: its code page, fonts, colours, styles and lists."""

import codecs
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from citevault.sources.formats import colours, symbols
from citevault.sources.formats.colours import NONE, UNKNOWN, Colour
from citevault.sources.formats.word import backgrounds, numbering
from citevault.sources.formats.word.numbering import Counter, Level, WordList
from citevault.sources.formats.word.rtf_syntax import Group, Word

_CODE_PAGES_BY_CHARSET = {
    0: 1252,
    77: 10000,
    128: 932,
    129: 949,
    130: 1361,
    134: 936,
    136: 950,
    161: 1253,
    162: 1254,
    163: 1258,
    177: 1255,
    178: 1256,
    186: 1257,
    204: 1251,
    222: 874,
    238: 1250,
    254: 437,
    255: 850,
}
_CODE_PAGES_BY_WORD = {"mac": 10000, "pc": 437, "pca": 850}
_MAC_ENCODINGS = {
    10000: "mac-roman",
    10006: "mac-greek",
    10007: "mac-cyrillic",
    10029: "mac-latin2",
}
_UTF_8 = 65001
_SOLID = 10_000


class Font(NamedTuple):
    name: str
    code_page: int


class Definitions:
    def __init__(self, root: Group) -> None:
        words = root.words()
        named = (page for word, page in _CODE_PAGES_BY_WORD.items() if word in words)
        self._code_page = words.get("ansicpg") or next(named, 1252)
        self.encoding = _encoding(self._code_page)
        self.default_font = words.get("deff", 0)
        self.has_even_pages = "facingp" in words
        self.title = root.find("info").find("title").text(self.encoding)
        self._fonts: dict[int, Font] = {}
        self._read_fonts(root.find("fonttbl"))
        self._colours = dict(enumerate(_colours(root.find("colortbl"))))
        self.follows_dark_mode = "cname" in root.find("expandedcolortbl").words()
        """Whether it has colours that macOS changes to suit the window's."""
        self.style_names = {
            style.words().get("s", 0): style.text(self.encoding).strip("; ")
            for style in root.find("stylesheet").groups()
            if not style.is_optional
        }
        self.lists = self._read_lists(root)

    def colour(self, number: int | None) -> Colour:
        colour = NONE if number is None else self._colours.get(number, NONE)
        # Some programs take the first entry for the automatic colour, whatever it says.
        return UNKNOWN if number == 0 and colour else colour

    def shading(self, words: Mapping[str, int], prefix: str = "") -> Colour:
        """Return the shading of a paragraph, characters ("ch"), a cell ("cl") or a row ("tr")."""
        strength = words.get("shading" if prefix == "" else f"{prefix}shdng", 0)
        return backgrounds.shading(
            fill=self.colour(words.get(f"{prefix}cbpat")),
            pattern=self.colour(words.get(f"{prefix}cfpat")),
            is_clear=strength == 0,
            is_solid=strength == _SOLID,
        )

    def font_name(self, font: int) -> str:
        return self._fonts[font].name if font in self._fonts else ""

    def encoding_of(self, font: int) -> str:
        if symbols.is_symbol_font(self.font_name(font)):
            return "latin-1"
        if font not in self._fonts or self._code_page == _UTF_8:
            return self.encoding
        return _encoding(self._fonts[font].code_page)

    def _read_fonts(self, table: Group) -> None:
        """Read entries that each end in a semicolon, whether or not they are in groups."""
        entry = Group()
        for item in table.items:
            if isinstance(item, Group) and "f" in item.words():
                self._add_font(item)
                continue
            if isinstance(item, Word) and item.name == "f":
                self._add_font(entry)
                entry = Group()
            entry.items.append(item)
        self._add_font(entry)

    def _add_font(self, entry: Group) -> None:
        words = entry.words()
        if "f" in words:
            of_charset = _CODE_PAGES_BY_CHARSET.get(words.get("fcharset", 1), self._code_page)
            name = entry.text("latin-1").strip("; ")
            self._fonts[words["f"]] = Font(name, words.get("cpg", of_charset))

    def _read_lists(self, root: Group) -> dict[int, WordList]:
        defined = {}
        for group in root.find("listtable").find_all("list"):
            levels = dict(enumerate(map(self._level, group.find_all("listlevel"))))
            defined[group.words().get("listid")] = WordList(levels, Counter())
        lists = {}
        for group in root.find("listoverridetable").find_all("listoverride"):
            words = group.words()
            if (base := defined.get(words.get("listid"))) is None:
                continue
            made = WordList(dict(base.levels), base.counter)
            for depth, override in enumerate(group.find_all("lfolevel")):
                if (level := override.find("listlevel")).items:
                    made.levels[depth] = self._level(level)
                if "listoverridestartat" in override.words():
                    made.restarts[depth] = (level.words() | override.words()).get("levelstartat", 1)
            lists[words.get("ls", 0)] = made
        return lists

    def _level(self, group: Group) -> Level:
        words = group.words()
        font = words.get("f", self.default_font)
        text = group.find("leveltext").text(self.encoding_of(font))
        pattern = text[1:].removesuffix(";")  # its first character is its length
        kind = numbering.kind_of_code(words.get("levelnfc", 0))
        return Level(
            kind=kind,
            pattern=numbering.pattern_of_codes(pattern, kind, self.font_name(font)),
            start=words.get("levelstartat", 1),
            all_digits=bool(words.get("levellegal")),
            restarts_after=0 if words.get("levelnorestart") else numbering.LEVELS,
        )


def _colours(table: Group) -> Iterator[Colour]:
    """Read entries that each end in a semicolon. An empty one stands for the automatic colour."""
    words: dict[str, int] = {}
    for item in table.items:
        if isinstance(item, Word):
            words[item.name] = item.value
        elif isinstance(item, bytearray):
            for _ in range(item.count(b";")):
                values = (words.get(name, 0) for name in ("red", "green", "blue"))
                yield colours.from_rgb(*values) if words else NONE
                words = {}


def _encoding(code_page: int) -> str:
    try:
        return codecs.lookup(_MAC_ENCODINGS.get(code_page, f"cp{code_page}")).name
    except LookupError:
        return "ascii"  # every other character then leaves a marker
