"""Tell the marks of footnotes from exponents and cents, and label the notes.

A mark is written as in Markdown, `[^3]`, so that it is no part of what its sentence states.
"""

import re
from dataclasses import replace

from citevault.evidence import prices
from citevault.sources.formats.layout import margins
from citevault.sources.formats.layout.runs import Page, Run, into_lines, joined

LABEL = "Footnote: "
_RAISED = re.compile(r"\^(\d{1,3}(?:[,–-]\d{1,3})*)(?![\w]|\.\d)")
_NOTE = re.compile(r"(\d{1,3}) (?=.*[^\W\d_]{2})")
_WORD_END = re.compile(r"(?:[^\W\d_]{4}\)?|[.,;:!?”’\"%])$")
_PRICE_TAG = re.compile(rf"{prices.CURRENCY} ?[\d,.]+")
_POWERS = ("2", "3")
"""These may follow a whole word too, as in metres^2."""


def with_cents(pages: list[Page]) -> list[Page]:
    """Write as cents the raised figures that the whole document shows to be that."""
    runs = [run for page in pages for run in page.runs]
    marks = [
        (run, found) for run in runs if "^" in run.text for found in _RAISED.finditer(run.text)
    ]
    written = prices.cents_in_document(
        [_raised(found, run) for run, found in marks], lines=(run.text for run in runs)
    )
    texts: dict[int, str] = {}
    for (run, found), cents in reversed(list(zip(marks, written, strict=True))):
        if cents:
            text = texts.get(id(run), run.text)
            texts[id(run)] = text[: found.start()] + cents + text[found.end() :]
    if not texts:
        return pages
    return [
        replace(page, runs=[replace(run, text=texts.get(id(run), run.text)) for run in page.runs])
        for page in pages
    ]


def mark(runs: list[Run], body_size: float) -> list[Run]:
    marks = [
        (run, found) for run in runs if "^" in run.text for found in _RAISED.finditer(run.text)
    ]
    if not marks:
        return runs
    numbers = {number for _, found in marks for number in re.findall(r"\d+", found[1])}
    notes = _notes(runs, numbers, body_size)
    after_words = {
        found[1] for _, found in marks if _follows_word(found) and not _follows_price(found)
    }

    def written(found: re.Match[str]) -> str:
        number = found[1]
        if number in notes:
            # A note has one mark, so where a word has it, m^2 on the same page is a power.
            is_only_one = sum(other[1] == number for _, other in marks) == 1
            is_mark = _follows_word(found) or is_only_one
            is_mark = is_mark or not (number in after_words or _follows_letter(found))
        elif _follows_price(found):  # it may still be cents, unless it counts on from other marks
            is_mark = not after_words.isdisjoint((str(int(number) - 1), str(int(number) + 1)))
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


def _raised(found: re.Match[str], run: Run) -> prices.Raised:
    before = found.string[: found.start()]
    return prices.Raised(
        found[1],
        before=before,
        following=found.string[found.end() :],
        is_styled=run.starts_raised and bool(_PRICE_TAG.fullmatch(before)),
    )


def _follows_price(found: re.Match[str]) -> bool:
    before, following = found.string[: found.start()], found.string[found.end() :]
    return prices.follows_price(prices.Raised(found[1], before=before, following=following))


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
    """Whether there is only small print from here down. A footer may follow."""
    if line.size >= 0.95 * body_size:
        return False
    footer = margins.footer(runs, body_size)
    return all(
        run.size < 0.95 * body_size or run.text.isdecimal() or run in footer
        for run in runs
        if run.baseline >= line.baseline and run.left < line.right and line.left < run.right
    )
