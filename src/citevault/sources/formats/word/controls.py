"""Read what an ActiveX check box, option or text field shows, as [MS-OFORMS] stores it."""

from citevault.sources.formats import rich_text, writer
from citevault.sources.formats.word.doc_file import Cursor

# The text field, list, drop-down list, check box, option button and toggle button.
_CLASSES = {f"8BD21D{kind}0-EC42-11CE-9E0D-00AA006002F3": kind for kind in range(1, 7)}
_FIRST_WITH_TICK = 4
# The bytes of each setting that may be present, by its bit. One with 0 is stored further on.
_SIZES = [int(size) for size in "444411110242222211101144444222004"]
_EXTENT, _PASSWORD, _VALUE, _CAPTION = 8, 9, 22, 23
_ONE_BYTE_TEXT = 1 << 31


def is_control(class_id: str) -> bool:
    return class_id.upper() in _CLASSES


def text(class_id: str, data: bytes) -> str:
    cursor = Cursor(data, 4)
    settings = {}
    try:
        present = cursor.number(8)
        for bit, size in enumerate(_SIZES):
            if size and present >> bit & 1:
                cursor.at += -cursor.at % size
                settings[bit] = cursor.number(size)
        cursor.at += -cursor.at % 4 + 8 * (present >> _EXTENT & 1)
        value = _string(cursor, settings.get(_VALUE, 0))
        caption = _string(cursor, settings.get(_CAPTION, 0))
    except ValueError:
        return writer.not_read("control")
    if _CLASSES[class_id.upper()] >= _FIRST_WITH_TICK:
        return f" {rich_text.tick(value == '1', caption)} "
    return "***" if settings.get(_PASSWORD) else value


def _string(cursor: Cursor, size_and_flag: int) -> str:
    data = cursor.take(size_and_flag % _ONE_BYTE_TEXT)
    cursor.at += -cursor.at % 4
    return data.decode("latin-1" if size_and_flag & _ONE_BYTE_TEXT else "utf-16-le", "replace")
