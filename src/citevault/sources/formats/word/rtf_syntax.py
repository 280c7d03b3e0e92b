"""Parse RTF into groups of control words and text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<value>-?\d{1,10})? ?"
    rb"|(?P<hex>(?:\\'[0-9a-fA-F]{2})+)"
    rb"|\\(?P<symbol>.)"
    rb"|(?P<text>[^\\{}]+)"
    rb"|[{}]",
    re.DOTALL,
)
_SYMBOLS = {b"\n": "par", b"\r": "par", b"~": "nbsp", b"_": "nbhyphen", b"*": "*"}
_LAST_PARAGRAPH = re.compile(rb"\\par\s*}[\s\0]*\Z")
_DEEPEST = 200


class Word(NamedTuple):
    name: str
    value: int = 1


class Group:
    """What stands between two braces. Text is `bytes` in its font's code page, or else `str`."""

    __slots__ = ("is_optional", "items")

    def __init__(self) -> None:
        self.items: list[Group | Word | bytearray | str] = []
        self.is_optional = False
        """Whether a program that does not know its name is to skip it."""

    @property
    def name(self) -> str:
        first = self.items[0] if self.items else None
        return first.name if isinstance(first, Word) else ""

    def words(self) -> dict[str, int]:
        return {item.name: item.value for item in self.items if isinstance(item, Word)}

    def groups(self) -> list["Group"]:
        return [item for item in self.items if isinstance(item, Group)]

    def find_all(self, name: str) -> Iterator["Group"]:
        """Yield the outermost groups of this name, at any depth."""
        for group in self.groups():
            if group.name == name:
                yield group
            else:
                yield from group.find_all(name)

    def find(self, name: str) -> "Group":
        """Return the first group of this name, or an empty one."""
        return next(self.find_all(name), Group())

    def text(self, encoding: str) -> str:
        """Return the text, with that of the inner groups which are not optional."""
        parts = []
        for item in self.items:
            if isinstance(item, Group) and not item.is_optional:
                parts.append(item.text(encoding))
            elif isinstance(item, bytearray):
                parts.append(item.decode(encoding, "replace"))
            elif isinstance(item, str):
                parts.append(item)
        return "".join(parts)


def parse(data: bytes) -> Group:
    root = Group()
    open_groups = [root]
    fallback_lengths = [1]  # how many characters follow each \u, for programs without Unicode
    to_skip = 0
    at = data.index(b"{") + 1
    last_word = data.rfind(b"\\")
    while token := _TOKEN.match(data, at):
        at = token.end()
        group = open_groups[-1]
        if token[0] == b"{":
            if len(open_groups) > _DEEPEST:
                raise ValueError("its groups are nested too deeply")
            open_groups.append(Group())
            group.items.append(open_groups[-1])
            fallback_lengths.append(fallback_lengths[-1])
            to_skip = 0
        elif token[0] == b"}":
            if group is not root:
                open_groups.pop()
                fallback_lengths.pop()
            elif at > last_word:  # otherwise it is a stray brace, and the text goes on
                return root
            to_skip = 0
        elif (text := _bytes(token)) is not None:
            _add_bytes(group, text[to_skip:])
            to_skip = max(0, to_skip - len(text))
        else:
            word = _word(token)
            to_skip = 0
            if word.name == "u":
                _add_code_unit(group, word.value & 0xFFFF)
                to_skip = fallback_lengths[-1]
            elif word.name == "uc":
                fallback_lengths[-1] = max(0, word.value)
            elif word.name == "bin":
                _add_bytes(group, data[at : at + max(0, word.value)].hex().encode())
                at += max(0, word.value)
            elif word.name == "*":
                group.is_optional = group.is_optional or not group.items
            else:
                group.items.append(word)
    if _LAST_PARAGRAPH.search(data[-100:]):  # LibreOffice leaves some groups unclosed
        return root
    raise ValueError("it is cut off")


def _bytes(token: re.Match[bytes]) -> bytes | None:
    if token["text"]:
        return token["text"].translate(None, b"\r\n")
    if token["hex"]:
        return bytes.fromhex(token["hex"].replace(b"\\'", b"").decode())
    return token["symbol"] if token["symbol"] in (b"\\", b"{", b"}") else None


def _word(token: re.Match[bytes]) -> Word:
    if token["word"]:
        return Word(token["word"].decode(), int(token["value"] or 1))
    return Word(_SYMBOLS.get(token["symbol"], ""))


def _add_bytes(group: Group, text: bytes) -> None:
    """Add to the text before it, since the bytes of one character may be written differently."""
    if group.items and isinstance(group.items[-1], bytearray):
        group.items[-1] += text
    elif text:
        group.items.append(bytearray(text))


def _add_code_unit(group: Group, unit: int) -> None:
    last = group.items[-1] if group.items else None
    if isinstance(last, str) and "\ud800" <= last <= "\udbff" and 0xDC00 <= unit <= 0xDFFF:
        group.items[-1] = (last + chr(unit)).encode("utf-16", "surrogatepass").decode("utf-16")
    else:
        group.items.append(chr(unit))
