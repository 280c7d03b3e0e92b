"""Read a parsed page. Each step rewrites the tree, until it has only the text that is shown."""

from dataclasses import dataclass

from citevault.sources.formats import writer
from citevault.sources.formats.markup import (
    blocks,
    boilerplate,
    collapsed,
    components,
    controls,
    css,
    hidden,
    inline,
    linked,
    numbering,
    objects,
)
from citevault.sources.formats.markup.tree import Element
from citevault.sources.formats.types import ReadLinked


@dataclass(frozen=True)
class Page:
    blocks: list[str]
    anchors: dict[str, int]
    """The index of the block at which each element id stands."""
    warnings: list[str]


def read(root: Element, read_linked: ReadLinked | None) -> Page:
    sheets = linked.sheets_of(root, read_linked)
    styles = css.apply(root, sheets.texts, is_complete=not sheets.missing)
    scripted = objects.warnings_of_scripts(root)
    unstyled = components.assemble(root)
    objects.write_equations(root, styles)
    collapsed.expand(root, styles)
    boilerplate.prune(root)
    controls.write(root, styles)
    warnings = [writer.NOT_CURRENT] if hidden.leave_out(root, styles) else []
    numbering.write(root, styles)
    warnings += objects.write_others(root) + sheets.warnings() + scripted + unstyled
    inline.write(root, styles)
    boilerplate.label_margins(root)
    converted = blocks.convert(root)
    return Page(blocks=converted.blocks, anchors=converted.anchors, warnings=warnings)
