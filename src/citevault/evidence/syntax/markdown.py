"""Blocks of Markdown, Obsidian's and Logseq's included, and of plain text."""

import re

from citevault.evidence.blocks import Block, Kind, lines_of
from citevault.evidence.syntax import html_tables, logseq, outline
from citevault.regexes import lazy_regex

# The first line must look like YAML: a note may also simply open with a horizontal rule.
FRONT_MATTER = lazy_regex(
    r"---[ \t]*\n(?=\s*(?:#|[^\n:]{1,80}:|---))((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)"
)
# It is tried at the start of a run of backticks only, or a long run would take quadratic time.
CODE_SPAN = r"(?<!(?<!\\)`)`++[^`]++`+"
MATH = r"<math\b(?:(?!</?math\b)(?s:.))*+</math>"
# Pasting leaves a no-break space after a mark, and a Mac types one if Option is still down.
_OPENER = lazy_regex(
    r"(?P<indent>[ \t>]*+)(?:"
    r"(?P<blank>$)"
    r"|(?P<fence>```++(?!.*`)|~~~+|\$\$(?=\s*$))"
    r"|(?P<heading>\#{1,6}(?=[ \t\xa0]|$))"
    r"|(?P<rule>(?:=+|-{2,}|(?:[-*_][ \t]*+){3,})[ \t]*$)"
    r"|(?P<item>(?:[-*+•]|\d{1,3}[.)])(?:[ \t\xa0]+(?:\[.\][ \t\xa0])?|$))"
    r"|(?P<comment><!--|%%)"
    r"|(?P<target>\[[^\]^][^\]]*\]:[ \t]*\S+(?:[ \t]+[\"'(].*)?[ \t]*$)"
    r"|(?P<callout>\[![\w-]+\][+-]?[ \t]*)"
    r")?"
)
_FENCE = lazy_regex(r"```++(?!.*`)|~~~+")
_TABLE_RULE = lazy_regex(r"(?=.*\|)(?=.*-)[ \t>|:-]+")
# A line shorter than this was not ended by wrapping.
UNWRAPPED = 40


def scan(text: str) -> list[Block]:
    front = FRONT_MATTER.match(text)
    blocks = outline.scan(front[1], "data", front.start(1)) if front else []
    return blocks + _scanned(text, front.end() if front else 0).blocks


def tables_in_html(text: str) -> list[html_tables.Table]:
    """Those that are not in code or in a comment."""
    return _scanned(text, 0).html_tables


def _scanned(text: str, body: int) -> "_Scanner":
    scanner = _Scanner(text)
    for start, end, line in lines_of(text[body:], body):
        scanner.feed(start, end, line)
    scanner.close()
    return scanner


class _Scanner:
    """Reads a text line by line. It holds the block that is still open, and collects the rest."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.blocks: list[Block] = []
        self.kind: Kind | None = None  # of the block being read
        self.start = 0
        self.end = 0
        self.indent = 0
        self.last_line = 0  # where the line before this one starts
        self.lead: tuple[int, int] | None = None
        self.closer = ""  # what ends the fence or comment being read
        self.header: tuple[int, int] | None = None  # of the table being read
        # The items and list openings that later lines may come under, each with its indent.
        # An opening counts as indented one less, so that items at its own indent are under it.
        self.parents: list[tuple[int, tuple[int, int]]] = []
        self.html_tables: list[html_tables.Table] = []
        self.table_end = 0  # of the last one that was cut into rows

    def feed(self, start: int, end: int, line: str) -> None:
        if start < self.table_end or ("<" in line and self._read_html_table(start)):
            if end > self.table_end:
                self.feed(self.table_end, end, self.text[self.table_end : end])
        elif self.closer:
            self._continue_verbatim(end, line)
        elif not line:
            self.header = None
            self.close()
        elif (":" in line or "#+" in line) and logseq.BOOKKEEPING.fullmatch(line):
            self.close()
            self.blocks.append(Block("unspoken", start, end))
        elif self.header and "|" in line:
            self.blocks.append(Block("row", start, end, self.header))
        else:
            self.header = None
            self._read(start, end, line)
        self.last_line = start

    def _read_html_table(self, start: int) -> bool:
        """Returns whether one begins on this line, and was cut into rows."""
        is_new_line = not start or self.text[start - 1] == "\n"
        table = html_tables.at(self.text, start) if is_new_line and not self.closer else None
        if not table:
            return False
        self.html_tables.append(table)
        if blocks := html_tables.blocks(table, self.text):
            self.close()
            self.header = None
            self.blocks += blocks
            self.table_end = table.span[1]
        return bool(blocks)

    def _continue_verbatim(self, end: int, line: str) -> None:
        self.end = end
        if self.kind == "code":
            bare = line.strip(" \t>")
            is_last = bare.startswith(self.closer) and not bare.strip(self.closer)
        else:
            is_last = self.closer in line
        if is_last:
            self.close()

    def _read(self, start: int, end: int, line: str) -> None:
        opener = _OPENER.match(line)
        assert opener
        opening, indent = opener.lastgroup, opener.end("indent")
        if self.kind == "paragraph" and "|" in line and _TABLE_RULE.fullmatch(line):
            self._open_table()
        elif opening == "indent" and "::" in line and logseq.PROPERTY.fullmatch(line):
            self.close()
            self._open(opener, start, end)
            if not indent and (not self.blocks or self.blocks[-1].kind == "data"):
                self.kind = "data"  # those of the whole page are its front matter
            self.close()  # each property is a statement of its own
        elif opening == "indent" and self.kind and not self._leaves_list(line, indent):
            self.end = end
        elif opening == "rule" and self.kind == "paragraph" and self._underlines(line[indent]):
            self.kind = None
            self._heading(self.start, self.end, 1 if line[indent] == "=" else 2)
        else:
            self.close()
            self._open(opener, start, end)

    def _leaves_list(self, line: str, indent: int) -> bool:
        """Whether an unindented line ends the list.

        Markdown would join "Never:" to the item above, and what follows to that item's list.
        """
        if self.kind != "item" or indent > self.indent or line[indent].islower():
            return False
        return line.rstrip(" *_").endswith(":") or self.end - self.last_line < UNWRAPPED

    def _underlines(self, mark: str) -> bool:
        """Whether a rule of this mark makes a heading of a one-line paragraph above it."""
        return mark in "=-" and self.start >= self.last_line

    def _open(self, opener: re.Match[str], start: int, end: int) -> None:
        opening, indent = opener.lastgroup, opener.end("indent")
        if opening in ("blank", "rule"):
            return
        if opening == "heading":
            self._heading(start, end, len(opener["heading"]))
            return
        if opening == "callout":
            self.blocks.append(Block("unspoken", start, end))
            return
        while self.parents and self.parents[-1][0] >= indent:
            self.parents.pop()
        self.start = start + indent
        self.end = end
        self.indent = indent
        if opening == "item" and (fence := _FENCE.match(opener.string, opener.end())):
            self.kind = "code"
            self.start = start + opener.end()
            self.closer = fence[0]
        elif opening == "item":
            self.kind = "item"
            self.start = start + opener.end()
        elif opening == "fence":
            self.kind = "code"
            self.closer = opener["fence"]
        elif opening in ("comment", "target"):
            self.kind = "unspoken"
            self.closer = {"<!--": "-->", "%%": "%%"}.get(opener["comment"], "")
        else:
            self.kind = "paragraph"
            if not indent:
                self.parents.clear()
        self.lead = self.parents[-1][1] if self.parents else None
        if self.kind == "unspoken":
            self._end_unspoken(opener.string[opener.end() :])

    def _end_unspoken(self, rest_of_line: str) -> None:
        """Close a link target, or a comment that ends on the line where it began."""
        if self.closer not in rest_of_line:
            return
        if self.closer and rest_of_line.partition(self.closer)[2].strip():
            # A comment before prose is only inline markup.
            self.kind = "paragraph"
            self.closer = ""
        else:
            self.close()

    def _heading(self, start: int, end: int, level: int) -> None:
        self.parents.clear()
        self.blocks.append(Block("heading", start, end, level=level))

    def _open_table(self) -> None:
        self.header = (max(self.start, self.last_line), self.end)
        self.end = self.header[0] - 1
        self.close()
        self.blocks.append(Block("unspoken", *self.header))

    def close(self) -> None:
        if self.kind and self.start < self.end:
            self.blocks.append(Block(self.kind, self.start, self.end, self.lead))
            if self.kind == "item":
                self.parents.append((self.indent, (self.start, self.end)))
            elif self.text[self.start : self.end].rstrip(" *_").endswith(":"):
                self.parents.append((self.indent - 1, (self.start, self.end)))
        self.kind = None
        self.closer = ""
