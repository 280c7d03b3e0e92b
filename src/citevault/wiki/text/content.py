"""What a page says: Markdown with footnote marks, the citations behind them, and verdicts.

A verdict belongs to a sentence's exact words and marks. Whoever changes either leaves it unchecked.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from textwrap import dedent
from typing import Any, NamedTuple

from citevault.evidence.markup import plain
from citevault.evidence.sentences import sentence_spans
from citevault.evidence.source import (
    BY_HAND,
    Citation,
    Claim,
    ClaimKind,
    JudgedBy,
    Support,
    digest_of,
)
from citevault.evidence.syntax.markdown import CODE_SPAN, scan
from citevault.wiki.text.remarks import REMARK

EMPTY_BOX = "[ ] "
FENCE = "```"
LABEL = re.compile(r"\[\^([^\[\]\s]+)\]")
DEFINITION = re.compile(rf"^{LABEL.pattern}:", re.MULTILINE)
MARKS = re.compile(rf"\\.|{CODE_SPAN}|(?P<marks>(?:{LABEL.pattern})+)")
_MARKS_BELOW = re.compile(rf"\s*(?P<marks>(?:{LABEL.pattern})+)[ \t]*$", re.MULTILINE)
_HEADING = re.compile(r"^(#{1,6} )(.*)$", re.MULTILINE)
_WORDS = re.compile(r"(?!\^[\w-]+$)\W*\w")  # and not just the id of a block
# How many sentences one claim may have. A saved answer's list is one claim.
_LONGEST_CLAIM = 40


class Verdict(NamedTuple):
    support: Support
    kind: ClaimKind = "observation"
    reason: str | None = None
    judged_by: JudgedBy | None = None
    calculation: str | None = None

    @classmethod
    def of(cls, claim: Claim) -> "Verdict":
        return cls(
            support=claim.support,
            kind=claim.kind,
            reason=claim.reason,
            judged_by=claim.judged_by,
            calculation=claim.calculation,
        )


PURGED = Verdict("unchecked", reason="Its source was purged.")
"""The verdict on a tombstone."""


@dataclass(frozen=True)
class Sentence:
    """A claim, with its position in a text and the labels of its footnote marks."""

    start: int
    end: int
    """After its marks."""
    labels: tuple[str, ...]
    claim: Claim

    @property
    def key(self) -> str:
        return key_of(self.claim.text, self.labels)


@dataclass(frozen=True)
class Content:
    """What one revision or draft of a page says."""

    title: str
    body: str
    generated: str
    """The body as it was before any person edited it, which is what a merge starts from."""
    notes: dict[str, Citation] = field(default_factory=dict)
    """The footnotes, by their labels."""
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    """By the keys of their sentences."""
    aliases: list[str] = field(default_factory=list)
    mentions: list[str] = field(default_factory=list)
    """Names in the body that become links once a page has them."""
    related: list[str] = field(default_factory=list)
    own_keys: str = ""
    """A person's front matter, as they wrote it."""
    checksums: list[str] = field(default_factory=list)
    """Those of the file that its footnotes were read from, if they were."""

    @property
    def hash(self) -> str:
        return digest_of("\0".join([self.title, self.body, self.own_keys, *self.aliases]))

    @cached_property
    def sentences(self) -> list[Sentence]:
        return self.sentences_in(self.body)

    @property
    def claims(self) -> list[Claim]:
        return [sentence.claim for sentence in self.sentences]

    @property
    def cited(self) -> dict[str, Citation]:
        """The footnotes that the body uses, by their labels."""
        used = (label for sentence in self.sentences for label in sentence.labels)
        return {label: self._intact_notes[label] for label in used if label in self._intact_notes}

    @cached_property
    def headings(self) -> list[str]:
        spans = [(b.start, b.end) for b in scan(self.body) if b.kind == "heading"]
        return [plain(self.body[start:end], "markdown") for start, end in spans]

    @cached_property
    def own_labels(self) -> set[str]:
        """The labels of the footnotes that a person added or rewrote."""
        return {*LABEL.findall(self.body)} - self._intact_notes.keys()

    def by_hand(self, sentence: Sentence) -> bool:
        """Whether a person wrote or changed this sentence."""
        return self.body != self.generated and sentence.key not in self._generated_keys

    def sentences_in(self, text: str) -> list[Sentence]:
        """Split any form of this content, such as its file, into sentences."""
        found: list[Sentence] = []
        for run in _runs(text):
            spans = run.spans(text)
            if not spans:
                continue
            claim_at = self._start_of_claim(text, run, spans)
            found += [
                self._sentence(text[start:end], start, end, ()) for start, end in spans[:claim_at]
            ]
            start = spans[claim_at][0]
            found.append(self._sentence(text[start : run.end], start, run.marks_end, run.labels))
        return [sentence for sentence in found if _WORDS.match(sentence.claim.text)]

    def possible_claims(self) -> Iterator[list[Sentence]]:
        """Yield, for each group of marks, the claims that it may close, the longest first.

        A claim may have several sentences, as a table's row does. Only its verdict says how many.
        """
        for run in _runs(self.body):
            if not run.labels:
                continue
            starts = [start for start, _ in run.spans(self.body)[-_LONGEST_CLAIM:]]
            if starts:
                yield [
                    self._sentence(self.body[start : run.end], start, run.marks_end, run.labels)
                    for start in starts
                ]

    def with_sentences(self, changes: Mapping[str, str]) -> "Content":
        """Return it with other text in place of the sentences that have these keys."""

        def changed(text: str) -> str:
            for sentence in reversed(self.sentences_in(text)):
                if sentence.key in changes:
                    text = _spliced(text, sentence.start, sentence.end, changes[sentence.key])
            return text

        return replace(self, body=changed(self.body), generated=changed(self.generated))

    def with_headings(self, changes: Mapping[str, str]) -> "Content":
        """Return it with other text in place of the headings that have these words."""

        def changed(heading: re.Match[str]) -> str:
            new = changes.get(plain(heading[2], "markdown"))
            return heading[0] if new is None else heading[1] + new

        body, generated = (_HEADING.sub(changed, text) for text in (self.body, self.generated))
        return replace(self, body=body, generated=generated)

    def trimmed(self) -> "Content":
        """Return it without the notes and verdicts that nothing in it uses any more."""
        used = [*self.sentences, *self.sentences_in(self.generated)]
        labels = [label for sentence in used for label in sentence.labels]
        return replace(
            self,
            notes={label: self.notes[label] for label in labels if label in self.notes},
            verdicts={s.key: self.verdicts[s.key] for s in used if s.key in self.verdicts},
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Content":
        notes = {label: Citation(**cited) for label, cited in data["notes"].items()}
        verdicts = {key: Verdict(*verdict) for key, verdict in data["verdicts"].items()}
        return replace(cls(**data), notes=notes, verdicts=verdicts)

    @cached_property
    def _generated_keys(self) -> set[str]:
        return {sentence.key for sentence in self.sentences_in(self.generated)}

    @cached_property
    def _intact_notes(self) -> dict[str, Citation]:
        """The notes without those that a person rewrote, which no longer show our citation."""
        rewritten = set(DEFINITION.findall(self.body))
        return {label: cited for label, cited in self.notes.items() if label not in rewritten}

    def _start_of_claim(self, text: str, run: "_Run", spans: list[tuple[int, int]]) -> int:
        """Find which of a run's sentences begins its claim: the last, unless a verdict says so."""
        if run.labels:
            for at in range(max(len(spans) - _LONGEST_CLAIM, 0), len(spans)):
                claim = plain(text[spans[at][0] : run.end], "markdown")
                if key_of(claim, run.labels) in self.verdicts:
                    return at
        return len(spans) - 1

    def _sentence(self, raw: str, start: int, end: int, labels: tuple[str, ...]) -> Sentence:
        text = words_of(raw)
        citations = [self._intact_notes[label] for label in labels if label in self._intact_notes]
        verdict = Verdict("unchecked", reason=BY_HAND)
        if len(citations) == len(labels):
            verdict = self.verdicts.get(key_of(text, labels), verdict)
        claim = Claim(
            text=text,
            citations=citations,
            support=verdict.support,
            kind=verdict.kind,
            reason=verdict.reason,
            judged_by=verdict.judged_by,
            calculation=verdict.calculation,
        )
        return Sentence(start=start, end=end, labels=labels, claim=claim)


def words_of(markdown: str) -> str:
    """Return a claim's text as a reader sees it. Code keeps its lines."""
    if markdown.startswith(FENCE) and markdown.count("\n") > 1:
        return dedent("\n".join(markdown.split("\n")[1:-1]))
    return plain(markdown, "markdown")


def key_of(text: str, labels: tuple[str, ...]) -> str:
    """Return what a sentence is known by: its words and its marks."""
    return text + marks_of(labels)


def marks_of(labels: tuple[str, ...]) -> str:
    return "".join(f"[^{label}]" for label in labels)


class _Run(NamedTuple):
    """A stretch of prose, and the footnote marks that close it, if any do."""

    start: int
    end: int
    marks_end: int
    labels: tuple[str, ...]
    is_code: bool = False

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where its sentences are in the text. Code is one."""
        if self.is_code:
            return [(self.start, self.end)]
        within = sentence_spans(text[self.start : self.end])
        return [(self.start + start, self.start + end) for start, end in within]


def _runs(text: str) -> Iterator[_Run]:
    for kind, start, end, *_ in scan(text):
        # Code is a claim only if marks follow it.
        if kind == "code" and (below := _MARKS_BELOW.match(text, end)):
            yield _Run(
                start=start,
                end=end,
                marks_end=below.end("marks"),
                labels=tuple(LABEL.findall(below[0])),
                is_code=True,
            )
        if kind not in ("paragraph", "item", "row") or DEFINITION.match(text, start):
            continue
        # Without its empty box, a task's words would say that it was done.
        if kind == "item" and text.endswith(EMPTY_BOX, 0, start):
            start -= len(EMPTY_BOX)
        for match in MARKS.finditer(text, start, end):
            if match["marks"]:
                yield _Run(
                    start=start,
                    end=match.start(),
                    marks_end=match.end(),
                    labels=tuple(LABEL.findall(match[0])),
                )
                start = match.end()
        if remark := REMARK.match(text, start, end):
            start = remark.end()
        yield _Run(start=start, end=end, marks_end=end, labels=())


def _spliced(text: str, start: int, end: int, new: str) -> str:
    """Replace part of a text. A deletion takes its spaces along, and its line if that is empty."""
    if new:
        return text[:start] + new + text[end:]
    before, after = text[:start], text[end:].lstrip(" ")
    line_start = before.rfind("\n") + 1
    if after[:1] not in ("", "\n"):
        return before + after
    if re.search(r"[^\W\d]", before[line_start:]):
        return before.rstrip(" ") + after
    before = before[:line_start]  # nothing is left of the line but its bullet
    return before + (after.lstrip("\n") if before.endswith("\n\n") else after[1:])
