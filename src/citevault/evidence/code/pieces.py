"""Cut parsed code into definitions, and a long definition into blocks of whole statements."""

from collections.abc import Iterator
from itertools import pairwise

from citevault.evidence.code.structure import Code
from citevault.evidence.code.trees import Lines
from citevault.regexes import lazy_regex

# A function up to this long is quoted whole. Anything longer is quoted in blocks of this length.
WHOLE_CHARS = 700
BLOCK_CHARS = 500
_WORD = lazy_regex(r"\w")


def sections(code: Code) -> Iterator[tuple[Lines, bool]]:
    """Yield the lines of each function, and of what is between, with whether it is a function.

    What is between is a file's imports and constants, or a type's opening and its fields.
    """
    cuts = {1, len(code.lines) + 1}
    functions = set()
    inside_until = 0
    for each in code.definitions:
        if each.kind == "value" or each.start_line <= inside_until:
            continue
        cuts |= {each.start_line, each.end_line + 1}
        if each.kind == "function":
            functions.add(each.start_line)
            inside_until = each.end_line
    for first, following in pairwise(sorted(cuts)):
        if lines := _trimmed(code, first, following - 1):
            yield lines, first in functions


def blocks(code: Code, lines: Lines, *, is_function: bool) -> Iterator[Lines]:
    """Cut some lines into what is quoted as one. A block stays in the scope where it began."""
    first, last = lines
    if is_function and sum(map(len, code.lines[first - 1 : last])) <= WHOLE_CHARS:
        yield from filter(None, [_trimmed(code, first, last)])
        return
    while first <= last:
        if not code.lines[first - 1].strip():
            first += 1
            continue
        end = _end_of_block(code, first, last, is_function=is_function)
        if block := _trimmed(code, first, end):
            yield block
        first = end + 1


def _end_of_block(code: Code, first: int, last: int, *, is_function: bool) -> int:
    last = min([last, *(scope.last_line for scope in code.scopes(first, first))])
    size = len(code.lines[first - 1])
    cuts = []
    for number in range(first + 1, last + 1):
        if number in code.depths:
            is_sibling = code.depths[number] <= max(code.depths.get(first, 0), 1)
            if is_sibling and not is_function and not code.lines[number - 2].strip():
                return number - 1
            cuts.append(number)
        size += len(code.lines[number - 1]) + 1
        # A docstring or a comment has no place to cut, and is kept whole if it can be.
        if size > (BLOCK_CHARS if cuts else 2 * BLOCK_CHARS):
            return min(reversed(cuts), key=code.depths.__getitem__, default=number) - 1
    return last


def _trimmed(code: Code, first: int, last: int) -> Lines | None:
    """Drop blank lines at both ends. None if there is no word, as in a lone closing brace."""
    if not any(map(_WORD.search, code.lines[first - 1 : last])):
        return None
    while not code.lines[first - 1].strip():
        first += 1
    while not code.lines[last - 1].strip():
        last -= 1
    return first, last
