"""Read a message in the Internet's format, as an .eml file or a mailbox holds it."""

import email
import email.errors
import email.header
import email.message
import email.policy
import email.utils
import mimetypes
import re
from contextlib import suppress
from datetime import datetime

import webencodings

from citevault.errors import UnreadableFile
from citevault.sources.formats import transfer_encoding, writer
from citevault.sources.formats.mail import body
from citevault.sources.formats.mail.message import (
    DEEPEST,
    INLINE_PICTURES,
    Message,
    Person,
)
from citevault.sources.formats.types import Attachment, Document

Part = email.message.Message

DAMAGED = "damaged message"
ENCRYPTED = "encrypted or sealed message"
CUT_OFF = "A message is cut off or damaged, so some of it may be missing."
_DAMAGE = (
    email.errors.CloseBoundaryNotFoundDefect,
    email.errors.InvalidBase64LengthDefect,
    email.errors.InvalidBase64CharactersDefect,
)
_SIGNATURES = ("pkcs7-signature", "x-pkcs7-signature", "pgp-signature")
_SEALED = ("encrypted", "pkcs7-mime", "x-pkcs7-mime")
_TRANSFER_ENCODINGS = ("7bit", "8bit", "binary", "base64", "quoted-printable")
_UUENCODINGS = ("x-uuencode", "uuencode", "uue", "x-uue")
_HEADER_CHARS = 100_000
_CONTENT_HEADER_CHARS = 2000


def read(data: bytes, encoding: str | None) -> Message:
    """`encoding` is for text that declares none."""
    try:
        return _Reader(_parse(data), encoding, depth=0).message
    except RecursionError as error:
        raise UnreadableFile("It is damaged: its parts are nested too deeply.") from error


class _ShortHeaders(email.policy.Compat32):
    """The library's time grows with the square of a header's length."""

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        name, value = super().header_source_parse(sourcelines)
        is_about_content = name.lower().startswith("content-")
        return name, value[: _CONTENT_HEADER_CHARS if is_about_content else _HEADER_CHARS]


def _parse(data: bytes) -> Part:
    return email.message_from_bytes(data, policy=_ShortHeaders())


class _Reader:
    def __init__(self, root: Part, encoding: str | None, depth: int) -> None:
        self._encoding = encoding
        self._depth = depth
        # Old programs write headers in the body's character set, and do not say so.
        self._header_charset = next(filter(None, map(_charset, root.walk())), encoding) or "utf-8"
        self.message = Message()
        self.message.subject = self._text(_header(root, "subject"))
        self.message.senders = self._people(root, "from")
        self.message.date = self._date(_header(root, "date"))
        self.message.recipients = {name: self._people(root, name) for name in ("To", "Cc", "Bcc")}
        self.message.is_deleted = _is_deleted(root)
        self._read(root)

    def _read(self, part: Part) -> None:
        kind = part.get_content_type()
        if part.get_content_subtype() in _SIGNATURES:
            return
        if part.get_content_subtype() in _SEALED:
            self._leave_hole(ENCRYPTED)
        elif kind in ("message/rfc822", "message/global"):
            self._attach_message(part)
        elif part.get_content_maintype() == "multipart":
            self._read_multipart(part)
        elif part.is_multipart():  # a report of delivery, which is all fields
            self.message.body += ["", writer.code("\n".join(map(str, _children(part))))]
        elif kind in ("text/plain", "text/html") and not _is_file(part):
            self.message.body += ["", *self._lines(part)]
        elif part.get_content_maintype() == "image" and _is_in_page(part):
            self.message.warnings.append(INLINE_PICTURES)
        else:
            charset = _charset(part)
            encoding = charset if charset and webencodings.lookup(charset) else None
            attachment = Attachment(self._file_name(part), self._content(part), encoding)
            self.message.attachments.append(attachment)

    def _read_multipart(self, part: Part) -> None:
        if not part.is_multipart():
            self._leave_hole(DAMAGED)
        elif any(isinstance(defect, _DAMAGE) for defect in part.defects):
            self.message.warnings.append(CUT_OFF)
        if part.get_content_subtype() != "alternative":
            for child in _children(part):
                self._read(child)
            return
        # The last form is the richest, and the one that a mail program shows.
        has_text = False
        for child in reversed(_children(part)):
            is_text = child.is_multipart() or child.get_content_subtype() in ("plain", "html")
            if child.get_content_subtype() == "calendar" or (is_text and not has_text):
                before = len(self.message.body)
                self._read(child)
                has_text = has_text or any(line.strip() for line in self.message.body[before:])

    def _lines(self, part: Part) -> list[str]:
        data = self._content(part)
        charset = _charset(part)
        is_html = part.get_content_subtype() == "html"
        if is_html and not charset:  # the page may declare it itself
            with suppress(UnreadableFile):
                return body.of_html(Document("body.html", data, self._encoding), self.message)
        text = self.message.decode(data, charset or self._encoding or "utf-8")
        if is_html:
            return body.of_html(Document("body.html", text.encode("utf-8-sig")), self.message)
        if str(part.get_param("format")).lower() == "flowed":
            text = body.unflowed(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
        return body.of_plain_text(text)

    def _content(self, part: Part) -> bytes:
        encoding = transfer_encoding.name_of(part)
        if encoding not in (*_TRANSFER_ENCODINGS, *_UUENCODINGS):
            self._leave_hole("unknown transfer encoding")
            return b""
        data = transfer_encoding.decoded(part)
        if any(
            isinstance(defect, email.errors.InvalidBase64LengthDefect) for defect in part.defects
        ):
            self._leave_hole(DAMAGED)  # the library gave it back undecoded
            return b""
        if any(isinstance(defect, _DAMAGE) for defect in part.defects):
            self.message.warnings.append(CUT_OFF)
        return data

    def _attach_message(self, part: Part) -> None:
        for inner in _children(part):
            if self._depth >= DEEPEST:
                self._leave_hole("message nested too deeply")
                continue
            # The standard forbids this, so the parser has taken the encoded text for a message.
            if transfer_encoding.name_of(part) == "base64" and not inner.keys():
                inner[transfer_encoding.HEADER] = "base64"
                inner = _parse(self._content(inner))
            self.message.attachments.append(_Reader(inner, self._encoding, self._depth + 1).message)

    def _leave_hole(self, what: str) -> None:
        self.message.body += ["", writer.not_read(what)]

    def _file_name(self, part: Part) -> str:
        # A copy with headers in Latin-1, since the library replaces bytes that are not ASCII.
        headers = Part()
        for name in ("content-disposition", "content-type"):
            headers[name] = _header(part, name)
        given = headers.get_param("filename", header="content-disposition")
        given = given or headers.get_param("name") or ""
        if isinstance(given, tuple):
            data = given[2].encode("latin-1", "replace")
            name = self.message.decode(data, given[0] or "utf-8")
        else:
            name = self._text(given)
        name = name.replace("\\", "/").rpartition("/")[2] or "unnamed"
        if "." not in name and not part.get_content_type().endswith(("octet-stream", "/plain")):
            name += mimetypes.guess_extension(part.get_content_type()) or ""
        return name

    def _people(self, part: Part, name: str) -> list[Person]:
        header = _header(part, name)
        people = [
            Person(self._text(name).strip("'\""), self._text(address))
            for name, address in email.utils.getaddresses([header])
        ]
        if people and all("@" in person.address for person in people):
            return people
        return [Person(self._text(header), "")] if header else []

    def _date(self, header: str) -> datetime | str:
        try:
            return email.utils.parsedate_to_datetime(header)
        except (ValueError, OverflowError):
            return self._text(header)

    def _text(self, header: str) -> str:
        """Decode a header, given with a character for each of its bytes."""
        try:
            words = email.header.decode_header(header)
        except email.errors.HeaderParseError:
            words = [(header, None)]
        pieces = []
        for word, charset in words:
            data = word.encode("latin-1", "replace") if isinstance(word, str) else word
            pieces.append(self.message.decode(data, self._charset_of_header(data, charset)))
        return writer.clean("".join(pieces))

    def _charset_of_header(self, data: bytes, declared: str | None) -> str:
        if declared:
            return declared.partition("*")[0]  # a language may follow
        # UTF-8 is what the standard allows here.
        return "utf-8" if data.decode(errors="ignore").encode() == data else self._header_charset


def _header(part: Part, name: str) -> str:
    """Return a header on one line, with a character for each of its bytes."""
    value = next((value for key, value in part.raw_items() if key.lower() == name.lower()), "")
    data = value.encode("ascii", "surrogateescape")
    return b" ".join(data.split()).decode("latin-1")


def _charset(part: Part) -> str | None:
    """ASCII counts as none, since programs declare it by default, whatever the text holds."""
    charset = part.get_content_charset()
    return None if charset in ("us-ascii", "ascii", "unknown-8bit", "") else charset


def _children(part: Part) -> list[Part]:
    payload = part.get_payload() if part.is_multipart() else []
    return [child for child in payload if isinstance(child, Part)]


def _is_deleted(part: Part) -> bool:
    """A mail program only marks what was deleted, until it compacts the mailbox."""
    is_expunged = re.fullmatch(r"[\da-f]{3}[89a-f]", _header(part, "x-mozilla-status"))
    return bool(is_expunged or re.fullmatch("[AFT]*D[AFT]*", _header(part, "x-status")))


def _is_file(part: Part) -> bool:
    return part.get_content_disposition() == "attachment" or bool(part.get_filename())


def _is_in_page(part: Part) -> bool:
    return "content-id" in part and part.get_content_disposition() != "attachment"
