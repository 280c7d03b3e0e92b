"""Write the Markdown of converted documents, as blocks with blank lines between them."""

import re
from collections.abc import Iterable, Mapping, Sequence

from citevault.errors import NotADocument
from citevault.evidence import markers, struck
from citevault.sources.formats.types import Extraction

Row = Mapping[int, str]
"""Cell texts by column. Rows are sparse, so a far-off cell costs no more than a near one."""

NOT_CURRENT = "Its struck-out or hidden text was left out."
"""The warning for text that a reader understood, and that the author does not mean to be read."""
MAY_BE_UNSEEN = "Text that may be invisible was kept, since the colour behind it is not known"
PICTURES_NOT_READ = "Its pictures were not read."
RUBY_LEFT_OUT = "Its pronunciation guides (ruby) were left out."

_NOT_READ = re.compile(markers.NOT_READ)
_LINES_NAMED = 5
_INVISIBLE = re.compile("[\0-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]")
_MARKUP = re.compile(r"#{1,6}(?:[ \xa0]|$)|```|~~~|<!--|\|")
_FIELD = re.compile(r"[^\W\da-z_][\w'’.-]*(?: [\w'’.()-]+){0,3}(?:: |：).")
_STRIKING_MARK = re.compile(r"(?<![\\~])~~|(?<!\\)<(?=[A-Za-z!])|(?<![\\%])%%")
_PLACEHOLDER_TITLE = re.compile(
    r"untitled.*|unknown|title|(word )?document ?\d*|(powerpoint )?presentation ?\d*|slide \d+"
    r"|microsoft \w+ - .*|.*\.(docx?|pptx?|xlsx?|pdf|rtf|odt|txt|tex|dvi|indd|qxd|tiff?)",
    re.IGNORECASE,
)


def clean(text: str) -> str:
    """Return the text on one line, with single spaces and no invisible characters."""
    return " ".join(_INVISIBLE.sub("", text).split())


def paragraph(text: str) -> str:
    """Write a paragraph, escaping only what would read as a heading, code, a table or struck."""
    text = clean(text)
    return _unstruck(f"\\{text}" if _MARKUP.match(text) else text)


def paragraphs(lines: Sequence[str]) -> list[str]:
    """Write a paragraph whose lines its author broke. They are joined, unless they are fields.

    In `Present: Ann` above `Absent: Bo`, only the break says where the first value ends.
    """
    texts = list(filter(None, map(clean, lines)))
    if sum(bool(_FIELD.match(text)) for text in texts) < 2:
        return [paragraph(" ".join(texts))]
    fields: list[list[str]] = []
    for text in texts:
        if not fields or _FIELD.match(text):
            fields.append([])
        fields[-1].append(text)
    return [paragraph(" ".join(field)) for field in fields]


def _unstruck(text: str) -> str:
    """A document that shows `~~this~~` or `<del>this</del>` has not struck it out."""
    return _STRIKING_MARK.sub(r"\\\g<0>", text) if struck.spans(text, "markdown") else text


def heading(level: int, text: str) -> str:
    text = clean(text)
    return f"{'#' * min(level, 6)} {text}" if text else ""


def code(text: str) -> str:
    lines = [_INVISIBLE.sub("", line).rstrip() for line in text.splitlines()]
    body = "\n".join(lines).strip("\n")
    if not body:
        return ""
    most_backticks = max(map(len, re.findall("`+", body)), default=0)
    fence = "`" * max(3, most_backticks + 1)
    return f"{fence}\n{body}\n{fence}"


def picture(description: str) -> str:
    """Write a picture's description, unless it is a short label or a program generated it."""
    text = clean(description)
    guessed = "automatically generated" in text or "AI-generated content" in text
    return "" if guessed or text.count(" ") < 3 else f"Image: {text}"


def superscript(text: str) -> str:
    """Put a caret before raised digits, so that 10^3 does not become 103."""
    return f"^{text}" if re.match(r"[-−+]?\d", text) else text


def subscript(text: str) -> str:
    """Put an underscore before lowered digits. Call it only after a digit, so that H2O stays."""
    return f"_{text}" if text[:1].isdigit() else text


def not_read(what: str) -> str:
    """Mark the place of something that was not understood, so that no sentence closes over it.

    `what` is a few words for its kind, such as "embedded object". `assemble` warns of each kind.
    """
    return f"[not read: {what}]"


def headerless_row(cells: Iterable[str]) -> str:
    """Write a table row that has no header, as a paragraph."""
    texts = [text for cell in cells if (text := clean(cell))]
    if len(texts) == 2 and texts[0].endswith(":"):
        return paragraph(" ".join(texts))
    return paragraph(" | ".join(texts))


def table(rows: Iterable[Row]) -> list[str]:
    """Write a table as blocks. Its first row with any text is the header."""
    filled = [row for row in map(_filled_cells, rows) if row]
    columns = sorted({column for row in filled for column in row})
    if len(filled) < 2 or len(columns) < 2:
        return [headerless_row(row.values()) for row in filled]
    if len(filled) * len(columns) > 50 * sum(map(len, filled)):
        # As a grid this would be nearly all padding, which grows with the square of the input.
        header, *body = filled
        return [headerless_row(header.values()), *(_labelled(header, row) for row in body)]
    lines = [_line([row.get(column, "") for column in columns]) for row in filled]
    lines.insert(1, _line(["---"] * len(columns)))
    return ["\n".join(lines)]


def merge_headers(rows: Sequence[Row]) -> Row:
    """Merge several header rows into one, such as years above quarters."""
    parts: dict[int, dict[str, None]] = {}
    for row in rows:
        for column, text in row.items():
            parts.setdefault(column, {})[text] = None
    return {column: " ".join(texts) for column, texts in parts.items()}


def stated_title(text: str | None) -> str | None:
    """Clean the title in a file's properties. Returns None for a placeholder like "Untitled"."""
    title = clean(text or "")
    return title if title and not _PLACEHOLDER_TITLE.fullmatch(title) else None


def assemble(
    parts: Iterable[tuple[str | None, Iterable[str]]],
    *,
    title: str | None = None,
    warnings: Sequence[str] = (),
    doubtful: Sequence[str] = (),
) -> Extraction:
    """Join the blocks of each page, slide, sheet or chapter, noting where each part starts.

    `doubtful` are the paragraphs and cells that were kept though they might be invisible.
    """
    written: list[str] = []
    locators = []
    line = 1
    for label, blocks in parts:
        texts = [block for block in blocks if block]
        if label and texts:
            locators.append((line, label))
        written += texts
        line += sum(text.count("\n") + 2 for text in texts)
    text = "\n\n".join(written) + "\n"
    warnings = [*dict.fromkeys(warnings), *warnings_of_holes(text)]
    if doubtful:
        warnings.append(_warning_of_doubt(text, doubtful))
    if not _NOT_READ.sub("", text).strip():
        raise NotADocument("It has no text.", " ".join(warnings))
    return Extraction(text, locators=tuple(locators), title=title, warnings=tuple(warnings))


def warnings_of_holes(text: str) -> list[str]:
    lines_by_kind: dict[str, dict[int, None]] = {}
    for number, line in enumerate(text.split("\n"), start=1):
        for kind in _NOT_READ.findall(line):
            lines_by_kind.setdefault(kind, {})[number] = None
    return [f"Not read: {kind} ({_at(list(lines))})." for kind, lines in lines_by_kind.items()]


def _warning_of_doubt(text: str, doubtful: Sequence[str]) -> str:
    wanted = set(doubtful)
    lines = []
    for number, line in enumerate(text.split("\n"), start=1):
        cells = line.strip("| ").split(" | ")
        _, _, after_marker = line.lstrip().partition(" ")
        if not wanted.isdisjoint([*cells, after_marker]):
            lines.append(number)
    return f"{MAY_BE_UNSEEN} ({_at(lines)})." if lines else f"{MAY_BE_UNSEEN}."


def _at(lines: Sequence[int]) -> str:
    if len(lines) == 1:
        return f"line {lines[0]}"
    named = ", ".join(map(str, lines[:_LINES_NAMED]))
    if len(lines) > _LINES_NAMED:
        return f"lines {named} and {len(lines) - _LINES_NAMED} more"
    return f"lines {named}"


def _filled_cells(row: Row) -> Row:
    cleaned = {column: clean(row[column]) for column in sorted(row)}
    return {column: text for column, text in cleaned.items() if text}


def _line(cells: Sequence[str]) -> str:
    return "| " + " | ".join(_unstruck(cell).replace("|", "\\|") for cell in cells) + " |"


def _labelled(header: Row, row: Row) -> str:
    return headerless_row(
        f"{header[column]}: {text}" if column in header else text for column, text in row.items()
    )
