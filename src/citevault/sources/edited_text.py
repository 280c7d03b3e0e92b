"""Tell an edit of a note from another note that was made from the same template.

Both keep most of the lines. But an edit adds to a note or rewords it, while another note has none
of the first one's own lines.
"""

import re
from pathlib import PurePath

from citevault.evidence.terms import term_set

_MOST_REPLACED = 0.25
"""The share of its text that a note may lose, if it keeps its name in another folder."""
_NUMBER = re.compile(r"\d+")


def is_edit(old: str, new: str, old_path: str, new_path: str) -> bool:
    """Whether the lines and names of two similar texts show that the new is an edit of the old."""
    old_lines, new_lines = _lines(old), _lines(new)
    lost, gained = old_lines - new_lines, new_lines - old_lines
    old_title, new_title = _titles(lost, old_path), _titles(gained, new_path)
    is_retitled = bool(old_title and new_title)
    if is_retitled:
        lost -= old_title
    if not lost:
        return True
    # Such names are about two things, so even a changed figure is that other thing's.
    if is_retitled or _are_in_a_series(old_path, new_path):
        return False
    new_terms = term_set("\n".join(gained))
    replaced = [line for line in lost if not _is_reworded(line, new_terms)]
    if old_path != new_path and PurePath(old_path).name == PurePath(new_path).name:
        return sum(map(len, replaced)) <= _MOST_REPLACED * len(old)
    return not replaced


def _lines(text: str) -> set[str]:
    return {" ".join(line.split()) for line in text.split("\n")} - {""}


def _titles(lines: set[str], path: str) -> set[str]:
    """The lines that only repeat the file's name."""
    name = term_set(PurePath(path).stem)
    return {line for line in lines if term_set(line) == name}


def _are_in_a_series(one: str, other: str) -> bool:
    """Whether two paths differ only in numbers, as those of daily notes do."""
    return one != other and _NUMBER.split(one) == _NUMBER.split(other)


def _is_reworded(line: str, new_terms: set[str]) -> bool:
    terms = term_set(line)
    return not terms or 2 * len(terms & new_terms) > len(terms)
