"""Read an OpenDocument text."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any
from zipfile import ZipFile

from citevault.evidence import equations
from citevault.sources.formats import archive, rich_text, writer
from citevault.sources.formats.colours import UNKNOWN, WHITE, Colour
from citevault.sources.formats.drawingml import name
from citevault.sources.formats.opendocument import shapes
from citevault.sources.formats.opendocument.package import (
    CONTENT,
    Package,
    Styles,
    attributes,
    fill,
    group_settings,
)
from citevault.sources.formats.opendocument.shapes import box_of
from citevault.sources.formats.rich_text import Style
from citevault.sources.formats.word import backgrounds, content, embedded, fields, odt_repeats
from citevault.sources.formats.word.content import Aside, Block, Cell, Content, Row, Table, Written
from citevault.sources.formats.word.odt_lists import Lists, Place
from citevault.sources.formats.word.story import Story

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_ROW_GROUPS = ("{*}table-rows", "{*}table-row-group", "{*}table-header-rows")
_CONTAINERS = {
    *("section", "index-body", "index-title", "illustration-index", "table-index", "object-index"),
    *("user-index", "alphabetical-index", "bibliography", "region-left", "region-center"),
    "region-right",
}
_UNSEEN = {
    *("forms", "tracked-changes", "table-of-content", "soft-page-break", "annotation-end"),
    *("number", "script", "event-listeners", "title", "desc", "enhanced-geometry", "glue-point"),
    *("calculation-settings", "alphabetical-index-auto-mark-file", "creator", "date"),
    *("date-string", "sender-initials", "creator-initials"),
}
_PAGE_PROPERTIES = [
    f"{{*}}{kind}-properties"
    for kind in ("page-layout", "drawing-page", "section", "header-footer")
]


def read(members: ZipFile) -> Content:
    package = Package(members)
    body = archive.xml(members, CONTENT).find("{*}body/{*}text")
    if body is None:
        raise ValueError("it holds no text document")
    master_pages = _master_pages(package, body)
    odt_repeats.refuse_too_many([body, *master_pages])
    found = Content(
        body=_Reader(_File(package, package.styles, body)).story(body),
        title=package.title,
        page_colour=_page_colour(package, body),
    )
    margins = _File(package, package.master_styles, body)
    for element in chain.from_iterable(master_pages):
        kind = name(element).partition("-")[0] if isinstance(element.tag, str) else ""
        if kind in ("header", "footer") and attributes(element).get("display") != "false":
            blocks = _Reader(margins, in_margin=True).story(element)
            (found.headers if kind == "header" else found.footers).append(blocks)
    return found


def _page_colour(package: Package, body: Any) -> Colour:
    """Return the colour that all pages, sections, headers and footers share, if there is one."""
    floating = [
        shape
        for holder in (body, *package.master_pages.values())
        for shape in holder.iter(f"{_DRAWING}*")
        if _may_lie_under_text(shape, package.styles if holder is body else None)
    ]
    fills = {
        fill(group_settings(group)) or WHITE
        for root in package.style_roots
        for group in root.iter(*_PAGE_PROPERTIES)
        if group.attrib
    }
    if floating or len(fills) > 1:
        return UNKNOWN
    return next(iter(fills), WHITE)


def _may_lie_under_text(shape: Any, body_styles: Styles | None) -> bool:
    """Text can flow around a shape of the body. For one in a header, `body_styles` is None."""
    settings = attributes(shape)
    if settings.get("anchor-type", "as-char") == "as-char" or _is_word_art(shape):
        return False
    if body_styles is None:
        return True
    look = body_styles.properties("graphic", settings.get("style-name", ""))
    if shape.find("{*}text-box") is not None and look.get("fill") == "none" and not fill(look):
        return False
    return look.get("wrap", "run-through") == "run-through"


def _is_word_art(shape: Any) -> bool:
    return any(attributes(each).get("text-path") == "true" for each in shape.iterchildren("{*}*"))


def _master_pages(package: Package, body: Any) -> list[Any]:
    """Return the page styles that some page has. Files also keep unused ones."""
    named = []
    for element in body.iter("{*}p", "{*}h", "{*}table"):
        family = "table" if name(element) == "table" else "paragraph"
        settings = package.styles.properties(family, attributes(element).get("style-name", ""))
        named.append(settings.get("master-page-name"))
    default = (
        "Standard" if "Standard" in package.master_pages else next(iter(package.master_pages), "")
    )
    used = {}
    for page_name in named if named and named[0] else [default, *named]:
        while page_name in package.master_pages and page_name not in used:
            used[page_name] = package.master_pages[page_name]
            page_name = attributes(used[page_name]).get("next-style-name")
    return list(used.values())


class _File:
    """What the stories of the body, or those of the margins, share."""

    def __init__(self, package: Package, styles: Styles, body: Any) -> None:
        self.package = package
        self.styles = styles
        self.lists = Lists(package, styles)
        self.controls = shapes.control_texts(body)
        self.deletions = {
            attributes(region).get("id")
            for region in body.iterfind("{*}tracked-changes/{*}changed-region")
            if region.find("{*}deletion") is not None
        }
        self.objects_read: set[str] = set()


class _Reader:
    """Reads one story: the body, a header, a note or a text box."""

    def __init__(self, file: _File, *, in_margin: bool = False) -> None:
        self._file = file
        self._story = Story(in_margin=in_margin)
        self._open_deletions: set[str] = set()

    def story(self, parent: Any) -> list[Block]:
        return self._blocks(parent) + self._story.finish()

    def _inner_story(self, parent: Any) -> list[Block]:
        return _Reader(self._file, in_margin=self._story.in_margin).story(parent)

    def _blocks(self, parent: Any, item: Place | None = None) -> list[Block]:
        """Read the blocks in an element. If it is a list item, the first gets its number."""
        blocks: list[Block] = []
        numbered = item if name(parent) != "list-header" else None
        for element in parent.iterchildren("{*}*"):
            tag = name(element)
            if tag in ("p", "h"):
                blocks.append(self._paragraph(element, numbered, in_list=item is not None))
                numbered = None
            elif tag == "list":
                blocks += self._list(element, item)
            elif tag == "numbered-paragraph":
                depth = int(attributes(element).get("level", 1)) - 1
                place = replace(self._file.lists.begin(element, None), depth=min(depth, 9))
                blocks += self._blocks(element, replace(place, start=_start(element)))
            elif tag == "table":
                blocks += [*self._story.rest(), Table(list(self._rows(element)))]
            elif tag == "section" and _is_hidden_section(attributes(element)):
                self._story.warn(writer.NOT_CURRENT)
            elif tag in _CONTAINERS:
                blocks += self._blocks(element)
            elif tag not in _UNSEEN and not tag.endswith(("-decls", "-source")):
                self._inline(element, Style())
                blocks += self._story.rest()
        return blocks

    def _list(self, element: Any, outer: Place | None) -> list[Block]:
        place = self._file.lists.begin(element, outer)
        blocks = []
        for item in element.iterchildren("{*}list-item", "{*}list-header"):
            style_name = attributes(item).get("style-override", place.style_name)
            blocks += self._blocks(item, replace(place, style_name=style_name, start=_start(item)))
        return blocks

    def _paragraph(self, element: Any, place: Place | None, *, in_list: bool) -> Block:
        own = attributes(element)
        style_name = own.get("style-name", "")
        settings = self._file.styles.properties("paragraph", style_name)
        style = self._file.styles.text_style("paragraph", style_name, Style())
        conditions = element.iterfind(f".//{_TEXT}hidden-paragraph")
        if any(attributes(each).get("is-hidden") == "true" for each in conditions):
            style = replace(style, hidden=True)
        self._mixed(element, style)
        level = int(own.get("outline-level", 1)) if name(element) == "h" else 0
        is_in_outline = (
            settings.get("list-style-name") != "" and own.get("is-list-header") != "true"
        )
        if level and not in_list and is_in_outline:
            place = replace(self._file.lists.in_outline(level), start=_start(element))
        label = None
        indent = 0.0
        if place:
            label = self._file.lists.next_label(place, settings.get("list-style-name", ""))
            indent = self._file.lists.indent(place, settings)
        # Formatting by hand makes a style of its own, whose parent is the one that was chosen.
        is_automatic = style_name[:1] == "P" and style_name[1:].isdecimal()
        chosen = settings.get("parent-style-name", "") if is_automatic else style_name
        role = content.role(
            chosen.replace("_20_", " "),
            level - 1,
            label=label,
            depth=place.depth if place else 0,
            indent=indent,
        )
        return self._story.end_paragraph(role)

    def _rows(self, table: Any) -> Iterator[Row]:
        merged_down: dict[int, tuple[Cell, int]] = {}  # by column, with the last row it covers
        number = 0
        styles = self._file.styles
        for element in _row_elements(table):
            if attributes(element).get("visibility", "visible") != "visible":
                self._story.warn(writer.NOT_CURRENT)
                continue
            row_fill = styles.fill_of("table-row", element) or styles.fill_of("table", table)
            for _ in range(odt_repeats.times(element)):
                cells = list(self._cells(element, number, merged_down))
                for cell in cells:
                    cell.fill = cell.fill or row_fill
                yield Row(cells, is_header=name(element.getparent()) == "table-header-rows")
                number += 1

    def _cells(
        self, row: Any, number: int, merged_down: dict[int, tuple[Cell, int]]
    ) -> Iterator[Cell]:
        column = 0
        for element in row.iterchildren("{*}table-cell", "{*}covered-table-cell"):
            settings = attributes(element)
            for _ in range(odt_repeats.times(element)):
                if name(element) == "table-cell":
                    width = max(1, int(settings.get("number-columns-spanned", 1)))
                    cell = Cell(self._blocks(element) + self._story.rest(), column, column + width)
                    cell.fill = self._file.styles.fill_of("table-cell", element)
                    last_row = number + int(settings.get("number-rows-spanned", 1)) - 1
                    merged_down[column] = (cell, last_row)
                    yield cell
                elif column in merged_down and number <= merged_down[column][1]:
                    yield replace(merged_down[column][0], blocks=[], joins_above=True)
                column += 1

    def _mixed(self, element: Any, style: Style) -> None:
        """Read an element that holds text between its children."""
        self._add(element.text, style)
        for child in element:
            if isinstance(child.tag, str):
                self._inline(child, style)
            self._add(child.tail, style)

    def _add(self, text: str | None, style: Style) -> None:
        self._story.add(text or "", replace(style, hidden=True) if self._open_deletions else style)

    def _inline(self, element: Any, style: Style) -> None:
        story = self._story
        settings = attributes(element)
        match tag := name(element):
            case _ if element.tag.startswith(_DRAWING):
                self._drawing(element, style)
            case "span" | "a":
                style_name = settings.get("style-name", "")
                self._mixed(element, self._file.styles.text_style("text", style_name, style))
            case "s" | "tab":
                self._add(" ", style)
            case "line-break":
                self._add(content.LINE_BREAK, style)
            case "note":
                label = settings.get("note-class", "footnote").capitalize()
                for body in element.iterfind("{*}note-body"):
                    story.attach([Aside(label, self._inner_story(body))], style)
            case "annotation":
                author = element.findtext("{*}creator", "")
                story.attach([content.comment(author, self._inner_story(element))], Style())
            case "ruby-text":
                story.skip_ruby()
            case "change" | "change-start" | "change-end":
                self._change(tag, settings.get("change-id", ""))
            case "page-number" | "page-count" if story.in_margin:
                story.add_unicode(fields.ANY_PAGE, style)
            case "fieldmark" | "fieldmark-start":
                story.add_unicode(_form_state(element), style)
            case "placeholder":
                story.add_unicode(content.placeholder("".join(element.itertext())), style)
            case "content-control" if settings.get("showing-place-holder") == "true":
                story.add_unicode(content.placeholder("".join(element.itertext())), style)
            case "content-control" if settings.get("checkbox") == "true":
                story.add_unicode(rich_text.tick(settings.get("checked") == "true"), style)
            case _ if settings.get("display") == "none" or settings.get("is-hidden") == "true":
                self._mixed(element, replace(style, hidden=True))
            case "content-control" | "fieldmark-end" | "fieldmark-separator":
                self._mixed(element, style)
            case "annotation-end" | "number" | "script" | "event-listeners" | "list-item" | "label":
                pass
            case _ if element.tag.startswith(_TEXT):  # a field or a mark, which holds what it shows
                self._mixed(element, style)
            case _:
                story.add_unread("unknown content", style)

    def _change(self, tag: str, change_id: str) -> None:
        """Follow tracked deletions, whose text is usually kept apart, but may be left in place."""
        if change_id not in self._file.deletions:
            return
        self._story.warn(writer.NOT_CURRENT)
        if tag == "change-start":
            self._open_deletions.add(change_id)
        else:
            self._open_deletions.discard(change_id)

    def _drawing(self, element: Any, style: Style) -> None:
        settings = attributes(element)
        tag = name(element)
        if settings.get("display") == "none" or self._open_deletions:
            self._story.warn(writer.NOT_CURRENT)
        elif tag in ("g", "a"):
            for member in element.iterchildren(f"{_DRAWING}*"):
                self._drawing(member, style)
        elif tag == "frame":
            self._frame(element, style)
        elif tag == "control":
            text = self._file.controls.get(settings.get("control", ""), writer.not_read("control"))
            self._story.add_unicode(f" {text} ", style)
        elif _is_word_art(element):
            lines = ("".join(line.itertext()) for line in element.iterfind("{*}p"))
            self._story.add_word_art(" ".join(lines), style)
        else:
            self._text_box(element, element, style)

    def _text_box(self, shape: Any, text: Any, style: Style) -> None:
        blocks = self._inner_story(text)
        backgrounds.apply(blocks, self._file.styles.fill_of("graphic", shape) or UNKNOWN)
        with self._story.floating_at(box_of(attributes(shape))):
            self._story.attach(blocks, style)

    def _frame(self, frame: Any, style: Style) -> None:
        # Only the first child is shown. The others are pictures of it, for simpler programs.
        shown = frame.find("{*}*")
        match "title" if shown is None else name(shown):
            case "text-box":
                self._text_box(frame, shown, style)
            case "image":
                description = frame.findtext("{*}desc") or frame.findtext("{*}title", "")
                in_line = attributes(frame).get("anchor-type") == "as-char"
                self._story.add_picture(description, style, in_line=in_line)
            case "object" | "object-ole":
                self._object(shown, style)
            case "title" | "desc":
                pass
            case _:
                self._story.add_unread("embedded object", style)

    def _object(self, element: Any, style: Style) -> None:
        link = attributes(element).get("href", "").removeprefix("./")
        root = element.find("{*}math")
        data = b""
        if root is None and link not in self._file.objects_read:
            self._file.objects_read.add(link)
            root = self._file.package.embedded(link)
            with suppress(KeyError):
                data = self._file.package.members.read(link)
        if root is not None and name(root) == "math":
            self._story.add_object(equations.from_mathml(root), style)
        elif root is not None and root.find("{*}body/{*}chart") is not None:
            self._story.attach([Written(shapes.object_blocks(root))], style)
        else:
            self._story.add_object(embedded.object_text(data), style)


def _row_elements(parent: Any) -> Iterator[Any]:
    for child in parent.iterchildren("{*}table-row", *_ROW_GROUPS):
        if name(child) == "table-row":
            yield child
        else:
            yield from _row_elements(child)


def _start(element: Any) -> int | None:
    value = attributes(element).get("start-value", "")
    return int(value) if value.isdecimal() else None


def _is_hidden_section(settings: dict[str, str]) -> bool:
    if settings.get("display") == "condition":
        return settings.get("is-hidden") == "true"
    return settings.get("display") == "none"


def _form_state(field: Any) -> str:
    """Return what a check box or drop-down list that came from Word shows."""
    kind = attributes(field).get("type", "")
    pairs = [
        (each.get("name"), each.get("value", ""))
        for each in map(attributes, field.iterfind("{*}param"))
    ]
    if kind.endswith("FORMCHECKBOX"):
        return rich_text.tick(dict(pairs).get("Checkbox_Checked") == "true")
    entries = [value for key, value in pairs if key == "Dropdown_ListEntry"]
    return content.choice(entries, int(dict(pairs).get("Dropdown_Selected", 0)))
