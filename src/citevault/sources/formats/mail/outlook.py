"""Read a message that Outlook saved: an OLE container with a stream for each property."""

import struct
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from compressed_rtf import decompress

from citevault.errors import NotADocument
from citevault.sources.formats import ole, word_processor, writer
from citevault.sources.formats.mail import body, mime
from citevault.sources.formats.mail.message import (
    DEEPEST,
    INLINE_PICTURES,
    Message,
    Person,
)
from citevault.sources.formats.types import Attachment, Document
from citevault.sources.formats.word import rtf_syntax

# The ids of properties, from Microsoft's [MS-OXPROPS].
_CLASS, _SUBJECT, _HEADERS = 0x001A, 0x0037, 0x007D
_SENT, _RECEIVED = 0x0039, 0x0E06
_TEXT, _RTF, _HTML = 0x1000, 0x1009, 0x1013
_HTML_CODE_PAGE, _CODE_PAGE = 0x3FDE, 0x3FFD
# A name, an Internet address and an address of any kind. The author outranks a delegate.
_AUTHOR, _SENDER = (0x0042, 0x5D02, 0x0065), (0x0C1A, 0x5D01, 0x0C1F)
_RECIPIENT = (0x3001, 0x39FE, 0x3003)
_RECIPIENT_KIND = 0x0C15
_RECIPIENT_KINDS = {1: "To", 2: "Cc", 3: "Bcc"}
_SHOWN_RECIPIENTS = {"To": 0x0E04, "Cc": 0x0E03, "Bcc": 0x0E02}
_FILE_NAMES, _FILE, _FILE_FLAGS, _IS_HIDDEN = (0x3707, 0x3704, 0x3001), 0x3701, 0x3714, 0x7FFE
_IS_IN_PAGE = 4
_INNER_MESSAGE = "__substg1.0_3701000D/"
_FIXED = "__properties_version1.0"
# The bytes before the fixed-size properties of a message, an attached one, and anything else.
_TOP_HEAD, _INNER_HEAD, _OTHER_HEAD = 32, 24, 8
_CODECS = {
    20127: "utf-8",
    20866: "koi8-r",
    21866: "koi8-u",
    50220: "iso-2022-jp",
    50221: "iso-2022-jp",
    51932: "euc-jp",
    51949: "euc-kr",
    54936: "gb18030",
    65001: "utf-8",
    **{28590 + part: f"iso-8859-{part}" for part in range(1, 16)},
}
_RTF_TABLES = ("fonttbl", "colortbl", "stylesheet", "info")
_RTF_CHARACTERS = {
    **dict.fromkeys(["par", "line", "tab", "nbsp"], " "),
    **dict.fromkeys(["lquote", "rquote"], "'"),
    **dict.fromkeys(["ldblquote", "rdblquote"], '"'),
    "nbhyphen": "-",
    "endash": "–",
    "emdash": "—",
    "bullet": "•",
}

Folder = dict[str, Any]
"""The bytes of each stream, and each inner folder under its name with a slash."""


def read(data: bytes) -> Message:
    with ole.opened(data, "Outlook") as container:
        root: Folder = {}
        for *folders, name in container.listdir():
            folder = root
            for step in folders:
                folder = folder.setdefault(f"{step}/", {})
            folder[name] = container.openstream([*folders, name]).read()
        if not any(name.startswith("__substg1.0_") for name in root):
            raise ValueError("it holds no message")
        return _message(root, depth=0)


class _Properties:
    def __init__(self, folder: Folder, head: int, message: Message, charset: str = "") -> None:
        self.folder = folder
        self._message = message
        table = folder.get(_FIXED, b"")[head:]
        entries = struct.iter_unpack("<2xH4xQ", table[: len(table) // 16 * 16])
        self._fixed: dict[int, int] = dict(entries)
        self.charset = charset or _codec(self.number(_CODE_PAGE) or self.number(_HTML_CODE_PAGE))

    def number(self, property_id: int) -> int:
        return self._fixed.get(property_id, 0) & 0xFFFFFFFF

    def time(self, property_id: int) -> datetime | None:
        ticks = self._fixed.get(property_id)
        if not ticks:
            return None
        return datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=ticks // 10)

    def data(self, property_id: int, kind: str = "0102") -> bytes:
        data: bytes = self.folder.get(f"__substg1.0_{property_id:04X}{kind}", b"")
        return data

    def text(self, property_id: int) -> str:
        if wide := self.data(property_id, "001F"):
            return self._message.decode(wide, "utf-16le")
        return self._message.decode(self.data(property_id, "001E"), self.charset)

    def person(self, ids: tuple[int, int, int]) -> Person:
        name, *addresses = (writer.clean(self.text(each)) for each in ids)
        address = next((address for address in addresses if "@" in address), "")
        return Person(name.removesuffix(f" <{address}>").strip("'"), address)

    def inner(self, prefix: str) -> Iterator["_Properties"]:
        for name in sorted(self.folder):
            if name.startswith(prefix) and name.endswith("/"):
                yield _Properties(self.folder[name], _OTHER_HEAD, self._message, self.charset)


def _codec(code_page: int) -> str:
    return _CODECS.get(code_page, f"cp{code_page or 1252}")


def _message(folder: Folder, depth: int) -> Message:
    message = Message()
    own = _Properties(folder, _INNER_HEAD if depth else _TOP_HEAD, message)
    # The headers of a received message have the sender's time zone.
    received = mime.read(own.text(_HEADERS).strip().encode(), None)
    message.subject = writer.clean(own.text(_SUBJECT))
    senders = [person for person in (own.person(_AUTHOR), own.person(_SENDER)) if any(person)]
    message.senders = senders[:1] or received.senders
    message.date = received.date or own.time(_SENT) or own.time(_RECEIVED) or ""
    for recipient in own.inner("__recip_"):
        kind = _RECIPIENT_KINDS.get(recipient.number(_RECIPIENT_KIND), "To")
        message.recipients.setdefault(kind, []).append(recipient.person(_RECIPIENT))
    for kind, property_id in _SHOWN_RECIPIENTS.items():
        if names := writer.clean(own.text(property_id)):
            message.recipients.setdefault(kind, [Person(names, "")])
    attachments = list(own.inner("__attach_"))
    if own.text(_CLASS).endswith(".MultipartSigned") and attachments:  # all is in its one file
        signed = mime.read(attachments[0].data(_FILE), None)
        return replace(
            message, body=signed.body, attachments=signed.attachments, warnings=signed.warnings
        )
    message.body = _body(own, message)
    for attachment in attachments:
        _attach(attachment, message, depth)
    return message


def _attach(file: _Properties, message: Message, depth: int) -> None:
    inner = file.folder.get(_INNER_MESSAGE)
    name = next(filter(None, map(file.text, _FILE_NAMES)), "unnamed")
    if inner and _FIXED in inner and depth < DEEPEST:
        message.attachments.append(_message(inner, depth + 1))
    elif inner is not None:
        message.body += ["", writer.not_read("embedded object")]
    elif file.number(_FILE_FLAGS) & _IS_IN_PAGE or file.number(_IS_HIDDEN) & 1:
        message.warnings.append(INLINE_PICTURES)
    else:
        message.attachments.append(Attachment(name, file.data(_FILE)))


def _body(own: _Properties, message: Message) -> list[str]:
    """Read the richest form that it has, since plain text shows struck-out words as any others."""
    page = own.text(_HTML)
    if data := own.data(_HTML):
        page = message.decode(data, _codec(own.number(_HTML_CODE_PAGE) or 65001))
    text = own.text(_TEXT)
    if not page and own.data(_RTF):
        rtf = _unpacked(own.data(_RTF))
        root = rtf_syntax.parse(rtf)
        settings = root.words()
        if "fromhtml" in settings:
            page = "".join(_wrapped_html(root, _codec(settings.get("ansicpg", 0)), message))
        elif "fromtext" not in settings or not text:
            return _rich_text(rtf, message) or body.of_plain_text(text)
    lines = body.of_html(Document("body.html", page.encode("utf-8-sig")), message) if page else []
    return lines or body.of_plain_text(text)


def _unpacked(data: bytes) -> bytes:
    try:
        return bytes(decompress(data))
    except Exception as error:  # the library raises nothing more specific
        raise ValueError(str(error)) from error


def _rich_text(rtf: bytes, message: Message) -> list[str]:
    try:
        extraction = word_processor.extract(Document("body.rtf", rtf))
    except NotADocument:
        return []
    message.warnings += [each for each in extraction.warnings if not each.startswith("Not read:")]
    return extraction.text.split("\n")


def _wrapped_html(
    group: rtf_syntax.Group, charset: str, message: Message, *, is_added: bool = False
) -> Iterator[str]:
    """Yield the page that Outlook wrapped in RTF, without what it added for readers of RTF."""
    for item in group.items:
        if isinstance(item, rtf_syntax.Word) and item.name == "htmlrtf":
            is_added = bool(item.value)
        elif isinstance(item, rtf_syntax.Group):
            if item.name == "htmltag":
                yield from _wrapped_html(item, charset, message)
            elif not item.is_optional and item.name not in _RTF_TABLES:
                yield from _wrapped_html(item, charset, message, is_added=is_added)
        elif is_added:
            continue
        elif isinstance(item, rtf_syntax.Word):
            yield _RTF_CHARACTERS.get(item.name, "")
        else:
            yield item if isinstance(item, str) else message.decode(bytes(item), charset)
