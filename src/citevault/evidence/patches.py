"""Read a patch in unified form: which line of which file each of its lines is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from citevault.evidence.lines import split_lines

Side = Literal["old", "new"]
Mark = Literal["+", "-", " ", ""]

_MARKS: dict[str, Mark] = {"+": "+", "-": "-", " ": " ", "\n": " ", "\r": " "}
_HUNK = re.compile(r"@@ -(\d{1,12})(,0)?\S* \+(\d{1,12})(,0)?\S* @@")


@dataclass(frozen=True)
class PatchLine:
    text: str
    """As the patch has it, with its mark and its line ending."""
    mark: Mark = ""
    """Added, removed or unchanged. It is empty for a line that is in no file, such as a header."""
    file: str = ""
    old: int = 0
    """Its number before the change. An added line has the number of the next old line."""
    new: int = 0
    """Its number after the change. A removed line has the number of the next new line."""

    @property
    def content(self) -> str:
        """The line as its file has it."""
        return self.text.removeprefix(self.mark)

    @property
    def is_changed(self) -> bool:
        return self.mark in ("+", "-")

    @property
    def starts_hunk(self) -> bool:
        return bool(_HUNK.match(self.text))

    @property
    def label(self) -> str:
        """The number to show beside it: the file's own, after a minus if it was removed."""
        if not self.mark:
            return ""
        return f"-{self.old}" if self.mark == "-" else str(self.new)

    def number_in(self, side: Side) -> int | None:
        """Its number in the file before or after the change. None if it is not there."""
        if side == "old":
            return self.old if self.mark in (" ", "-") else None
        return self.new if self.mark in (" ", "+") else None


def is_patch(name: str) -> bool:
    return name.lower().endswith((".diff", ".patch"))


def parse(patch: str) -> list[PatchLine]:
    """Return one entry for each line of a patch, which may be of several files."""
    texts = split_lines(patch)
    lines = []
    file = ""
    in_hunk = False
    old = new = 0
    for position, text in enumerate(texts):
        if named := _file_named_at(texts, position):
            file = named
            in_hunk = False
        if hunk := _HUNK.match(text):
            in_hunk = bool(file)
            # An empty range is written with the number of the line before it.
            old = int(hunk[1]) + 1 if hunk[2] else int(hunk[1])
            new = int(hunk[3]) + 1 if hunk[4] else int(hunk[3])
            lines.append(PatchLine(text))
        elif in_hunk and text[0] in _MARKS:
            mark = _MARKS[text[0]]
            lines.append(PatchLine(text=text, mark=mark, file=file, old=old, new=new))
            if mark != "+":
                old += 1
            if mark != "-":
                new += 1
        else:
            in_hunk = in_hunk and text.startswith("\\")  # "\ No newline at end of file"
            lines.append(PatchLine(text))
    return lines


def place_of(lines: Sequence[PatchLine]) -> str | None:
    """Say where lines of a patch are, as in `app.py:12-14`. None if they are only headers."""
    places = []
    for file, group in groupby((line for line in lines if line.mark), key=lambda line: line.file):
        of_file = list(group)
        remaining = [line.new for line in of_file if line.mark != "-"]
        numbers = remaining or [line.old for line in of_file]
        end = f"-{numbers[-1]}" if len(numbers) > 1 else ""
        when = "" if remaining else " (before the change)"
        places.append(f"{file}:{numbers[0]}{end}{when}")
    return "; ".join(places) or None


def _file_named_at(texts: Sequence[str], position: int) -> str | None:
    """Return the file's name, if its header of two lines and a first hunk begins here."""
    header = texts[position : position + 3]
    if [text[:4] for text in header] != ["--- ", "+++ ", "@@ -"]:
        return None
    before, after = (text[4:].rstrip("\r\n").partition("\t")[0].strip('"') for text in header[:2])
    return before.removeprefix("a/") if after == "/dev/null" else after.removeprefix("b/")
