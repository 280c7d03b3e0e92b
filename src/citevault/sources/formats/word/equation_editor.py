"""Read an equation of Microsoft Equation Editor 3 (MTEF 3), by turning it into MathML."""

from typing import Any

from lxml import etree

from citevault.evidence import equations
from citevault.sources.formats import symbols, writer
from citevault.sources.formats.word.doc_file import Cursor

_HEADER_BYTES = 28
_END, _LINE, _CHARACTER, _TEMPLATE, _PILE, _MATRIX, _ACCENT, _RULER, _FONT, _SIZE = range(10)
_IS_EMPTY, _HAS_ACCENTS, _HAS_SPACING, _IS_NUDGED = 1, 2, 4, 8
_ROOT, _FRACTION, _SCRIPTS, _UNDERLINE, _OVERLINE, _LIMIT, _SLASH = 13, 14, 15, 16, 17, 39, 41
_INTEGRAL = 21
_FENCES = {0: "⟨⟩", 1: "()", 2: "{}", 3: "[]", 4: "||", 5: "‖‖", 6: "⌊⌋", 7: "⌈⌉"}
_OPERATORS = {21: "∫", 22: "∬", 23: "∭", 29: "∑", 30: "∑", 31: "∏", 32: "∏", 35: "⋃", 37: "⋂"}
_ACCENTS = {
    2: "\u0307",
    3: "\u0308",
    5: "′",
    6: "″",
    8: "\u0303",
    9: "\u0302",
    11: "\u20d7",
    17: "\u0305",
}
_SPACES = range(0xEB00, 0xEB09)


def text(stream: bytes) -> str:
    """Return the equation on one line, or a marker if any part of it is not understood."""
    cursor = Cursor(stream, _HEADER_BYTES)
    try:
        if cursor.take(5)[0] == 3:
            return equations.from_mathml(_element("math", *_objects(cursor)))
    except (ValueError, LookupError, RecursionError):
        pass
    return writer.not_read("equation")


def _element(tag: str, *children: Any, text: str | None = None) -> Any:
    element = etree.Element(tag)
    element.extend(children)
    element.text = text
    return element


def _objects(cursor: Cursor) -> list[Any]:
    """Read records up to the one that ends their list."""
    found: list[Any] = []
    while cursor.has_more:
        options, kind = divmod(cursor.number(1), 16)
        if kind == _END:
            break
        if kind <= _ACCENT and options & _IS_NUDGED and cursor.take(2) == b"\x80\x80":
            cursor.take(4)
        if kind == _LINE:
            cursor.take(2 if options & _HAS_SPACING else 0)
            found.append(_element("mrow", *([] if options & _IS_EMPTY else _objects(cursor))))
        elif kind == _CHARACTER:
            found.append(_character(cursor, has_accents=bool(options & _HAS_ACCENTS)))
        elif kind == _TEMPLATE:
            selector, variation, _ = cursor.take(3)
            slots = [each for each in _objects(cursor) if each.tag in ("mrow", "mtable")]
            if selector == _SCRIPTS:
                slots.insert(0, found.pop() if found else _element("mrow"))
            found.append(_template(selector, variation, slots))
        elif kind == _PILE:
            cursor.take(2)
            found.append(_element("mtable", *_objects(cursor)))
        elif kind == _MATRIX:
            found.append(_matrix(cursor))
        elif kind == _ACCENT:
            found.append(_element("mo", text=_ACCENTS[cursor.number(1)]))
        else:
            _skip_setting(cursor, kind)
    return found


def _character(cursor: Cursor, *, has_accents: bool) -> Any:
    cursor.take(1)  # its typeface
    code = cursor.number()
    sign = " " if code in _SPACES else symbols.decode(chr(code), "")
    accents = _objects(cursor) if has_accents else []
    return _element("mtext", text=sign + "".join(accent.text or "" for accent in accents))


def _template(selector: int, variation: int, slots: list[Any]) -> Any:
    if selector in _FENCES:
        fenced = _element("mfenced", slots[0])
        fenced.set("open", "" if variation == 2 else _FENCES[selector][0])
        fenced.set("close", "" if variation == 1 else _FENCES[selector][1])
        return fenced
    if selector in _OPERATORS:
        is_contour = selector == _INTEGRAL and variation >= 3
        operator = _element("mo", text="∮" if is_contour else _OPERATORS[selector])
        sign = _element("msubsup", operator, slots[1], slots[2])
        return _element("mrow", sign, _element("mspace"), slots[0])
    if selector == _ROOT:
        return _element("mroot", slots[0], slots[1]) if variation else _element("msqrt", slots[0])
    if selector in (_FRACTION, _SLASH):
        return _element("mfrac", slots[0], slots[1])
    if selector in (_SCRIPTS, _LIMIT):
        return _element("msubsup", slots[0], slots[1], slots[2])
    bar = {_UNDERLINE: "\u0332", _OVERLINE: "\u0305"}[selector]
    return _element("mover", slots[0], _element("mo", text=bar))


def _matrix(cursor: Cursor) -> Any:
    rows, columns = cursor.take(5)[3:]
    cursor.take((rows + 4) // 4 + (columns + 4) // 4)  # two bits for each rule
    cells = _objects(cursor)
    lines = (_element("mtr", *cells[at : at + columns]) for at in range(0, len(cells), columns))
    return _element("mtable", *lines)


def _skip_setting(cursor: Cursor, kind: int) -> None:
    if kind == _RULER:
        cursor.take(3 * cursor.number(1))
    elif kind == _FONT:
        cursor.at = cursor.data.index(0, cursor.at + 2) + 1
    elif kind == _SIZE:
        cursor.take({100: 3, 101: 2}.get(cursor.number(1), 1))
