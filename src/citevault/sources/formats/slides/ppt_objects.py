"""Read the charts and formulas that a PowerPoint 97 to 2003 file holds as files of their own."""

import zlib
from collections.abc import Mapping

from citevault.errors import TooLarge, UnreadableFile
from citevault.sources import limits
from citevault.sources.formats import archive, ole
from citevault.sources.formats.opendocument import package, shapes
from citevault.sources.formats.sheets import xls
from citevault.sources.formats.slides.ppt_records import Record

_OBJECT_FACTS = (0x0409, 0x0FCC, 0x0FC3)
_OPENDOCUMENT = "package_stream"


def blocks_by_id(document: Record, parts: Mapping[int, Record]) -> dict[int, list[str]]:
    """Return the blocks of each object. One that cannot be read has none."""
    found = {}
    room = limits.UNPACKED_BYTES
    for facts in document.all(*_OBJECT_FACTS):
        part = parts.get(facts.number("I", 16))
        if part is None:
            continue
        is_packed = part.instance == 1
        size = part.number("I") if is_packed else len(part.data)
        room -= size
        if room < 0:
            raise TooLarge(
                f"It unpacks to more than the limit of {limits.UNPACKED_BYTES:,} bytes.",
                "Split it, or save a copy without its embedded objects.",
            )
        try:
            data = (
                zlib.decompressobj().decompress(part.data[4:], size + 1) if is_packed else part.data
            )
            found[facts.number("I", 8)] = _blocks(bytes(data))
        except (zlib.error, UnreadableFile):  # such as a chart of Microsoft Graph
            continue
    return found


def _blocks(data: bytes) -> list[str]:
    if not ole.is_ole(data):
        return []
    with ole.opened(data, "object") as streams:
        if streams.exists(_OPENDOCUMENT):
            with archive.opened(streams.openstream(_OPENDOCUMENT).read(), "object") as members:
                return shapes.object_blocks(archive.xml(members, package.CONTENT))
        # The slide shows the chart of a workbook, and not the sheets of data behind it.
        sheets = xls.read(streams)
        return [
            each for sheet in sheets if not (sheet.cells or sheet.hidden) for each in sheet.drawings
        ]
