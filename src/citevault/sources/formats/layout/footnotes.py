"""Tell the marks of footnotes from exponents and cents, and label the notes.

A mark is written as in Markdown, `[^3]`, so that it is no part of what its sentence states.
"""

import re
from dataclasses import replace

from citevault.evidence import prices
from citevault.sources.formats.layout.runs import Run, into_lines, joined

LABEL = "Footnote: "
_RAISED = re.compile(r"\^(\d{1,3}(?:[,–-]\d{1,3})*)(?![\w]|\.\d)")
_NOTE = re.compile(r"(\d{1,3}) (?=.*[^\W\d_]{2})")
_WORD_END = re.compile(r"(?:[^\W\d_]{4}\)?|[.,;:!?”’\"%])$")
_POWERS = ("2", "3")
"""These may follow a whole word too, as in metres^2."""


def mark(runs: list[Run], body_size: float) -> list[Run]:
    marks = [
        (run, found) for run in runs if "^" in run.text for found in _RAISED.finditer(run.text)
    ]
    if not marks:
        return runs
    numbers = {number for _, found in marks for number in re.findall(r"\d+", found[1])}
    notes = _notes(runs, numbers, body_size)
    after_words = {
        found[1] for _, found in marks if _follows_word(found) and not _cents(found, set())
    }

    def written(found: re.Match[str]) -> str:
        number = found[1]
        if number not in notes and (cents := _cents(found, after_words)):
            return cents
        if number in notes:
            # A note has one mark, so where a word has it, m^2 on the same page is a power.
            is_only_one = sum(other[1] == number for _, other in marks) == 1
            is_mark = _follows_word(found) or is_only_one
            is_mark = is_mark or not (number in after_words or _follows_letter(found))
        else:
            is_power = number in _POWERS and _follows_letter(found)
            is_mark = (_follows_word(found) and not is_power) or "," in number
        if not is_mark:
            return found[0]
        return "".join(f"[^{each}]" for each in re.findall(r"\d+", number))

    changed: dict[int, Run | None] = {
        id(run): replace(run, text=_RAISED.sub(written, run.text)) for run, _ in marks
    }
    for number, line in notes.items():
        note = joined(line)
        changed |= dict.fromkeys(map(id, line))
        text = note.text.removeprefix(number)
        changed[id(line[0])] = replace(note, text=f"{LABEL}[^{number}]{text}")
    return [kept for run in runs if (kept := changed.get(id(run), run))]


def _cents(found: re.Match[str], marks: set[str]) -> str | None:
    """Write the figures as cents, unless they count on from the `marks` of endnotes."""
    before, following = found.string[: found.start()], found.string[found.end() :]
    cents = prices.cents(found[1], before=before, following=following)
    if cents is None or marks & {str(int(found[1]) - 1), str(int(found[1]) + 1)}:
        return None
    return cents


def _follows_word(found: re.Match[str]) -> bool:
    return bool(_WORD_END.search(found.string[max(found.start() - 5, 0) : found.start()]))


def _follows_letter(found: re.Match[str]) -> bool:
    return found.string[: found.start()][-1:].isalpha()


def _notes(runs: list[Run], numbers: set[str], body_size: float) -> dict[str, list[Run]]:
    """Return the first line of each note: it starts with a raised mark, or is small print."""
    notes = {}
    for line in into_lines(runs):
        for at, run in enumerate(line):
            # The mark may be set apart from the note by a tab.
            start = line[at : at + 2] if run.text in numbers and len(line) - at == 2 else [run]
            found = _NOTE.match(joined(start).text)
            if not found or found[1] not in numbers:
                continue
            if run.starts_raised or _is_at_foot(joined(start), runs, body_size):
                notes[found[1]] = start
    return notes


def _is_at_foot(line: Run, runs: list[Run], body_size: float) -> bool:
    """Whether there is only small print from here down. A page number may follow."""
    return all(
        run.size < 0.95 * body_size or run.text.isdecimal()
        for run in runs
        if run.baseline >= line.baseline and run.left < line.right and line.left < run.right
    )
