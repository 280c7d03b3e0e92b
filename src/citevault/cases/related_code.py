"""Find the code that a change cannot be judged without: its definitions, and what its tests use."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from citevault.cases.code_units import Unit, units_of
from citevault.evidence.code.structure import Code

# The conventions by which test runners find tests, and the code that they run around each one.
_TEST_PATH = re.compile(
    r"(?:^|[/_.-])(?:tests?|specs?|conftest)(?:[/_.-]|$)|(?:Tests?|Spec|IT)\.\w+$"
)
_TEST_MARK = re.compile(r"#\[[\w:]*test\b|@\w*Test\b|\bdef test_")
_SETUP_NAME = re.compile(
    r"(?i:(?:async)?(?:set_?up|tear_?down)\w*)|TestMain|init|pytestmark|pytest_generate_tests"
)
_SETUP_MARK = re.compile(r"autouse\s*=\s*True|@(?:Before|After|Rule|ClassRule|RegisterExtension)")
_WORD = re.compile(r"[\w$]+")


class Need(IntEnum):
    """Why lines are wanted. When not all fit, the earlier reason comes first."""

    CHANGED = 1
    USED = 2
    USED_INDIRECTLY = 3
    NEARBY = 4


@dataclass(frozen=True)
class Related:
    name: str
    need: Need
    lines: range


def find(path: str, code: Code, changed: Sequence[int]) -> Iterator[Related]:
    """Find what these lines of a file, in ascending order, belong to and what that uses."""
    units = units_of(code)
    written = [number for number in changed if code.lines[number - 1].strip()]
    touched = list(_changed_units(units, written))
    for unit in touched:
        yield Related(unit.label, Need.CHANGED, unit.lines)
    is_test_file = bool(_TEST_PATH.search(path))
    tests = [unit for unit in touched if is_test_file or _TEST_MARK.search(unit.heading)]
    yield from _used_by(tests, units, code)


def _changed_units(units: Sequence[Unit], changed: Sequence[int]) -> Iterator[Unit]:
    """Yield the units that have changed. A class has not, if only its members have."""
    in_members: dict[Unit | None, int] = defaultdict(int)
    counts = {}
    for unit in units:
        first, following = unit.lines.start, unit.lines.stop
        counts[unit] = bisect_left(changed, following) - bisect_left(changed, first)
        in_members[unit.parent] += counts[unit]
    for unit, count in counts.items():
        if count and (unit.is_function or count > in_members[unit]):
            yield unit


def _used_by(tests: Sequence[Unit], units: Sequence[Unit], code: Code) -> Iterator[Related]:
    """Follow names from the tests to what their file defines, and from there onwards."""
    by_name: dict[tuple[Unit | None, str], list[Unit]] = defaultdict(list)
    for unit in units:
        for name in unit.names:
            by_name[unit.parent, name].append(unit)

    def named_in(lines: range, unit: Unit) -> Iterable[Unit]:
        words = set(_WORD.findall("\n".join(code.lines[lines.start - 1 : lines.stop - 1])))
        for level in (*unit.ancestors, None):
            for word in words:
                yield from by_name.get((level, word), [])

    # What a test is in is shown only by its heading, which has its decorators and base classes.
    around = list(dict.fromkeys(outer for test in tests for outer in test.ancestors))
    for outer in around:
        yield Related(f"the heading of {outer.label}", Need.USED, outer.heading_lines)
    levels = {None, *around} if tests else set()
    found = {unit for unit in units if unit.parent in levels and _runs_anyway(unit)}
    found.update(used for test in tests for used in named_in(test.lines, test))
    found.update(used for outer in around for used in named_in(outer.heading_lines, outer))
    seen = {*tests, *around}
    need = Need.USED
    while new := sorted(found - seen, key=lambda unit: (unit.lines.start, unit.lines.stop)):
        yield from (Related(unit.label, need, unit.lines) for unit in new)
        seen.update(new)
        users = [unit for unit in new if not unit.is_import]
        found = {used for unit in users for used in named_in(unit.lines, unit)}
        need = Need.USED_INDIRECTLY


def _runs_anyway(unit: Unit) -> bool:
    """Whether a unit takes effect for the tests beside it, though none of them names it."""
    is_setup = _SETUP_NAME.fullmatch(unit.label) or _SETUP_MARK.search(unit.heading)
    return unit.is_action or bool(is_setup)
