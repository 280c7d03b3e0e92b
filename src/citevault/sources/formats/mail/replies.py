"""Tell a sender's own words from those that a reply or a forward repeats."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import accumulate, groupby

from citevault.evidence.repeats import bare_letters
from citevault.sources.formats.mail.body import unquoted

# Outlook marks an earlier message only by its fields, which it names in the user's language.
_FROM = "From|Von|De|Da|Van|Från|Fra|Od|От|Від|Από|Lähettäjä|Feladó|Kimden|מאת|من"
_FROM += "|发件人|寄件者|差出人|보낸 사람"
_SUBJECT = "Subject|Betreff|Objet|Asunto|Assunto|Oggetto|Onderwerp|Ämne|Emne|Temat|Předmět|Тема"
_SUBJECT += "|Θέμα|Aihe|Tárgy|Konu|נושא|الموضوع|主题|主旨|件名|제목"
_FIELD = re.compile(r"[\s*]*([^\W\d_][\w -]{0,20}?)[\s*]*[:：][\s*]*(.*)")
_FIELD_LINES = 24
_DIVIDER = re.compile(r"\s*-{3,}(?:[^-]{1,40}-{3,})?\s*")
_DATE_OR_ADDRESS = re.compile(r"\d:\d\d|(?<!\d)(?:19|20)\d\d(?!\d)|\w@\w")
_INTRODUCTION_CHARS = 200
_INTRODUCTION_WORDS = 4


@dataclass
class Stretch:
    """Lines that one person wrote."""

    is_quoted: bool
    introduction: str = ""
    """Such as "On 4 April, Ann wrote"."""
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return re.sub(r"\n{3,}", "\n\n", "\n".join(self.lines)).strip("\n")


def stretches(body: list[str]) -> list[Stretch]:
    found: list[Stretch] = []
    introductions: dict[int, str] = {}  # by depth of quoting
    last_depth = 0
    for depth, run in groupby(map(unquoted, body), key=lambda line: line[0]):
        lines = [words for _, words in run]
        if not any(line.strip() for line in lines):
            continue
        if found and depth > last_depth and (introduction := _cut_introduction(found[-1].lines)):
            introductions[depth] = introduction
        if depth and (introduction := _cut_opening(lines)):
            introductions[depth] = introduction
        found.append(Stretch(depth > 0 or depth in introductions, introductions.get(depth, "")))
        at = 0
        while at < len(lines):
            introduction, length = _fields_at(lines, at)
            if introduction:
                _cut_divider(found[-1].lines)
                found.append(Stretch(is_quoted=True, introduction=introduction))
                introductions[depth] = introduction
            else:
                found[-1].lines.append(lines[at])
            at += length
        last_depth = depth
    return [stretch for stretch in found if stretch.text.strip()]


def _cut_introduction(lines: list[str]) -> str:
    """Take the line that announces a quotation off the end of what comes before it."""
    while lines and not lines[-1].strip():
        lines.pop()
    if not lines or not lines[-1].rstrip().endswith((":", "：")):
        return ""
    last = lines[-1]
    # A long one is wrapped, often just before its last word.
    is_wrapped = (
        len(lines) > 1 and re.search(r"\d:\d\d", lines[-2]) and not re.search(r"\d:\d", last)
    )
    count = 2 if is_wrapped and not lines[-2].rstrip().endswith((".", "!", "?")) else 1
    text = " ".join(lines[-count:])
    is_short = len(text.split()) <= _INTRODUCTION_WORDS
    if len(text) > _INTRODUCTION_CHARS or not (is_short or _DATE_OR_ADDRESS.search(text)):
        return ""
    del lines[-count:]
    return text.strip(" :：")


def _cut_opening(lines: list[str]) -> str:
    """Apple's programs put that line inside the quotation."""
    first = next(at for at, line in enumerate(lines) if line.strip())
    line = lines[first].strip()
    if len(line) > _INTRODUCTION_CHARS or not re.search(r"\d:\d\d.*\w@\w.*[:：]$", line):
        return ""
    del lines[: first + 1]
    return line.strip(" :：")


def _cut_divider(lines: list[str]) -> None:
    while lines and (not lines[-1].strip() or _DIVIDER.fullmatch(lines[-1])):
        lines.pop()


def _fields_at(lines: list[str], start: int) -> tuple[str, int]:
    """Read the fields of an earlier message. Returns them on one line, and the lines they took."""
    first = _FIELD.fullmatch(lines[start])
    if not first or not re.fullmatch(_FROM, first[1], re.IGNORECASE):
        return "", 1
    fields: list[str] = []
    end = start
    has_subject = False
    for at, line in enumerate(lines[start : start + _FIELD_LINES], start):
        found = _FIELD.fullmatch(line)
        # After the subject, only a date or an address tells a field from "Note: bring a hat".
        is_apart = has_subject and at > end
        if found and not (is_apart and not _is_header_value(found[2])):
            fields.append(f"{found[1]}: {found[2]}")
            has_subject = has_subject or bool(re.fullmatch(_SUBJECT, found[1], re.IGNORECASE))
        elif not line.strip():
            continue
        elif at == end and not has_subject:  # a wrapped list of recipients
            fields[-1] += f" {line.strip()}"
        else:
            break
        end = at + 1
    if not has_subject or not _DATE_OR_ADDRESS.search(" ".join(fields)):
        return "", 1
    return ", ".join(fields), end - start


def _is_header_value(value: str) -> bool:
    return bool(_DATE_OR_ADDRESS.search(value)) and not value.rstrip().endswith((".", "!", "?"))


class Originals:
    """The texts of a mailbox, among which a quotation's original is looked up."""

    _KEY_LETTERS = 30
    # Many messages share a line, such as a signature's. A reply follows its original closely.
    _MOST_TRIED = 20

    def __init__(self) -> None:
        self._by_start_of_line: dict[str, list[str]] = defaultdict(list)

    def add(self, text: str) -> None:
        lines = list(filter(None, map(bare_letters, text.split("\n"))))
        letters = "".join(lines)
        for start in accumulate(map(len, lines[:-1]), initial=0):
            self._by_start_of_line[letters[start : start + self._KEY_LETTERS]].append(letters)

    def has(self, quotation: str) -> bool:
        paragraphs = list(map(bare_letters, quotation.split("\n\n")))
        longest = paragraphs.index(max(paragraphs, key=len))
        key = "".join(paragraphs[longest:])[: self._KEY_LETTERS]
        texts = self._by_start_of_line.get(key, [])[-self._MOST_TRIED :]
        return any(all(paragraph in text for paragraph in paragraphs) for text in texts)
