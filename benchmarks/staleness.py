"""Make seeded edits to real notes, and count the statements that turn stale rightly and wrongly.

Every statement of the edited note is followed. What should happen to it is worked out apart from
the code under test: the note is split again as the index splits it, and since the place of the edit
is known, so is the place of each statement that survived it.
"""

import random
import re
import sys
import textwrap
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from citevault.evidence.anchors import Edit
from citevault.evidence.layout import Layout
from citevault.evidence.passage import Evidence
from citevault.evidence.splitting import split_passages
from citevault.evidence.statements import Statement, statements_of

EDITS = 400


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def statements(text: str) -> dict[int, Statement]:
    """A note's statements, by where each begins."""
    line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
    found = {}
    for passage in split_passages(text, "markdown", "Note", (), name="note.md"):
        offset = text.index(passage.text, line_starts[passage.start_line - 1])
        for statement in statements_of(Evidence(passage, "note.md", "")):
            found[offset + statement.start] = statement
    return found


def replacing(pattern: str, new: Callable[[str], str]) -> Callable[[str, random.Random], Splice]:
    def edit(text: str, chance: random.Random) -> Splice:
        match = chance.choice(list(re.finditer(pattern, text, re.MULTILINE)))
        return Splice(*match.span(1), new(match[1]))

    return edit


KINDS = {
    "a number": replacing(r"[a-z] (\d+) [a-z]", lambda number: str(int(number) + 1)),
    "a word": replacing(r" ([a-z]{5,}) ", lambda word: "walrus"),
    "a heading": replacing(r"^#+ (\w.*)$", lambda heading: f"Not {heading}"),
    "a lead-in": replacing(r" ([a-z]+):\n+(?:-|1\.) ", lambda word: "walrus"),
    "a new sentence": replacing(r"^[A-Z].*\.()$", lambda _: " Walruses eat clams."),
    "a new paragraph": replacing(r"\.\n\n()#", lambda _: "Walruses eat clams.\n\n"),
    "a deleted item": replacing(r"^- .*\n(- .*\n)", lambda _: ""),
    "a rewrap": replacing(
        r"\n\n([A-Z][^\n|]{100,}\.)\n\n",
        lambda text: textwrap.fill(text, 80, break_long_words=False, break_on_hyphens=False),
    ),
}


def is_changed(old: Statement, new: Statement | None) -> bool:
    """Whether the statement's words or its context differ, spacing aside."""
    if new is None:
        return True
    before = [old.citation.quote, *old.context]
    after = [new.citation.quote, *new.context]
    return [each.split() for each in before] != [each.split() for each in after]


def count(text: str, splice: Splice, kind: str, tally: Counter[str]) -> None:
    edited = text[: splice.start] + splice.text + text[splice.end :]
    edit = Edit(Layout(text, "markdown"), Layout(edited, "markdown"))
    after = statements(edited)
    for start, statement in statements(text).items():
        shift = len(edited) - len(text) if start >= splice.end else 0
        is_deleted = not splice.text and splice.start <= start < splice.end
        counterpart = None if is_deleted else after.get(start + shift)
        block_start = start - statement.start + statement.part.start
        block_end = start - statement.start + statement.part.end
        if kind != "a rewrap" and is_changed(statement, counterpart):
            truth = "its words or context changed"
        elif kind != "a rewrap" and block_start <= splice.end and splice.start <= block_end:
            truth = "only its paragraph changed"
        else:
            truth = "untouched"
        change = edit.follow(statement.citation).change
        grade = {"none": "current", "neighbour": "neighbour"}.get(change, "stale")
        tally[f"{truth}: {grade}"] += 1


def main(data: Path) -> None:
    notes = sorted((data / "vaults").rglob("*.md"))
    chance = random.Random(1)
    tally: Counter[str] = Counter()
    made = 0
    while made < EDITS:
        kind = list(KINDS)[made % len(KINDS)]
        text = chance.choice(notes).read_text(encoding="utf-8")
        try:
            splice = KINDS[kind](text, chance)
        except IndexError:  # this note has no place for such an edit
            continue
        count(text, splice, kind, tally)
        made += 1
    for outcome, number in sorted(tally.items()):
        print(f"{outcome}: {number:,}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
