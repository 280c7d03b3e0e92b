"""Write the content of a word processor's file as Markdown."""

from collections.abc import Iterator, Sequence

from citevault.evidence import labels
from citevault.sources.formats import numerals, rich_text, writer
from citevault.sources.formats.rich_text import Run
from citevault.sources.formats.types import Extraction
from citevault.sources.formats.word import backgrounds, tables
from citevault.sources.formats.word.content import (
    LINE_BREAK,
    PICTURE,
    Aside,
    Block,
    Cell,
    Content,
    Paragraph,
    Picture,
    Table,
    Written,
)

_LONGEST_HEADING = 80
_SMALLEST_INDENT = 8  # in points
_FIRST = ("", "1", "a", "A", "i", "I", "☒", "☐")
"""The labels with which a list may start."""
_TICKS = ("☒", "☑", "☐", "✓", "✔", "✗", "✘")


def write(content: Content) -> Extraction:
    in_margins = [block for blocks in (*content.headers, *content.footers) for block in blocks]
    everything = [*in_margins, *content.body]
    backgrounds.apply(everything, content.page_colour)
    _write_prices([block for block in _within(everything) if isinstance(block, Paragraph)])
    has_headings = any(paragraph.role.heading for paragraph in _paragraphs(content.body))
    body = _Body(bold_is_heading=not has_headings)
    body.add(content.body)
    blocks = [
        *_margins("Header", content.headers),
        *body.finish(),
        *_margins("Footer", content.footers),
    ]
    return writer.assemble(
        [(None, blocks)],
        title=body.title or writer.stated_title(content.title),
        warnings=list(_warnings(everything)),
        doubtful=[
            text
            for block in _within(everything)
            if isinstance(block, Paragraph)
            for text in rich_text.doubtful(block.runs)
        ],
    )


def _write_prices(paragraphs: list[Paragraph]) -> None:
    """Only the whole document tells raised cents from the mark of a note that was typed by hand."""
    written = rich_text.with_prices([paragraph.runs for paragraph in paragraphs])
    for paragraph, runs in zip(paragraphs, written, strict=True):
        paragraph.runs = runs


class _Body:
    """Writes blocks in order. What is anchored in them waits until it would part nothing."""

    def __init__(self, *, bold_is_heading: bool = False) -> None:
        self.title: str | None = None
        self._bold_is_heading = bold_is_heading
        self._written: list[str] = []
        self._items: list[rich_text.Paragraph] = []
        self._open_items: list[Paragraph] = []
        self._waiting: list[Block] = []
        self._is_after_picture = False

    def add(self, blocks: Sequence[Block]) -> None:
        for block in blocks:
            match block:
                case Paragraph():
                    self._paragraph(block)
                case Table():
                    self._table(block)
                case Aside():
                    self._put(_labelled(block.label, block.blocks))
                case Picture():
                    self._put([writer.picture(block.description)])
                case Written():
                    self._put(block.blocks)
            self._is_after_picture = _has_picture(block)

    def finish(self) -> list[str]:
        self._put([])
        return self._written

    def _put(self, blocks: Sequence[str]) -> None:
        """End the open list, and write what waited for it, and then these blocks."""
        self._written += rich_text.blocks(self._items)
        self._items = []
        self._open_items = []
        if self._waiting:
            anchored = _Body()
            anchored.add(self._waiting)
            self._waiting = []
            self._written += anchored.finish()
        self._written += blocks

    def _paragraph(self, paragraph: Paragraph) -> None:
        role = paragraph.role
        text = rich_text.line(paragraph.runs)
        if role.in_contents or not text.replace(PICTURE, "").strip():
            self._waiting += paragraph.attached
            if any(isinstance(block, Paragraph | Table) for block in paragraph.attached):
                self._put([])  # a text box that stands by itself
            return
        if role.is_caption and self._is_after_picture and labels.is_label(text):
            # Unlabelled, it would pass for the title of the text after its picture.
            self._put([writer.paragraph(f"Caption: {_with_markers(text)}")])
        elif level := self._heading_level(paragraph, text):
            text = _with_markers(text.strip(f"{PICTURE} "))  # at either end, it is an ornament
            self._put([writer.heading(level, f"{_number(paragraph)} {text}")])
            if role.is_title and not self.title:
                self.title = text
        elif role.label is None or (role.heading and not role.label):
            self._put(writer.paragraphs(list(map(_with_markers, _lines(paragraph, text)))))
        else:
            numbering = rich_text.Numbering(pattern=_number(paragraph))
            runs = [Run(_with_markers(text))]
            while self._open_items and not _is_beneath(paragraph, self._open_items[-1]):
                self._open_items.pop()
            level = len(self._open_items)
            self._items.append(rich_text.Paragraph(runs, level=level, numbering=numbering))
            self._open_items.append(paragraph)
        self._waiting += paragraph.attached

    def _heading_level(self, paragraph: Paragraph, text: str) -> int:
        if paragraph.role.is_title:
            return 1
        is_short = len(text) <= _LONGEST_HEADING
        ends_sentence = text[-1] in ".,;!。"
        if paragraph.role.heading:
            # Contracts number their clauses with heading styles, and a clause must be quotable.
            return paragraph.role.heading if is_short or not ends_sentence else 0
        if not self._bold_is_heading or paragraph.role.label is not None:
            return 0
        if paragraph.role.is_caption:
            return 0
        is_bold = all(run.style.bold for run in paragraph.runs if rich_text.line([run]))
        return 2 if is_bold and is_short and not ends_sentence else 0

    def _table(self, table: Table) -> None:
        cells = [cell for row in table.rows for cell in row.cells]
        inside = [block for cell in cells for block in cell.blocks]
        blocks = tables.write(table, _cell_text)
        if blocks is None and len(table.rows) == 1 and len(inside) == len(cells) > 1:
            blocks = [writer.headerless_row(map(_cell_text, cells))]
        if blocks is None:  # it only frames or arranges its text
            bold_is_heading, self._bold_is_heading = self._bold_is_heading, False
            self.add(inside)
            self._bold_is_heading = bold_is_heading
            return
        # The notes of the paragraph that introduces a table follow the table.
        notes: list[Block] = [block for block in self._waiting if isinstance(block, Aside)]
        self._waiting = [block for block in self._waiting if not isinstance(block, Aside)]
        self._put(blocks)
        self._waiting = [*notes, *_set_apart(inside)]
        self._put([])


def _is_beneath(item: Paragraph, other: Paragraph) -> bool:
    """Whether it is a sub-item: by its level or, as when it is of another list, by its indent."""
    number, other_number = _number(item), _number(other)
    is_indented = item.role.indent > other.role.indent + _SMALLEST_INDENT
    if item.role.depth == other.role.depth:
        # The next number of the same list is no sub-item, however carelessly it is indented.
        is_alike = numerals.form(number) == numerals.form(other_number)
        return is_indented and (not is_alike or number.strip("().") in _FIRST)
    if item.role.depth < other.role.depth:
        # A contract may set a numbered clause further in than its own parts.
        return is_indented and not number
    return True


def _lines(paragraph: Paragraph, text: str) -> list[str]:
    """Return the paragraph's `text` in the lines into which its author broke it."""
    if not any(LINE_BREAK in run.text for run in paragraph.runs):
        return [text]
    lines: list[list[Run]] = [[]]
    for run in paragraph.runs:
        first, *others = run.text.split(LINE_BREAK)
        lines[-1].append(Run(first, run.style))
        lines += [[Run(other, run.style)] for other in others]
    return list(map(rich_text.line, lines))


def _with_markers(text: str) -> str:
    return text.replace(PICTURE, writer.not_read("picture"))


def _number(paragraph: Paragraph) -> str:
    """Return the paragraph's number or tick. Other bullets say nothing."""
    label = writer.clean(paragraph.role.label or "")
    if label in _TICKS:
        return label.replace("☑", "☒")
    is_number = any(map(str.isalnum, label)) and label not in ("o", writer.not_read("symbol"))
    return label if is_number else ""


def _cell_text(cell: Cell) -> str:
    text = _flat(cell.blocks)
    if text == PICTURE:  # an icon, such as a tick, whose description is the cell's value
        pictures = [block for block in _within(cell.blocks) if isinstance(block, Picture)]
        text = writer.clean(" ".join(picture.description for picture in pictures)) or text
    runs = [run for paragraph in _paragraphs(cell.blocks) for run in paragraph.runs]
    return _with_markers(text) or rich_text.cell_line(runs)


def _flat(blocks: Sequence[Block]) -> str:
    """Return the text of paragraphs, text boxes and tables on one line."""
    parts = []
    for block in blocks:
        if isinstance(block, Table):
            rows = (", ".join(filter(None, map(_cell_text, row.cells))) for row in block.rows)
            parts.append("; ".join(filter(None, rows)))
        elif isinstance(block, Paragraph):
            if text := rich_text.line(block.runs):
                parts += [_number(block) or ("•" if block.role.label else ""), text]
            elif not any(run.is_left_out for run in block.runs):
                parts.append(_number(block))  # as in a column that numbers the rows
            parts.append(_flat(block.attached))
    return writer.clean(" ".join(parts))


def _set_apart(blocks: Sequence[Block]) -> Iterator[Block]:
    """Yield what `_flat` leaves out."""
    for block in blocks:
        if isinstance(block, Paragraph | Table):
            yield from _set_apart(_children(block))
        else:
            yield block


def _labelled(label: str, blocks: Sequence[Block]) -> list[str]:
    text = _with_markers(_flat(blocks))
    rest = _Body()
    rest.add(list(_set_apart(blocks)))
    has_text = any(map(str.isalnum, text)) or (text and label not in ("Header", "Footer"))
    return [writer.paragraph(f"{label}: {text}") if has_text else "", *rest.finish()]


def _has_picture(block: Block) -> bool:
    blocks = block.attached if isinstance(block, Paragraph) else [block]
    return any(isinstance(each, Picture) for each in blocks)


def _margins(label: str, margins: Sequence[list[Block]]) -> list[str]:
    """Write each different header or footer once. One that is only a page number is dropped."""
    return list(dict.fromkeys(text for blocks in margins for text in _labelled(label, blocks)))


def _warnings(blocks: Sequence[Block]) -> Iterator[str]:
    for block in _within(blocks):
        if isinstance(block, Written):
            yield from block.warnings
        elif isinstance(block, Picture):
            yield writer.PICTURES_NOT_READ
        elif isinstance(block, Paragraph) and any(run.is_left_out for run in block.runs):
            yield writer.NOT_CURRENT


def _paragraphs(blocks: Sequence[Block]) -> Iterator[Paragraph]:
    """Yield the paragraphs, with those in tables, but not those that are anchored."""
    for block in blocks:
        if isinstance(block, Paragraph):
            yield block
        elif isinstance(block, Table):
            yield from _paragraphs(_children(block))


def _within(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        yield from _within(_children(block))


def _children(block: Block) -> list[Block]:
    match block:
        case Paragraph():
            return block.attached
        case Table():
            return [inner for row in block.rows for cell in row.cells for inner in cell.blocks]
        case Aside():
            return block.blocks
    return []
