"""Read what was added on top of a page: form fields, comments, typed notes and stamps."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import pypdfium2.raw as pdfium

from citevault.sources.formats import rich_text, writer
from citevault.sources.formats.pdf import boxes, calls
from citevault.sources.formats.pdf.boxes import Box

Kind = Literal["field", "tick", "note", "stamp", "watermark", "comment", "strike", "ink", "other"]
_KINDS: dict[int, Kind] = {
    pdfium.FPDF_ANNOT_FREETEXT: "note",
    pdfium.FPDF_ANNOT_STAMP: "stamp",
    pdfium.FPDF_ANNOT_WATERMARK: "watermark",
    pdfium.FPDF_ANNOT_STRIKEOUT: "strike",
    pdfium.FPDF_ANNOT_INK: "ink",
}
_UNREAD = {
    pdfium.FPDF_ANNOT_UNKNOWN: "annotation",
    pdfium.FPDF_ANNOT_FILEATTACHMENT: "attached file",
    **dict.fromkeys(
        [pdfium.FPDF_ANNOT_SOUND, pdfium.FPDF_ANNOT_MOVIE, pdfium.FPDF_ANNOT_SCREEN], "recording"
    ),
    **dict.fromkeys([pdfium.FPDF_ANNOT_THREED, pdfium.FPDF_ANNOT_RICHMEDIA], "embedded object"),
}
_NO_CONTENT = (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP)
_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_TICKS = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_CHOICES = (pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)


@dataclass(frozen=True)
class Annotation:
    kind: Kind
    box: Box
    text: str
    """As the file states it. What the annotation draws may differ."""
    author: str = ""
    marked: tuple[Box, ...] = ()
    """The stretches of text that it highlights or strikes out."""
    is_formatted: bool = False
    """A field that shows its value in a format, such as 15% for 0.15."""


def read(page: Any) -> list[Annotation]:
    found: list[Annotation] = []
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        handle = pdfium.FPDFPage_GetAnnot(page, index)
        try:
            if pdfium.FPDFAnnot_GetFlags(handle) & _UNSEEN:
                # Merging annotations into the page only heeds this flag.
                pdfium.FPDFAnnot_SetFlags(handle, pdfium.FPDF_ANNOT_FLAG_HIDDEN)
            elif handle and pdfium.FPDFAnnot_GetSubtype(handle) not in _NO_CONTENT:
                found.append(_annotation(handle, page.formenv))
        finally:
            pdfium.FPDFPage_CloseAnnot(handle)
    return found


def _annotation(handle: Any, form: Any) -> Annotation:
    subtype = pdfium.FPDFAnnot_GetSubtype(handle)
    rect = pdfium.FS_RECTF()
    pdfium.FPDFAnnot_GetRect(handle, rect)
    box = boxes.from_pdf(rect.left, rect.bottom, rect.right, rect.top)
    if subtype == pdfium.FPDF_ANNOT_WIDGET:
        return _field(handle, form, box) if form else _field_of_no_form(handle, box)
    text = _string(handle, b"Contents")
    if subtype in _UNREAD:
        return Annotation("other", box, f"{writer.not_read(_UNREAD[subtype])} {text}")
    return Annotation(
        kind=_KINDS.get(subtype, "comment"),
        box=box,
        text=text,
        author=_string(handle, b"T"),
        marked=tuple(_marked(handle)),
    )


def _field(handle: Any, form: Any, box: Box) -> Annotation:
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, handle)
    if kind == -1:
        return _field_of_no_form(handle, box)
    if kind in _TICKS:
        state = _string(handle, b"AS")
        is_ticked = state != "Off" if state else pdfium.FPDFAnnot_IsChecked(form, handle)
        return Annotation("tick", box, rich_text.tick(is_ticked))
    if kind == pdfium.FPDF_FORMFIELD_SIGNATURE:
        text = writer.not_read("signature") if pdfium.FPDFAnnot_HasKey(handle, b"V") else ""
        return Annotation("field", box, text, is_formatted=True)
    value = calls.text(pdfium.FPDFAnnot_GetFormFieldValue, form, handle)
    if kind in _CHOICES:
        chosen = [
            calls.text(pdfium.FPDFAnnot_GetOptionLabel, form, handle, at)
            for at in range(pdfium.FPDFAnnot_GetOptionCount(form, handle))
            if pdfium.FPDFAnnot_IsOptionSelected(form, handle, at)
        ]
        return Annotation("field", box, ", ".join(chosen) or value)
    is_password = (
        pdfium.FPDFAnnot_GetFormFieldFlags(form, handle) & pdfium.FPDF_FORMFLAG_TEXT_PASSWORD
    )
    if kind == pdfium.FPDF_FORMFIELD_PUSHBUTTON or is_password:
        return Annotation("field", box, "")
    script = calls.text(
        pdfium.FPDFAnnot_GetFormAdditionalActionJavaScript,
        form,
        handle,
        pdfium.FPDF_ANNOT_AACTION_FORMAT,
    )
    return Annotation("field", box, value, is_formatted=bool(script))


def _field_of_no_form(handle: Any, box: Box) -> Annotation:
    """Programs that split or merge files often keep the fields and lose the form."""
    if state := _string(handle, b"AS"):
        return Annotation("tick", box, rich_text.tick(state != "Off"))
    flags = ctypes.c_float()
    pdfium.FPDFAnnot_GetNumberValue(handle, b"Ff", flags)
    is_password = int(flags.value) & pdfium.FPDF_FORMFLAG_TEXT_PASSWORD
    return Annotation("field", box, "" if is_password else _string(handle, b"V"), is_formatted=True)


def _marked(handle: Any) -> Iterator[Box]:
    quad = pdfium.FS_QUADPOINTSF()
    for at in range(pdfium.FPDFAnnot_CountAttachmentPoints(handle)):
        if pdfium.FPDFAnnot_GetAttachmentPoints(handle, at, quad):
            yield boxes.around(
                [(quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3), (quad.x4, quad.y4)]
            )


def _string(handle: Any, key: bytes) -> str:
    return writer.clean(calls.text(pdfium.FPDFAnnot_GetStringValue, handle, key))
