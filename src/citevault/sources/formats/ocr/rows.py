"""Turn a scan's lines into runs, with ticks and markers in their places, and cut at rules."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from citevault.sources.formats import writer
from citevault.sources.formats.layout.runs import Run
from citevault.sources.formats.ocr import formulas, ticks, unread
from citevault.sources.formats.ocr.scan import Line, Mark, Scan, stretches

# OCR sees a box whose outline is too broken to be found, but often overlooks its tick.
_BOXES = str.maketrans({"☑": "☒", "⊠": "☒", "□": f" {ticks.UNCLEAR} ", "☐": f" {ticks.UNCLEAR} "})
# OCR reads a hollow bullet as a sign that starts no line.
_RING = re.compile(r"^(?:。 ?|° )(?=\w)")
_REPEATED_MARKER = re.compile(rf"({re.escape(unread.ILLEGIBLE)})(?: \1)+")


@dataclass(frozen=True)
class _Piece:
    text: str
    left: float
    right: float
    line: Line
    is_mark: bool = False


def runs(scan: Scan, marks: list[Mark], *, scale: float) -> list[Run]:
    found = []
    for row, row_marks in _rows(scan.lines, marks):
        pieces = [
            _Piece(mark.text, mark.blot.left, mark.blot.right, mark.line, is_mark=True)
            for mark in row_marks
        ]
        level = (row[0] if row else row_marks[0].line).middle
        rules = _rules_across(scan, level)
        cuts = sorted([*rules, *((piece.left + piece.right) / 2 for piece in pieces)])
        pieces += [piece for line in row for piece in _cut(line, cuts + _gutters(line, scan), scan)]
        pieces.sort(key=lambda piece: piece.left + piece.right)
        found += [_run(group, rules, scan, scale) for group in _groups(pieces, rules)]
    return sorted((run for run in found if run.text), key=lambda run: run.baseline)


def _rows(lines: list[Line], marks: list[Mark]) -> Iterator[tuple[list[Line], list[Mark]]]:
    """Yield the lines and the marks that are level with each other."""
    rows: list[list[Line]] = []
    for line in sorted({*lines, *(mark.line for mark in marks)}, key=lambda line: line.middle):
        if rows and line.middle - rows[-1][0].middle < 0.45 * min(line.size, rows[-1][0].size):
            rows[-1].append(line)
        else:
            rows.append([line])
    read = set(lines)
    for row in rows:
        yield [line for line in row if line in read], [mark for mark in marks if mark.line in row]


def _rules_across(scan: Scan, level: float) -> list[float]:
    """Return where upright rules cross this height."""
    row = min(max(int(level), 0), len(scan.ink) - 1)
    return [float(start + end) / 2 for start, end in stretches(scan.upright_rules[row])]


def _gutters(line: Line, scan: Scan) -> list[float]:
    """Return where OCR read across the gap between two columns: it goes on for several lines."""
    left, right = max(int(line.left), 0), int(line.right)
    found = []
    for above, below in ((5, 0.5), (2.5, 2.5), (0.5, 5)):
        top, bottom = line.middle - above * line.size, line.middle + below * line.size
        band = scan.ink[max(int(top), 0) : int(bottom), left:right]
        for start, end in stretches(~band.any(axis=0)):
            reach = round(line.size)
            sides = (band[:, max(start - reach, 0) : start], band[:, end : end + reach])
            is_flanked = all(side.any(axis=1).sum() > 1.5 * line.size for side in sides)
            if end - start > 0.7 * line.size and is_flanked:
                found.append(left + float(start + end) / 2)
    return found


def _cut(line: Line, cuts: list[float], scan: Scan) -> Iterator[_Piece]:
    if not line.is_legible:
        yield _Piece(unread.ILLEGIBLE, line.left, line.right, line)
        return
    written = formulas.with_exponents(line, scan)
    for _, group in groupby(line.letters, key=lambda letter: sum(x < letter[1] for x in cuts)):
        letters = list(group)
        first, last = letters[0], letters[-1]
        yield _Piece(
            text="".join(written[first[0] : last[0] + 1]).translate(_BOXES),
            left=line.left if first is line.letters[0] else first[1] - 0.3 * line.size,
            right=line.right if last is line.letters[-1] else last[1] + 0.3 * line.size,
            line=line,
        )


def _groups(pieces: list[_Piece], rules: list[float]) -> list[list[_Piece]]:
    """Join each mark to the words near it."""
    groups = [pieces[:1]]
    for last, piece in pairwise(pieces):
        is_near = piece.left - last.right < 1.2 * piece.line.size
        is_joined = is_near and (last.is_mark or piece.is_mark)
        if is_joined and _cell(last, rules) == _cell(piece, rules):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return groups


def _cell(piece: _Piece, rules: list[float]) -> int:
    return sum(x < (piece.left + piece.right) / 2 for x in rules)


def _run(pieces: list[_Piece], rules: list[float], scan: Scan, scale: float) -> Run:
    line = max(pieces, key=lambda piece: (not piece.is_mark, len(piece.text))).line
    left, right = min(piece.left for piece in pieces), max(piece.right for piece in pieces)
    at = _cell(pieces[0], rules)
    text = _RING.sub("◦ ", writer.clean(" ".join(piece.text for piece in pieces)))
    return Run(
        text=_REPEATED_MARKER.sub(r"\1", text),
        left=left / scale,
        right=right / scale,
        baseline=line.middle / scale,
        size=line.size / scale,
        estimated=True,
        cell=(rules[at - 1] / scale, rules[at] / scale) if 0 < at < len(rules) else None,
        starts_cell=_is_beneath_rule(line, left, right, scan),
    )


def _is_beneath_rule(line: Line, left: float, right: float, scan: Scan) -> bool:
    """Whether a rule, or the edge of a shaded row, runs just above the words."""
    top, bottom = (max(int(line.middle - rise * line.size), 0) for rise in (1.2, 0.35))
    above = scan.grey[top:bottom, max(int(left), 0) : int(right)]
    return bool(above.size and np.ptp(np.percentile(above, 90, axis=1)) > 12)
