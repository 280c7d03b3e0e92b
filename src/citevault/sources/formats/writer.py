"""The Markdown that converted documents are written in: blocks, with blank lines between."""

import re
from collections.abc import Iterable, Mapping, Sequence

from citevault.errors import NotADocument
from citevault.sources.formats.types import Extraction

Row = Mapping[int, str]
"""Cell texts by column. Rows are sparse, so a far-off cell costs no more than a near one."""

_INVISIBLE = re.compile("[\0-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]")
_MARKUP = re.compile(r"#{1,6}(?:[ \xa0]|$)|```|~~~|<!--|\|")
_PLACEHOLDER_TITLE = re.compile(
    r"untitled.*|unknown|title|(word )?document ?\d*|(powerpoint )?presentation ?\d*|slide \d+"
    r"|microsoft \w+ - .*|.*\.(docx?|pptx?|xlsx?|pdf|rtf|odt|txt|tex|dvi|indd|qxd|tiff?)",
    re.IGNORECASE,
)


def clean(text: str) -> str:
    """One line, with single spaces and no invisible characters."""
    return " ".join(_INVISIBLE.sub("", text).split())


def paragraph(text: str) -> str:
    """The only escape is of a start that would turn prose into a heading, code or a table."""
    text = clean(text)
    return f"\\{text}" if _MARKUP.match(text) else text


def heading(level: int, text: str) -> str:
    text = clean(text)
    return text and f"{'#' * min(level, 6)} {text}"


def code(text: str) -> str:
    lines = [_INVISIBLE.sub("", line).rstrip() for line in text.splitlines()]
    body = "\n".join(lines).strip("\n")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    return body and f"{fence}\n{body}\n{fence}"


def picture(description: str) -> str:
    """Alternative text, unless it is a mere label or an editor's guess."""
    text = clean(description)
    guessed = "automatically generated" in text or "AI-generated content" in text
    return "" if guessed or text.count(" ") < 3 else f"Image: {text}"


def superscript(text: str) -> str:
    """Raised digits must not join the number before them: 10^3 is not 103."""
    return f"^{text}" if re.match(r"[-−+]?\d", text) else text


def loose_row(cells: Iterable[str]) -> str:
    """A row that has no header to stand under."""
    texts = [text for cell in cells if (text := clean(cell))]
    if len(texts) == 2 and texts[0].endswith(":"):
        return paragraph(" ".join(texts))
    return paragraph(" | ".join(texts))


def table(rows: Iterable[Row]) -> list[str]:
    """The blocks of a table whose first row with any text is its header."""
    cleaned = ({at: text for at in sorted(row) if (text := clean(row[at]))} for row in rows)
    filled = [row for row in cleaned if row]
    columns = sorted({at for row in filled for at in row})
    if len(filled) < 2 or len(columns) < 2:
        return [loose_row(row.values()) for row in filled]
    if len(filled) * len(columns) > 50 * sum(map(len, filled)):
        # As a grid this would be nearly all padding, which grows with the square of the input.
        return [loose_row(filled[0].values()), *(_labelled(filled[0], row) for row in filled[1:])]
    lines = [_line([row.get(at, "") for at in columns]) for row in filled]
    lines.insert(1, _line(["---"] * len(columns)))
    return ["\n".join(lines)]


def stacked(rows: Sequence[Row]) -> Row:
    """One header from several header rows, such as years above quarters."""
    parts: dict[int, dict[str, None]] = {}
    for row in rows:
        for at, text in row.items():
            parts.setdefault(at, {})[text] = None
    return {at: " ".join(texts) for at, texts in parts.items()}


def stated_title(text: str | None) -> str | None:
    """A title from a file's properties, unless a program put it there."""
    title = clean(text or "")
    return title if title and not _PLACEHOLDER_TITLE.fullmatch(title) else None


def assemble(
    parts: Iterable[tuple[str | None, Iterable[str]]],
    *,
    title: str | None = None,
    warnings: Sequence[str] = (),
) -> Extraction:
    """Join the blocks of each page, slide, sheet or chapter, noting where each part starts."""
    written: list[str] = []
    locators = []
    line = 1
    for label, blocks in parts:
        texts = [block for block in blocks if block]
        if label and texts:
            locators.append((line, label))
        written += texts
        line += sum(text.count("\n") + 2 for text in texts)
    if not written:
        raise NotADocument("It has no text.", " ".join(warnings))
    return Extraction(
        "\n\n".join(written) + "\n", locators=tuple(locators), title=title, warnings=tuple(warnings)
    )


def _line(cells: Sequence[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _labelled(header: Row, row: Row) -> str:
    return loose_row(f"{header[at]}: {text}" if at in header else text for at, text in row.items())
