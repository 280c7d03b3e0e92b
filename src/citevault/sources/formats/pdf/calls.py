"""The PDFium functions that are called for every character or shape, made cheaper to call.

pypdfium2 wraps each handle in a new object, checks each argument's type and releases the
interpreter's lock, which costs several times the call itself. Here a handle is a plain integer.
"""

import ctypes
import struct
from ctypes import c_double, c_int, c_uint, c_ulong, c_void_p
from functools import partial
from typing import Any

import pypdfium2.raw as pdfium


def address(value: Any) -> int:
    return ctypes.cast(value, c_void_p).value or 0


def _bind(function: Any, result: Any, *arguments: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *arguments)(address(function))


def _unchecked(function: Any, result: Any) -> Any:
    """Bind a function whose pointers are given as `pointer` makes them, so none is converted."""
    bound = _bind(function, result)
    bound.argtypes = None
    return bound


pointer = c_void_p.from_param

char_code = _unchecked(pdfium.FPDFText_GetUnicode, c_uint)
char_box = _unchecked(pdfium.FPDFText_GetLooseCharBox, c_int)
char_ink = _unchecked(pdfium.FPDFText_GetCharBox, c_int)
char_is_generated = _unchecked(pdfium.FPDFText_IsGenerated, c_int)
char_object = _unchecked(pdfium.FPDFText_GetTextObject, c_void_p)
char_is_unmapped = _unchecked(pdfium.FPDFText_HasUnicodeMapError, c_int)
char_matrix = _unchecked(pdfium.FPDFText_GetMatrix, c_int)
char_origin = _unchecked(pdfium.FPDFText_GetCharOrigin, c_int)
char_size = _unchecked(pdfium.FPDFText_GetFontSize, c_double)
page_object = _unchecked(pdfium.FPDFPage_GetObject, c_void_p)
bounds = _unchecked(pdfium.FPDFPageObj_GetBounds, c_int)
fill_colour = _unchecked(pdfium.FPDFPageObj_GetFillColor, c_int)
stroke_colour = _unchecked(pdfium.FPDFPageObj_GetStrokeColor, c_int)
draw_mode = _unchecked(pdfium.FPDFPath_GetDrawMode, c_int)

font = _bind(pdfium.FPDFTextObj_GetFont, c_void_p, c_void_p)
render_mode = _bind(pdfium.FPDFTextObj_GetTextRenderMode, c_int, c_void_p)
form_object = _bind(pdfium.FPDFFormObj_GetObject, c_void_p, c_void_p, c_ulong)
object_type = _bind(pdfium.FPDFPageObj_GetType, c_int, c_void_p)
segment_count = _bind(pdfium.FPDFPath_CountSegments, c_int, c_void_p)
mark_count = _bind(pdfium.FPDFPageObj_CountMarks, c_int, c_void_p)
clip = _bind(pdfium.FPDFPageObj_GetClipPath, c_void_p, c_void_p)
clip_count = _bind(pdfium.FPDFClipPath_CountPaths, c_int, c_void_p)


def typed(handle: int) -> Any:
    """Return a page object's handle as the other functions of pypdfium2 take it."""
    return ctypes.cast(handle, pdfium.FPDF_PAGEOBJECT)


def text(function: Any, *arguments: Any) -> str:
    """Call a function that writes UTF-16 into a buffer, and that returns its size in bytes."""
    size = function(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    function(*arguments, ctypes.cast(buffer, pdfium.FPDF_WIDESTRING), size)
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")


class Numbers:
    """Room for the numbers that a function returns through pointers."""

    def __init__(self, kind: Any, count: int) -> None:
        room = (kind * count)()
        self.pointers = [ctypes.byref(room, at * ctypes.sizeof(kind)) for at in range(count)]
        self.values = partial(struct.Struct(kind._type_ * count).unpack, room)

    def read(self, function: Any, handle: int) -> tuple[Any, ...]:
        function(pointer(handle), *self.pointers)
        return self.values()
