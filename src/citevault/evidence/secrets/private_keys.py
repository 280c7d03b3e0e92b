"""Find private keys in PEM, OpenSSH, PGP and PuTTY form, also if quoted, indented or cut short."""

import re
from collections.abc import Iterator

from citevault.evidence.secrets.found import Found

KIND = "a private key"
_LABEL = r"[A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
BEGIN = rf"-{{4,5}} ?BEGIN {_LABEL}"
_END = rf"-{{4,5}} ?END {_LABEL}"
# Between a key's lines stand line breaks, real or escaped, and whatever quotes or comments them.
_GAP = r"(?:\\{1,2}[nr]|<br ?/?>|//(?= )|\+(?=\s|[\"'])|-(?!---)|[\s\"'`>#*,;.|\\]){0,200}+"
_NEXT = (
    rf"{_GAP}(?:(?P<end>{_END})"
    r"|(?:Proc-Type|DEK-Info|Version|Comment|Charset): [^\n\\]{0,200}"
    r"|(?P<data>[A-Za-z\d+/=]{16,}+"
    rf"|[A-Za-z\d+/=]++(?={_GAP}(?:{_END}|=[A-Za-z\d+/]{{4}}\s))"
    r"|(?<!\n\n)[A-Za-z\d+/=]{8,}+(?=[\r\n\\]|\Z)))"
)
_LAST_LINE = r"[\s\"'>#+-]*([A-Za-z\d+/=]+)(?:\\n)?[\s\"'+,\\]*"
_FULL_LINE_CHARS = 40


def find(text: str) -> Iterator[Found]:
    """Find each line of each key. A BEGIN line with no key after it is only being talked about."""
    if "PRIVATE KEY" not in text and "Private-Lines: " not in text:
        return
    done = 0
    for edge in re.finditer(rf"(?P<begin>{BEGIN}|Private-Lines: \d+)|{_END}", text):
        if edge.start() < done:
            continue
        lines = (
            _lines_after(text, edge.end())
            if edge["begin"]
            else _lines_before(text, done, edge.start())
        )
        done = edge.end()
        if lines:
            yield Found(*edge.span(), KIND)
            yield from lines
            done = max(done, lines[-1].end)


def _lines_after(text: str, position: int) -> list[Found]:
    """Find the lines of the key that begins at this position."""
    lines: list[Found] = []
    following = re.compile(_NEXT)
    while piece := following.match(text, position):
        position = piece.end()
        if piece["end"]:
            return [*lines, Found(*piece.span("end"), KIND)] if lines else []
        if piece["data"]:
            lines.append(Found(*piece.span("data"), KIND))
    return lines


def _lines_before(text: str, start: int, end: int) -> list[Found]:
    """Find the lines above a key's END line, in an excerpt that lacks its BEGIN line."""
    lines: list[Found] = []
    end = text.rfind("\n", start, end)
    while end > start:
        begin = max(text.rfind("\n", start, end) + 1, start)
        line = re.compile(_LAST_LINE).fullmatch(text, begin, end) if end - begin < 200 else None
        if not line or (lines and len(line[1]) < _FULL_LINE_CHARS):
            break
        lines.append(Found(*line.span(1), KIND))
        end = begin - 1
    is_key = any(line.end - line.start >= _FULL_LINE_CHARS for line in lines)
    return lines[::-1] if is_key else []
