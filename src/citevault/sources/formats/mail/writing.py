"""Write messages as Markdown, each under a heading that has its subject, sender and date."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from citevault.evidence.repeats import QUOTED
from citevault.evidence.sentences import sentence_spans
from citevault.sources.formats import writer
from citevault.sources.formats.enclosed import Sections
from citevault.sources.formats.mail.message import Message
from citevault.sources.formats.mail.replies import Originals, Stretch, stretches
from citevault.sources.formats.nesting import nested
from citevault.sources.formats.types import Document, Extraction

DELETED = "Messages that are marked as deleted were left out."
NOT_REPEATED = "Quoted text whose original is in the same file was not repeated."
# A heading is cut after 200 characters, and the date must not be what goes.
_SUBJECT_CHARS = 90
_SENDER_CHARS = 70
_EXCERPT_CHARS = 150
_ADDRESS = re.compile(r"<(?:mailto:)?\s*([^<>\s]+@[^<>\s]+)\s*>")


def write(
    messages: Iterable[Message], document: Document, *, is_mailbox: bool = False
) -> Extraction:
    mailbox = _Writer(document, Originals())
    subjects = []
    for message in messages:
        if message.is_deleted:
            mailbox.sections.warnings.append(DELETED)
            continue
        mailbox.add(message, _folder(message) if is_mailbox else "")
        subjects.append(message.subject)
    return mailbox.sections.assemble(
        _cut(subjects[0], _SUBJECT_CHARS) if len(subjects) == 1 else None
    )


class _Writer:
    def __init__(self, document: Document, originals: Originals) -> None:
        self.sections = Sections(document)
        self._originals = originals

    def add(self, message: Message, folder: str) -> None:
        locator = _locator(message)
        self.sections.warnings += message.warnings
        self.sections.add(locator, [writer.heading(1, _heading(message)), *_fields(message)])
        attachments = message.attachments
        if set_apart := self.sections.outer._set_apart:
            names = [
                set_apart(replace(each, message=_heading(message), folder=folder))
                for each in attachments
                if not isinstance(each, Message)
            ]
            self.sections.add(locator, [writer.paragraph(f"Attachment: {name}") for name in names])
            attachments = [each for each in attachments if isinstance(each, Message)]
        self._add_body(stretches(message.body), locator)
        for attachment in attachments:
            if isinstance(attachment, Message):
                inner = _Writer(self.sections.outer, self._originals)
                inner.add(attachment, folder)
                name, heading = "attached message", "Attached message"
                file = inner.sections.assemble(None)
            else:
                name, heading = attachment.name, f"Attachment: {attachment.name}"
                file = self.sections.read(name, attachment.data, attachment.encoding)
            self.sections.add_file(name, heading, file, level=2)

    def _add_body(self, body: list[Stretch], locator: str) -> None:
        is_interleaved = sum(not stretch.is_quoted for stretch in body[1:]) > 1
        for at, stretch in enumerate(body):
            if stretch.is_quoted:
                self._add_quotation(stretch, locator)
            elif at:
                heading = _reply_heading(body[at - 1].text, is_interleaved=is_interleaved)
                self.sections.add(locator, [writer.heading(2, heading), nested(stretch.text, 2)])
            else:
                self.sections.add(locator, [nested(stretch.text, 1)])
        self._originals.add("\n".join(each.text for each in body if not each.is_quoted))

    def _add_quotation(self, stretch: Stretch, locator: str) -> None:
        if self._originals.has(stretch.text):
            self.sections.warnings.append(NOT_REPEATED)
            return
        self._originals.add(stretch.text)
        introduction = _ADDRESS.sub(r"(\1)", stretch.introduction)
        heading = f"Quoted: {introduction}" if introduction else "Quoted text"
        blocks = [writer.heading(2, heading), nested(stretch.text, 2)]
        self.sections.add(f"{locator}, {QUOTED}", blocks)


def _reply_heading(quotation: str, *, is_interleaved: bool) -> str:
    """An answer such as "No, on Friday" means nothing without the words that it follows."""
    paragraph = writer.clean(quotation.rpartition("\n\n")[2])
    spans = sentence_spans(paragraph)
    if not spans or not (is_interleaved or paragraph.endswith(("?", "？"))):
        return "Reply"
    return f"In reply to “{_cut(paragraph[spans[-1][0] :], _EXCERPT_CHARS)}”"


def _heading(message: Message) -> str:
    sender = _cut(", ".join(map(str, message.senders)), _SENDER_CHARS)
    date = message.date
    if isinstance(date, datetime):  # the month is spelled out, as people ask for it
        date = f"{date.day} {date:%B %Y, %H:%M %z}".strip()
    origin = ", ".join(filter(None, [sender and f"from {sender}", date]))
    subject = _cut(message.subject, _SUBJECT_CHARS) or "(no subject)"
    return f"{subject} — {origin}" if origin else subject


def _fields(message: Message) -> list[str]:
    """What the heading has no room for."""
    senders = ", ".join(map(str, message.senders))
    fields = {
        "Subject": message.subject if len(message.subject) > _SUBJECT_CHARS else "",
        "From": senders if len(senders) > _SENDER_CHARS else "",
        **{name: ", ".join(map(str, people)) for name, people in message.recipients.items()},
    }
    return [writer.paragraph(f"{name}: {value}") for name, value in fields.items() if value]


def _folder(message: Message) -> str:
    """Unlike a message's number, its time stays the same when others leave the mailbox."""
    return f"{message.date:%Y-%m-%d-%H%M%S}" if isinstance(message.date, datetime) else "undated"


def _locator(message: Message) -> str:
    sender = next((person.name or person.address for person in message.senders), "")
    date = message.date.date().isoformat() if isinstance(message.date, datetime) else message.date
    return _cut(", ".join(filter(None, [sender, date])), _SUBJECT_CHARS) or "message"


def _cut(text: str, chars: int) -> str:
    """Cut between words, since half of a credential would not be recognised and masked."""
    if len(text) <= chars:
        return text
    words, space, _ = text[:chars].rpartition(" ")
    return f"{words if space or text.isascii() else text[:chars]} …"
