"""Write the formatted text of cells, slides and text boxes: its runs, paragraphs and lists."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Literal

from citevault.evidence import prices
from citevault.sources.formats import colours, symbols, writer
from citevault.sources.formats.colours import NONE, UNKNOWN, WHITE, Colour
from citevault.sources.formats.numerals import number_text

Position = Literal["normal", "raised", "lowered"]
STRUCK_OUT = "[struck out]"
_LARGEST_TINY_POINTS = 2
_SYMBOL_AREA = re.compile("([\uf020-\uf0ff]+)")
_VARIABLE = re.compile(r"[-−]?[^\W\d_]")
_SUM = re.compile(r"[-−]?\w+(?: ?[-−+/] ?\w+)+")


@dataclass(frozen=True, slots=True)
class Style:
    font: str = ""
    bold: bool = False
    struck: bool = False
    hidden: bool = False
    position: Position = "normal"
    points: float | None = None
    colour: Colour = NONE
    background: Colour = NONE

    @property
    def is_tiny(self) -> bool:
        return self.points is not None and 0 < self.points <= _LARGEST_TINY_POINTS

    @property
    def is_unseen(self) -> bool:
        """Whether the text is hidden, too small to read, or of its background's colour."""
        return self.hidden or self.is_tiny or colours.look_alike(self.colour, self.background)

    @property
    def is_in_doubt(self) -> bool:
        """Whether the text is white, and what lies behind it is not known."""
        return self.background == UNKNOWN and colours.look_alike(self.colour, WHITE)


@dataclass(frozen=True, slots=True)
class Run:
    text: str
    style: Style = Style()

    @property
    def is_left_out(self) -> bool:
        return (self.style.struck or self.style.is_unseen) and bool(self.text.strip())


@dataclass(frozen=True)
class Numbering:
    kind: str = "decimal"
    """As `number_text` names it."""
    pattern: str = "%s."
    """The label, with `%s` in the place of the number."""
    start: int = 1


@dataclass
class Paragraph:
    runs: list[Run] = field(default_factory=list)
    level: int = 0
    bullet: str = ""
    """Its character, in Unicode."""
    numbering: Numbering | None = None


def position(baseline: float) -> Position:
    """Name the position of text that is this far above the line."""
    if baseline == 0:
        return "normal"
    return "raised" if baseline > 0 else "lowered"


def runs(text: str, style: Style, *, symbol_font: str) -> Iterator[Run]:
    """Split text that has a second font, which is only for the characters of Insert Symbol."""
    symbol_style = replace(style, font=symbol_font or style.font)
    for at, piece in enumerate(_SYMBOL_AREA.split(text)):
        yield Run(piece, symbol_style if at % 2 else style)


def on_background(runs: Iterable[Run], background: Colour) -> list[Run]:
    """Give a background to the coloured runs that have none nearer to them."""
    return [
        Run(run.text, replace(run.style, background=background))
        if run.style.colour and not run.style.background
        else run
        for run in runs
    ]


def line(runs: Iterable[Run]) -> str:
    """Return the current text of some runs, on one line."""
    (current,) = with_prices([list(_current(runs))])
    parts = []
    last = " "
    for place, group in groupby(current, key=lambda run: run.style.position):
        parts.append(positioned(_decoded(group), place, after=last))
        last = parts[-1][-1:] or last
    # Some formats have a character for the hyphen that does not break, and some have a code.
    return writer.clean("".join(parts)).replace("\u2011", "-")


def positioned(text: str, place: Position, *, after: str) -> str:
    """Mark raised or lowered text where its meaning needs it, given the character before it."""
    if place == "raised":
        return _raised(text, after=after)
    return writer.subscript(text) if place == "lowered" and after.isdigit() else text


def with_prices(lines: list[list[Run]]) -> list[list[Run]]:
    """Write out the raised figures that follow prices, judging each by all of these lines."""
    if not any(run.style.position == "raised" for runs in lines for run in runs):
        return lines
    pieces = [[list(group) for _, group in groupby(runs, key=_is_raised)] for runs in lines]
    found = []
    for groups in pieces:
        texts = [_decoded(_current(group)) for group in groups]
        before = ""
        for group, text, following in zip(groups, texts, [*texts[1:], ""], strict=False):
            if _is_raised(group[0]):
                found.append((group, prices.Raised(text, before=before, following=following)))
            before = (before + text)[-prices.CONTEXT :]
    written = prices.cents_in_document(
        [raised for _, raised in found], lines=(_decoded(runs) for runs in lines)
    )
    for (group, raised), cents in zip(found, written, strict=True):
        if prices.follows_price(raised):
            style = replace(group[0].style, position="normal", font="")
            group[:] = [Run(cents or f"^{raised.text}", style)]
    return [[run for group in groups for run in group] for groups in pieces]


def _is_raised(run: Run) -> bool:
    return run.style.position == "raised" and not run.is_left_out


def _decoded(runs: Iterable[Run]) -> str:
    return "".join(symbols.decode(run.text, run.style.font) for run in runs)


def _current(runs: Iterable[Run]) -> Iterator[Run]:
    """Yield the runs that are neither hidden nor struck out."""
    has_gap = False
    for run in runs:
        if run.is_left_out:
            has_gap = has_gap or any(map(str.isspace, run.text))
        elif run.text:
            if has_gap and run.text[0].isalnum():
                yield Run(" ")  # the words on either side of it stay apart
            has_gap = False
            yield run


def _raised(text: str, *, after: str) -> str:
    """Mark an exponent such as that of 2^n or e^(x+1), but not the ending of 1st or Mme."""
    exponent = text.rstrip()
    if not (after.isalnum() or after == ")"):
        return writer.superscript(text)
    if _SUM.fullmatch(exponent):
        return f"^({exponent}){text[len(exponent) :]}"
    return f"^{text}" if _VARIABLE.fullmatch(exponent) else writer.superscript(text)


def cell_line(runs: Sequence[Run]) -> str:
    """As `line`, but a cell that is wholly struck out says so, since a blank would mean none."""
    text = line(runs)
    if not text and any(run.is_left_out and not run.style.is_unseen for run in runs):
        return STRUCK_OUT
    return text


def joined(paragraphs: Iterable[Paragraph]) -> list[Run]:
    """Return the runs of several paragraphs as those of one, each after its number or tick."""
    runs = []
    for paragraph, label in _labelled(paragraphs):
        runs += [Run(f" {label} "), *paragraph.runs] if line(paragraph.runs) else paragraph.runs
    return runs


def leaves_out(paragraphs: Iterable[Paragraph]) -> bool:
    return any(run.is_left_out for paragraph in paragraphs for run in paragraph.runs)


def doubtful(runs: Sequence[Run], page: Colour = WHITE) -> list[str]:
    """Return the line of these runs, if some of its text is kept and might be invisible."""
    for run in runs:
        style = run.style
        is_like_page = style.background == UNKNOWN and colours.look_alike(style.colour, page)
        if (style.is_in_doubt or is_like_page) and run.text.strip() and not run.is_left_out:
            return [line(runs)]
    return []


def blocks(paragraphs: Iterable[Paragraph]) -> list[str]:
    """Write paragraphs, joining those that have bullets or numbers into lists."""
    written = []
    items: list[str] = []
    open_items: list[tuple[int, int]] = []  # the level of each, and where its text starts
    for paragraph, label in _labelled(paragraphs):
        text = writer.paragraph(line(paragraph.runs))
        if not text:
            continue
        if not (paragraph.bullet or paragraph.numbering):
            written += ["\n".join(items), text]
            items = []
            open_items = []
            continue
        open_items = [item for item in open_items if item[0] < paragraph.level]
        indent = open_items[-1][1] if open_items else 0
        if label[:-1].isdecimal() and label[-1] in ".)":
            marker = label
        else:  # Markdown has no other numbers, so they become part of the text
            marker = "-"
            text = f"{label} {text}".lstrip()
        items.append(f"{' ' * indent}{marker} {text}")
        open_items.append((paragraph.level, indent + len(marker) + 1))
    return [block for block in (*written, "\n".join(items)) if block]


def tick(is_ticked: bool, label: str = "") -> str:
    return writer.clean(f"{'☒' if is_ticked else '☐'} {label}")


def comment(author: str, text: str, place: str = "") -> str:
    """Write a comment. `place` says what it is attached to, as in `on "Total"`."""
    author = writer.clean(author)
    # Spreadsheet programs start a comment with its author's name.
    text = writer.clean(text).removeprefix(f"{author}:")
    if not text:
        return ""
    label = writer.clean(f"Comment by {author} {place}" if author else f"Comment {place}")
    return writer.paragraph(f"{label}: {text}")


def _labelled(paragraphs: Iterable[Paragraph]) -> Iterable[tuple[Paragraph, str]]:
    """Pair each paragraph with the number or check box that is shown before it, or with ""."""
    counts: dict[int, tuple[Numbering, int]] = {}
    for paragraph in paragraphs:
        if not any(run.text.strip() for run in paragraph.runs):
            continue
        numbering = paragraph.numbering
        before, count = counts.get(paragraph.level, (None, 0))
        counts = {level: each for level, each in counts.items() if level < paragraph.level}
        if numbering is None:
            yield paragraph, {"☒": "☒", "☑": "☒", "☐": "☐"}.get(paragraph.bullet, "")
            continue
        count = count + 1 if before == numbering else numbering.start
        counts[paragraph.level] = (numbering, count)
        yield paragraph, numbering.pattern.replace("%s", number_text(count, numbering.kind))
