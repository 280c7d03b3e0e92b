"""Small files in the binary formats of Office 97 to 2003, built in memory."""

import struct

_SECTOR = 512
_END, _FREE, _TABLE = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD


def compound_file(streams):
    """An OLE container of up to 60 kB. Streams are padded, since small ones are kept otherwise."""
    table = [_TABLE]
    body = b""
    entries = [_entry("Root Entry", kind=5, child=1)]
    for name, data, following in _flattened(streams, first=1):
        if isinstance(data, dict):
            entries.append(_entry(name, kind=1, child=len(entries) + 1, right=following))
            continue
        data = _padded(data.ljust(4096, b"\0"))
        entries.append(_entry(name, kind=2, right=following, start=len(table), size=len(data)))
        table += [*range(len(table) + 1, len(table) + len(data) // _SECTOR), _END]
        body += data
    directory = _padded(b"".join(entries))
    directory_start = len(table)
    table += [*range(len(table) + 1, len(table) + len(directory) // _SECTOR), _END]
    header = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(16)
    header += struct.pack("<5H6x", 0x3E, 3, 0xFFFE, 9, 6)
    header += struct.pack("<10I", 0, 1, directory_start, 0, 4096, _END, 0, _END, 0, 0)
    sectors = struct.pack(f"<{len(table)}I", *table)
    return header.ljust(_SECTOR, b"\xff") + sectors.ljust(_SECTOR, b"\xff") + body + directory


def _flattened(streams, first):
    """Each stream and folder (a dict), with the number of the next entry in its own folder."""
    found = []
    for count, (name, data) in enumerate(streams.items(), start=1):
        own = first + len(found)
        inner = _flattened(data, own + 1) if isinstance(data, dict) else []
        found += [(name, data, own + len(inner) + 1 if count < len(streams) else _FREE), *inner]
    return found


def _padded(data):
    return data + bytes(-len(data) % _SECTOR)


def _entry(name, *, kind, child=_FREE, right=_FREE, start=_END, size=0):
    encoded = f"{name}\0".encode("utf-16-le")
    return struct.pack(
        "<64sHBB3I36xIQ", encoded, len(encoded), kind, 1, _FREE, right, child, start, size
    )


def xls_record(kind, layout="", *values, tail=b""):
    data = struct.pack(f"<{layout}", *values) + tail
    return struct.pack("<HH", kind, len(data)) + data


def xls_text(text, length="H"):
    return struct.pack(f"<{length}B", len(text), 1) + text.encode("utf-16-le")


PLAIN, STRUCK, THOUSANDS, MONTH = range(4)
"""The styles that a cell of `xls` can have."""


def xls_cell(row, column, value, style=PLAIN):
    if isinstance(value, str):
        return xls_record(0x204, "3H", row, column, style, tail=xls_text(value))
    return xls_record(0x203, "3Hd", row, column, style, value)


def xls_part(kind, records):
    return xls_record(0x809, "4H8x", 0x600, kind, 0, 1997) + b"".join(records) + xls_record(0xA)


def xls(sheets, *, hidden=(), records=()):
    """The records of each sheet, by its name. `records` are added to the workbook's own."""
    shared = [xls_record(0x42, "H", 1200)]
    for flags in (0, 8):
        shared.append(xls_record(0x31, "5H4x", 200, flags, 8, 400, 0, tail=xls_text("Arial", "B")))
    shared.append(xls_record(0x41E, "H", 164, tail=xls_text("#,##0,")))
    for font, number_format in ((0, 0), (1, 0), (0, 164), (0, 17)):
        shared.append(xls_record(0xE0, "3H14x", font, number_format, 0xFFF5))
    parts = [xls_part(0x10, sheet) for sheet in sheets.values()]

    def start(offset):
        entries = []
        for name, part in zip(sheets, parts, strict=True):
            entries.append(
                xls_record(0x85, "IBB", offset, name in hidden, 0, tail=xls_text(name, "B"))
            )
            offset += len(part)
        return xls_part(5, [*shared, *entries, *records])

    return compound_file({"Workbook": start(len(start(0))) + b"".join(parts)})


def ppt_record(kind, *contents, instance=0):
    data = b"".join(contents)
    return struct.pack("<HHI", instance << 4, kind, len(data)) + data


def ppt_shape(text, *, kind=4, top=0):
    """`kind` is 0 for a title, 2 for notes and 4 for other text."""
    header = ppt_record(0xF9F, struct.pack("<I", kind))
    return ppt_record(
        0xF004,
        ppt_record(0xF010, struct.pack("<4h", top, 0, 100, top + 10)),
        ppt_record(0xF00D, header, ppt_record(0xFA0, text.encode("utf-16-le"))),
    )


def ppt_slide(shapes, *, hidden=False):
    group = ppt_record(0xF003, ppt_record(0xF004), *shapes)
    return ppt_record(
        0x3EE,
        ppt_record(0x3EF, bytes(24)),
        ppt_record(0x3F9, struct.pack("<10xH4x", 4 * hidden)),
        ppt_record(0x40C, ppt_record(0xF002, group)),
    )


def ppt(slides, *, leftover=b"", objects=(), encrypted=False):
    """`leftover` is in the file without being part of its last save. Objects count from 1."""
    keys = range(2, len(slides) + 2)
    entries = [ppt_record(0x3F3, struct.pack("<I8xI4x", key, 256 + key)) for key in keys]
    links = [
        ppt_record(0xFCC, ppt_record(0xFC3, struct.pack("<8xI4xI4x", number, keys[-1] + number)))
        for number in range(1, len(objects) + 1)
    ]
    document = ppt_record(0x3E8, ppt_record(0x409, *links), ppt_record(0xFF0, *entries))
    stream = leftover
    offsets = []
    for part in (document, *slides, *(ppt_record(0x1011, each) for each in objects)):
        offsets.append(len(stream))
        stream += part
    directory_start = len(stream)
    stream += ppt_record(
        0x1772, struct.pack(f"<{len(offsets) + 1}I", len(offsets) << 20 | 1, *offsets)
    )
    user = struct.pack("<12xII", 0xF3D1C4DF if encrypted else 0xE391C05F, len(stream))
    stream += ppt_record(0xFF5, struct.pack("<12xII8x", directory_start, 1))
    return compound_file({"Current User": user, "PowerPoint Document": stream})
