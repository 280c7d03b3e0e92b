"""Read the text of a DOCX file. `docx_drawings` reads what is drawn or embedded in it."""

from dataclasses import replace
from typing import Any
from zipfile import ZipFile

from lxml import etree

from citevault.evidence import equations
from citevault.sources.formats import (
    archive,
    colours,
    rich_text,
    symbols,
    table_styles,
    themes,
    writer,
)
from citevault.sources.formats.colours import UNKNOWN, WHITE, Colour
from citevault.sources.formats.drawingml import children, name, unescape
from citevault.sources.formats.rich_text import Style
from citevault.sources.formats.word import content, docx_drawings, docx_styles
from citevault.sources.formats.word.content import Aside, Block, Cell, Content, Row, Table
from citevault.sources.formats.word.docx_styles import (
    Context,
    Styles,
    attribute,
    is_on,
    number,
    settings,
)
from citevault.sources.formats.word.story import Story

# Elements that only wrap content, and those whose content was deleted or moved away.
_WRAPPERS = {"ins", "moveTo", "hyperlink", "smartTag", "customXml", "dir", "bdo", "sdtContent"}
_REMOVED = {"del", "moveFrom"}
_CHARACTERS = {
    "tab": " ",
    "ptab": " ",
    "br": content.LINE_BREAK,
    "cr": content.LINE_BREAK,
    "noBreakHyphen": "-",
}
# Elements that show nothing. So do those whose names have one of the endings.
_UNSEEN = {
    *("proofErr", "lastRenderedPageBreak", "softHyphen", "footnoteRef", "endnoteRef"),
    *("annotationRef", "separator", "continuationSeparator", "fldData", "pgNum"),
}
_UNSEEN_ENDINGS = ("Pr", "Start", "End")


def read(members: ZipFile) -> Content:
    return _File(members).read()


class _File:
    def __init__(self, members: ZipFile) -> None:
        self.members = members
        self._main = archive.main_part(members)
        self._links = archive.relationships(members, self._main)
        palette = themes.palette(self._part("theme")[1])
        self.styles = Styles(self._part("styles")[1], self._part("numbering")[1], palette)
        self.drawings = docx_drawings.Parts(members, palette)
        self.has_floating_shapes = False
        self._notes: dict[tuple[str, str], tuple[str, Any]] = {}
        for kind in ("footnote", "endnote", "comment"):
            part, root = self._part(f"{kind}s")
            for element in root.iterfind(f"{{*}}{kind}"):
                self._notes[kind, attribute(element, "id")] = (part, element)

    def read(self) -> Content:
        root = archive.xml(self.members, self._main)
        body = root.find("{*}body")
        if body is None:
            raise ValueError("it has no body")
        blocks = _Reader(self, self._main).story(body)
        # Some programs mark only a comment's range, or nothing at all.
        for kind, note_id in list(self._notes):
            if kind == "comment":
                blocks += self.note(kind, note_id)
        headers = self._margins(body, "header")
        footers = self._margins(body, "footer")
        return Content(
            body=blocks,
            headers=headers,
            footers=footers,
            title=archive.office_title(self.members),
            page_colour=UNKNOWN if self.has_floating_shapes else self._page_colour(root),
        )

    def _page_colour(self, root: Any) -> Colour:
        background = root.find("{*}background")
        colour = colours.from_hex(attribute(background, "color")) or WHITE
        if background is not None and background.find(".//{*}fill") is not None:
            return UNKNOWN
        # Without this setting, only some views show the background.
        is_shown = is_on(self._part("settings")[1].find("{*}displayBackgroundShape"))
        return colour if is_shown or colour == WHITE else UNKNOWN

    def note(self, kind: str, note_id: str) -> list[Block]:
        """Return a note or a comment, the first time that it is asked for."""
        if (kind, note_id) not in self._notes:
            return []
        part, element = self._notes.pop((kind, note_id))
        blocks = _Reader(self, part).story(element)
        if kind == "comment":
            return [content.comment(attribute(element, "author"), blocks)]
        return [Aside(kind.capitalize(), blocks)]

    def _part(self, kind: str) -> tuple[str, Any]:
        """Return the name and root of a part such as the styles. A missing one is empty."""
        linked = (link.target for link in self._links.values() if link.kind == kind)
        part = next(linked, f"word/{kind}.xml")
        if part not in self.members.namelist():
            return part, etree.Element(kind)
        return part, archive.xml(self.members, part)

    def _margins(self, body: Any, kind: str) -> list[list[Block]]:
        """Read the headers or footers that some page shows. Files also keep unused ones."""
        has_even = is_on(self._part("settings")[1].find("{*}evenAndOddHeaders"))
        current: dict[str, str] = {}
        shown: dict[str, None] = {}
        for section in body.iter("{*}sectPr"):
            if name(section.getparent()) == "sectPrChange":
                continue
            for reference in section.iterfind(f"{{*}}{kind}Reference"):
                if link := self._links.get(archive.link_id(reference)):
                    current[attribute(reference, "type", "default")] = link.target
            in_use = {"first": is_on(section.find("{*}titlePg")), "default": True, "even": has_even}
            shown |= {
                current[pages]: None for pages in in_use if in_use[pages] and pages in current
            }
        return [
            _Reader(self, part, in_margin=True).story(archive.xml(self.members, part))
            for part in shown
        ]


class _Reader:
    """Reads one story: the body, a header, a note or a text box."""

    def __init__(self, file: _File, part: str, *, in_margin: bool = False) -> None:
        self._file = file
        self._part = part
        self._story = Story(in_margin=in_margin)
        self._context = Context()

    def story(self, parent: Any, *, removed: bool = False) -> list[Block]:
        return self._blocks(parent, removed) + self._story.finish()

    def _blocks(self, parent: Any, removed: bool) -> list[Block]:
        blocks: list[Block] = []
        for element in children(parent):
            tag = name(element)
            if tag == "p":
                blocks += self._paragraph(element, removed)
            elif tag == "tbl":
                blocks += [*self._story.rest(), self._table(element, removed), *self._story.rest()]
            elif tag == "altChunk":
                blocks += self._file.drawings.inserted(self._part, element)
            elif tag == "sdt" and self._control(element, removed):
                own = settings(element.find(".//{*}pPr"))
                blocks.append(self._story.end_paragraph(self._file.styles.role(own)))
            elif tag == "sdt" or tag in _WRAPPERS or tag in _REMOVED:
                blocks += self._blocks(element, removed or tag in _REMOVED)
            else:
                self._inline(element, removed)
        return blocks

    def _paragraph(self, element: Any, removed: bool) -> list[Block]:
        own = settings(element.find("{*}pPr"))
        self._context = self._file.styles.context(own, self._context.of_table)
        for child in children(element):
            self._inline(child, removed)
        if removed or _REMOVED & settings(own.get("rPr")).keys():
            return []  # its end was deleted, so what is left of it joins the next paragraph
        return [self._story.end_paragraph(self._file.styles.role(own))]

    def _table(self, table: Any, removed: bool) -> Table:
        styles = self._file.styles
        outer = self._context
        of_table = settings(table.find("{*}tblPr"))
        style_id = attribute(of_table.get("tblStyle"))
        of_table = styles.of_table(style_id, "tblPr") | of_table
        options = docx_styles.table_options(of_table.get("tblLook"))
        rows = []
        lines = _unwrapped(table, "tr")
        for row, line in enumerate(lines):
            own = settings(line.find("{*}trPr"))
            if removed or "del" in own or is_on(own.get("hidden")):
                self._story.warn(writer.NOT_CURRENT)
                continue
            of_row = of_table | settings(line.find("{*}tblPrEx"))
            cells = []
            edge = number(own.get("gridBefore"))
            elements = _unwrapped(line, "tc")
            for column, element in enumerate(elements):
                parts = table_styles.parts(
                    row=row, column=column, height=len(lines), width=len(elements), options=options
                )
                self._context = Context(of_table=styles.of_table(style_id, "rPr", parts))
                inherited = of_row | styles.of_table(style_id, "tcPr", parts)
                cells.append(self._cell(element, left=edge, shading=inherited.get("shd")))
                edge = int(cells[-1].right)
            rows.append(Row(cells, is_header=is_on(own.get("tblHeader"))))
        self._context = outer
        return Table(rows)

    def _cell(self, element: Any, *, left: int, shading: Any) -> Cell:
        own = settings(element.find("{*}tcPr"))
        control = element.getparent().getparent()
        is_removed = "cellDel" in own
        if name(control) == "sdt" and self._control(control, is_removed):
            blocks = self._story.rest()
        else:
            blocks = self._blocks(element, is_removed) + self._story.rest()
        return Cell(
            blocks=blocks,
            left=left,
            right=left + max(1, number(own.get("gridSpan"))),
            joins_above="vMerge" in own and attribute(own["vMerge"]) != "restart",
            joins_left="hMerge" in own and attribute(own["hMerge"]) != "restart",
            fill=self._file.styles.shading(own.get("shd", shading)),
        )

    def _inline(self, element: Any, removed: bool) -> None:
        tag = name(element)
        if tag == "r":
            style = self._style(element, removed)
            for child in children(element):
                self._run_content(child, style)
        elif tag == "sdt" and self._control(element, removed):
            return
        elif tag in ("sdt", "p") or tag in _WRAPPERS or tag in _REMOVED:
            for child in children(element):
                self._inline(child, removed or tag in _REMOVED)
        elif tag == "fldSimple":
            self._story.begin_field()
            self._story.add(attribute(element, "instr"), Style())
            self._story.begin_result()
            for child in children(element):
                self._inline(child, removed)
            self._story.end_field(Style(hidden=removed))
        else:
            self._run_content(element, Style(hidden=removed))

    def _style(self, run: Any, removed: bool) -> Style:
        properties = None if run is None else run.find("{*}rPr")
        style = self._file.styles.run_style(properties, self._context)
        return replace(style, hidden=True) if removed else style

    def _run_content(self, element: Any, style: Style) -> None:
        story = self._story
        match tag := name(element):
            case "t":
                story.add(unescape(element.text or ""), style)
            case "delText":
                story.add(element.text or "", replace(style, hidden=True))
            case "instrText" | "delInstrText":
                story.add_instruction(element.text or "")
            case "fldChar":
                self._field_mark(element, style)
            case "sym" | "symEx":
                character = chr(int(attribute(element, "char", "F000"), 16))
                text = symbols.decode(character, attribute(element, "font"))
                story.add(text, replace(style, font=""))
            case "oMath" | "oMathPara":
                story.add_object(equations.from_omml(element), style)
            case "ruby":
                for base in element.iterfind("{*}rubyBase/*"):
                    self._inline(base, style.hidden)
                story.skip_ruby()
            case "footnoteReference" | "endnoteReference" | "commentReference":
                note = self._file.note(tag.removesuffix("Reference"), attribute(element, "id"))
                # A comment's mark is often hidden by its style, while the comment is shown.
                story.attach(note, Style() if tag == "commentReference" else style)
            case "drawing" | "pict" | "object":
                if docx_drawings.may_lie_under_text(element):
                    self._file.has_floating_shapes = True
                with story.floating_at(docx_drawings.box_of(element)):
                    self._file.drawings.add(self._part, element, story, style, self._text_box)
            case _ if tag in _CHARACTERS:
                story.add(_CHARACTERS[tag], style)
            case _ if tag not in _UNSEEN and not tag.endswith(_UNSEEN_ENDINGS):
                story.add_unread("unknown content", style)

    def _text_box(self, element: Any) -> list[Block]:
        return _Reader(self._file, self._part, in_margin=self._story.in_margin).story(element)

    def _field_mark(self, element: Any, style: Style) -> None:
        match attribute(element, "fldCharType"):
            case "begin":
                self._story.begin_field()
            case "separate":
                self._story.begin_result()
            case "end":
                self._story.end_field(style)
        if (box := element.find("{*}ffData/{*}checkBox")) is not None:
            own = settings(box)
            self._story.show_in_field(rich_text.tick(is_on(own.get("checked", own.get("default")))))
        if (choices := element.find("{*}ffData/{*}ddList")) is not None:
            own = settings(choices)
            entries = [attribute(entry) for entry in choices.iterfind("{*}listEntry")]
            chosen = number(own.get("result", own.get("default")))
            self._story.show_in_field(content.choice(entries, chosen))

    def _control(self, control: Any, removed: bool) -> bool:
        """Add what a content control shows, if that is not just its text. Returns whether."""
        own = settings(control.find("{*}sdtPr"))
        text = "".join(each.text or "" for each in control.iterfind("{*}sdtContent//{*}t"))
        if "checkbox" in own and len(text.strip()) <= 1:
            shown = rich_text.tick(is_on(own["checkbox"].find("{*}checked")))
        elif is_on(own.get("showingPlcHdr")) and len(control.findall(".//{*}p")) <= 1:
            shown = content.placeholder(text)
        else:
            return False
        run = control.find(".//{*}r")
        is_deleted = run is not None and name(run.getparent()) in _REMOVED
        self._story.add_unicode(shown, self._style(run, removed or is_deleted))
        return True


def _unwrapped(parent: Any, tag: str) -> list[Any]:
    """Return a table's rows or a row's cells, which content controls may wrap."""
    found = []
    for child in children(parent):
        if name(child) == tag:
            found.append(child)
        elif name(child) == "sdt" or name(child) in _WRAPPERS:
            found += _unwrapped(child, tag)
    return found
