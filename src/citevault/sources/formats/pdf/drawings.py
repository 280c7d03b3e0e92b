"""Read what a page draws besides text, and the order in which everything is drawn."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from citevault.sources.formats.pdf import boxes, calls
from citevault.sources.formats.pdf.boxes import Box

Colour = tuple[int, ...]
"""Red, green, blue and opacity, from 0 to 255."""
WHITE = (255, 255, 255, 255)
LAYER = "Layer"
"""The role of what is in a layer, which may be switched off."""
FURNITURE = "Furniture"
"""The role of a header, a footer or a watermark."""

_THICKEST_RULE = 4
_MOST_SEGMENTS = 200
_TALLEST_PATCH = 40


@dataclass(slots=True)
class Shape:
    box: Box
    order: int
    fill: Colour | None = None
    stroke: Colour | None = None
    segments: int = 0


@dataclass
class Drawings:
    page: Box
    paths: list[Shape] = field(default_factory=list)
    rules: list[Shape] = field(default_factory=list)
    """The thin, straight parts of the paths."""
    pictures: list[Shape] = field(default_factory=list)
    shadings: list[Shape] = field(default_factory=list)
    order: dict[int, int] = field(default_factory=dict)
    """By its handle, the place of each text object among everything that is drawn."""
    grouped: dict[int, str] = field(default_factory=dict)
    """The text objects inside groups (form XObjects), each with its group's role."""
    patches: set[int] = field(default_factory=set)
    """Those in a group of about one line, which is what a saved form makes of a field."""
    count: int = 0
    annotations_from: float = float("inf")
    """The order from which the objects are those of annotations."""


def read(page: Any, *, own_objects: int) -> Drawings:
    """Read a page. After its first `own_objects` come the annotations that were merged in."""
    reader = _Reader(Drawings(page=boxes.from_pdf(*page.get_bbox())))
    handle = calls.pointer(calls.address(page.raw))
    for at in range(pdfium.FPDFPage_CountObjects(page)):
        if at == own_objects:
            reader.found.annotations_from = reader.found.count + 1
        reader.add(calls.page_object(handle, at), None)
    return reader.found


def are_alike(one: Colour, other: Colour) -> bool:
    return abs(one[0] - other[0]) + abs(one[1] - other[1]) + abs(one[2] - other[2]) < 60


def role(handle: int) -> str:
    """Return `LAYER` or `FURNITURE` if the object is marked as such, else ""."""
    found = ""
    for at in range(calls.mark_count(handle)):
        mark = pdfium.FPDFPageObj_GetMark(calls.typed(handle), at)
        name = _mark_name(mark)
        # Only these artifacts have a subtype. PDFium cannot tell which it is.
        if name == "Artifact" and pdfium.FPDFPageObjMark_GetParamValueType(mark, b"Subtype"):
            return FURNITURE
        if name == "OC":
            found = LAYER
    return found


def is_clipped_away(handle: int) -> bool:
    """Whether the object lies wholly outside the area to which its drawing is limited."""
    address = calls.clip(handle)
    for path in range(calls.clip_count(address)):
        clip = ctypes.cast(address, pdfium.FPDF_CLIPPATH)
        count = pdfium.FPDFClipPath_CountPathSegments(clip, path)
        if 0 < count <= _MOST_SEGMENTS:
            area = boxes.around(
                _point(pdfium.FPDFClipPath_GetPathSegment(clip, path, at)) for at in range(count)
            )
            own = boxes.from_pdf(*calls.Numbers(ctypes.c_float, 4).read(calls.bounds, handle))
            if not area.overlaps(own):
                return True
    return False


@dataclass(frozen=True)
class _Group:
    matrix: Any
    role: str
    is_patch: bool


class _Reader:
    def __init__(self, found: Drawings) -> None:
        self.found = found
        self._bounds = calls.Numbers(ctypes.c_float, 4)
        self._colour = calls.Numbers(ctypes.c_uint, 4)
        self._mode = calls.Numbers(ctypes.c_int, 2)

    def add(self, handle: int, group: _Group | None) -> None:
        found = self.found
        found.count += 1
        kind = calls.object_type(handle)
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            found.order[handle] = found.count
            if group:
                found.grouped[handle] = group.role
                if group.is_patch:
                    found.patches.add(handle)
            return
        bounds = self._bounds.read(calls.bounds, handle)
        box = boxes.from_pdf(*(group.matrix.on_rect(*bounds) if group else bounds))
        shape = Shape(box=box, order=found.count)
        if kind == pdfium.FPDF_PAGEOBJ_PATH:
            self._add_path(handle, shape, group)
        elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            found.pictures.append(shape)
        elif kind == pdfium.FPDF_PAGEOBJ_SHADING:
            found.shadings.append(shape)
        elif kind == pdfium.FPDF_PAGEOBJ_FORM:
            inner = _Group(
                matrix=_matrix(handle, group),
                role=role(handle) or (group.role if group else ""),
                is_patch=box.height < _TALLEST_PATCH and (group is None or group.is_patch),
            )
            for at in range(pdfium.FPDFFormObj_CountObjects(calls.typed(handle))):
                self.add(calls.form_object(handle, at), inner)

    def _add_path(self, handle: int, shape: Shape, group: _Group | None) -> None:
        is_filled, is_stroked = self._mode.read(calls.draw_mode, handle)
        if is_filled:
            shape.fill = self._colour.read(calls.fill_colour, handle)
        if is_stroked:
            shape.stroke = self._colour.read(calls.stroke_colour, handle)
        shape.segments = calls.segment_count(handle)
        self.found.paths.append(shape)
        is_one_rectangle = shape.segments == 5
        if _is_thin(shape.box) and shape.segments <= 5:
            self.found.rules.append(shape)
        elif not is_one_rectangle and shape.segments <= _MOST_SEGMENTS:
            # One path may hold many lines. The bounds of a thick line also overstate it.
            self.found.rules += [
                Shape(box=box, order=shape.order, fill=shape.fill, stroke=shape.stroke)
                for box in _parts(handle, shape.segments, _matrix(handle, group))
                if _is_thin(box)
            ]


def _is_thin(box: Box) -> bool:
    width, height = box.width, box.height
    return min(width, height) <= min(_THICKEST_RULE, max(width, height) / 2)


def _parts(handle: int, count: int, matrix: Any) -> Iterator[Box]:
    """Yield the box of each part of a path that is drawn without lifting the pen."""
    path = calls.typed(handle)
    points: list[tuple[float, float]] = []
    for at in range(count):
        segment = pdfium.FPDFPath_GetPathSegment(path, at)
        if points and pdfium.FPDFPathSegment_GetType(segment) == pdfium.FPDF_SEGMENT_MOVETO:
            yield boxes.around(points)
            points = []
        points.append(matrix.on_point(*_point(segment)))
    if points:
        yield boxes.around(points)


def _point(segment: Any) -> tuple[float, float]:
    x, y = ctypes.c_float(), ctypes.c_float()
    pdfium.FPDFPathSegment_GetPoint(segment, x, y)
    return x.value, y.value


def _matrix(handle: int, group: _Group | None) -> Any:
    """Return the matrix from an object's coordinates to the page's."""
    raw = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(calls.typed(handle), raw)
    own = pypdfium2.PdfMatrix.from_raw(raw)
    return own.multiply(group.matrix) if group else own


def _mark_name(mark: Any) -> str:
    buffer = (pdfium.FPDF_WCHAR * 16)()
    pdfium.FPDFPageObjMark_GetName(mark, buffer, ctypes.sizeof(buffer), ctypes.c_ulong())
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
