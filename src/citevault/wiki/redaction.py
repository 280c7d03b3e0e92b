"""Take credentials and purged sentences out of a page's or a draft's file before it is stored.

The file on disk is never changed here. It may hold a credential that a person typed, or be from
before a purge, as on an older branch.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

import webencodings

from citevault.evidence.escaping import escape
from citevault.evidence.findings import Finding
from citevault.evidence.lines import with_lf
from citevault.evidence.markup import plain
from citevault.evidence.secrets import mask, name_lines
from citevault.evidence.source import SHORT_DIGEST, TOMBSTONE
from citevault.evidence.syntax.markdown import scan
from citevault.sources import exclusions
from citevault.store import Transaction, outbox
from citevault.store.edits import File
from citevault.wiki import disputes
from citevault.wiki.folders import DRAFTS
from citevault.wiki.text import footnotes, from_file, pagefile
from citevault.wiki.text.content import Content, Sentence, marks_of

_Splice = tuple[int, int, str]
"""The start and end of some text, and what replaces it."""


class PurgedVersions:
    """Finds and erases what cites a purged version. It lasts for one transaction."""

    def __init__(self, tx: Transaction) -> None:
        self._tx = tx

    @cached_property
    def digests(self) -> set[str]:
        """The start of each purged version's digest, which is all that a footnote has."""
        purged = exclusions.purged_versions(self._tx)
        return {digest[:SHORT_DIGEST] for digest in purged}

    def erased_from(self, text: str, draft: str | None = None) -> str:
        """Return a file's text with a tombstone for each sentence that cites a purged version.

        The quotes in their footnotes go too, as do the headings and notices that repeat them.
        `draft` is the item's id, if the file is a draft's.
        """
        labels, lines = set(), text.split("\n")
        for at, line in enumerate(lines):
            note = footnotes.read(line)
            if note and note[1].digest in self.digests:
                labels.add(note[0])
                lines[at] = footnotes.line(*note, with_quote=False)
        if not labels:
            return text
        content = from_file.content_of(text, "", draft)
        text = "\n".join(lines)
        sentences = content.sentences_in(text)
        purged = [
            sentence
            for sentence in sentences
            if labels.intersection(sentence.labels) and sentence.claim.text != TOMBSTONE
        ]
        splices = list(headings_over(text, content, sentences, purged))
        for sentence in purged:
            marks = marks_of(tuple(label for label in sentence.labels if label in labels))
            splices.append((sentence.start, sentence.end, TOMBSTONE + marks))
        for start, end, new in sorted(splices, reverse=True):
            text = text[:start] + new + text[end:]
        for notice in pagefile.notices_in(text).values():
            if any(_quotes(notice.line, sentence) for sentence in purged):
                text = text.replace(notice.text, "")
        return text


def redact(
    tx: Transaction, files: Sequence[File], draft: str | None = None
) -> tuple[list[File], list[str]]:
    """Return the files as they may be stored, and warnings of the purged sentences in them.

    A file with a credential is marked to be kept, since the vault will not have all its words.
    """
    purged = PurgedVersions(tx)
    texts, warnings = [], []
    for file in files:
        erased = purged.erased_from(file.text, draft)
        if erased != file.text:
            warnings.append(f"{file.path} has sentences of a purged source, which are left out.")
        masked = mask(erased)
        if masked.found:
            outbox.keep(tx, file.hash)
        texts.append(masked.text)
    if any(map(pagefile.notices_in, texts)) and purged.digests:
        texts = _without_one_sided_notices(tx, files, texts)
    redacted = [
        file if text == file.text else replace(file, text=text, raw=text.encode())
        for file, text in zip(files, texts, strict=True)
    ]
    return redacted, warnings


def without_purged(tx: Transaction, path: str, data: bytes) -> bytes:
    """Return a file's bytes without purged sentences. If it had any, the result is UTF-8."""
    purged = PurgedVersions(tx)
    if not purged.digests:
        return data
    decoded, _ = webencodings.decode(data, "utf-8", "replace")
    text = with_lf(decoded)
    draft = PurePosixPath(path).stem.rpartition(" ")[2] if path.startswith(DRAFTS) else None
    file = File(path=path, raw=data, text=text, hash=outbox.hash_of(data), signature="")
    [erased] = _without_one_sided_notices(tx, [file], [purged.erased_from(text, draft)])
    return data if erased == text else erased.encode()


def credential_findings(text: str, title: str, where: str) -> list[Finding]:
    """Tell a draft's reviewer which lines of an edit were masked. `where` names the edit."""
    lines = mask(text).lines
    if not lines:
        return []
    message = f"A credential was masked in {name_lines(lines)} of {where}."
    return [Finding(code="credential", severity="warning", message=message, page=title)]


def headings_over(
    text: str, content: Content, sentences: Sequence[Sentence], purged: Sequence[Sentence]
) -> Iterator[_Splice]:
    """Erase the generated headings whose cited sentences are all purged: they are its words too."""
    generated = Content("", content.generated, content.generated).headings
    headings = [block for block in scan(text) if block.kind == "heading"]
    for at, heading in enumerate(headings):
        words = re.compile(r"#{2,6} (.*)").match(text, text.rfind("\n", 0, heading.start) + 1)
        if not words or plain(words[1], "markdown") not in generated:
            continue
        later = (other.start for other in headings[at + 1 :] if other.level <= heading.level)
        end = next(later, len(text))
        cited = [s for s in sentences if s.labels and heading.start < s.start < end]
        cited = [sentence for sentence in cited if sentence.claim.text != TOMBSTONE]
        if cited and all(sentence in purged for sentence in cited):
            yield words.start(1), words.end(1), TOMBSTONE


def _without_one_sided_notices(
    tx: Transaction, files: Sequence[File], texts: Sequence[str]
) -> list[str]:
    """Drop the notices of unknown disputes, unless these files still have both sides.

    A notice quotes another page's sentence without its footnote, so that one may be purged.
    """
    sentences = [
        sentence
        for file, text in zip(files, texts, strict=True)
        if pagefile.notices_in(text)
        for sentence in from_file.content_of(text, PurePosixPath(file.path).stem).sentences
    ]
    results = []
    for text in texts:
        for dispute, notice in pagefile.notices_in(text).items():
            sides = {
                sentence.claim.text for sentence in sentences if _quotes(notice.line, sentence)
            }
            if len(sides) < 2 and not disputes.state_of(tx, dispute):
                text = text.replace(notice.text, "")
        results.append(text)
    return results


def _quotes(notice: str, sentence: Sentence) -> bool:
    return f"“{escape(sentence.claim.text)}”" in notice
