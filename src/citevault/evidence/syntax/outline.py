"""Blocks of source code, JSON and YAML, whose structure shows in their indentation."""

from typing import Literal

from citevault.evidence.blocks import Block, lines_of

# A line and all that is indented under it stay together up to this many characters.
WHOLE_CHARS = 500


def scan(text: str, kind: Literal["code", "data"], offset: int = 0) -> list[Block]:
    """Make a block of each line with what is indented under it. A long one is split further."""
    lines = [(start, end, line) for start, end, line in lines_of(text, offset) if line.strip()]
    last = _last_lines([line for _, _, line in lines], kind)
    blocks: list[Block] = []
    parents: list[int] = []
    joinable = False
    index = 0
    while index < len(lines):
        start, end, line = lines[index]
        while parents and last[parents[-1]] < index:
            parents.pop()
        lead = lines[parents[-1]][:2] if parents else None
        is_whole = lines[last[index]][1] - start <= WHOLE_CHARS or last[index] == index
        if is_whole:
            index = last[index]
            end = lines[index][1]
        else:
            parents.append(index)
        is_record = kind == "data" and line.lstrip().startswith(("{", "[", "- "))
        previous = blocks[-1] if joinable and not is_record else None
        # Fields of one record, or a comment and what it describes, are understood together.
        if (
            previous
            and previous.lead == lead
            and previous.end + 1 == start
            and (lead or kind == "code")
            and end - previous.start <= WHOLE_CHARS
        ):
            blocks[-1] = previous._replace(end=end)
        else:
            blocks.append(Block(kind, start, end, lead))
        joinable = is_whole and not is_record
        index += 1
    return blocks


def _last_lines(lines: list[str], kind: str) -> list[int]:
    """For each line, the last line that belongs to it."""
    last = list(range(len(lines)))
    open_lines: list[tuple[float, int]] = []
    for index, line in enumerate(lines):
        bare = line.lstrip()
        depth: float = len(line) - len(bare)
        # A closing bracket, and a YAML list at its key's indent, belong to the line above.
        if bare[0] in ")]}" or (kind == "data" and bare.startswith("- ")):
            depth += 0.5
        while open_lines and open_lines[-1][0] >= depth:
            last[open_lines.pop()[1]] = index - 1
        open_lines.append((depth, index))
    for _, index in open_lines:
        last[index] = len(lines) - 1
    return last
