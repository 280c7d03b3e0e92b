"""Build a page's content from headings and claims."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from textwrap import indent

from citevault.evidence.escaping import escape
from citevault.evidence.source import Citation, Claim, with_calculation
from citevault.evidence.syntax.markdown import scan
from citevault.wiki.text.content import (
    EMPTY_BOX,
    FENCE,
    LABEL,
    MARKS,
    Content,
    Verdict,
    key_of,
    marks_of,
    words_of,
)
from citevault.wiki.text.web_links import WebLink, escaped_with_links

ESCAPED_BOX = escape(EMPTY_BOX) + " "


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Block:
    """A paragraph, or an item of a list."""

    claims: Sequence[Claim]
    bullet: str = ""
    """With its indent. A paragraph has none, or only an indent if it stands in a list."""
    remark: str = ""
    """What follows the claims, on how much is left out. See `remarks`."""
    links: Mapping[int, Sequence[WebLink]] = field(default_factory=dict)
    """By the positions of their claims."""


@dataclass(frozen=True)
class Code:
    """A claim whose text is code, which keeps its lines."""

    claim: Claim
    indent: int = 0


Piece = Heading | Block | Code
Outline = Sequence[Piece]


class Notes:
    """Gives out footnote labels. The same words keep theirs, so that a redraft's diff is small."""

    def __init__(self, earlier: Mapping[str, Citation], theirs: Collection[str] = ()) -> None:
        """`theirs` are the labels of a person's own footnotes, which are never given out."""
        self.notes = dict(earlier)
        self.verdicts: dict[str, Verdict] = {}
        self._given: dict[Citation, str] = {}
        self._free: dict[tuple[str, str], list[str]] = defaultdict(list)
        for label, cited in earlier.items():  # a source may say the same words in several places
            if label not in theirs:
                self._free[cited.source, cited.quote].append(label)
        later = map(str, count(max(map(int, earlier), default=0) + 1))
        self._unused = (label for label in later if label not in theirs)

    def label(self, citation: Citation) -> str:
        if citation not in self._given:
            free = self._free[citation.source, citation.quote]
            label = free.pop(0) if free else next(self._unused)
            self._given[citation] = label
            self.notes[label] = citation
        return self._given[citation]

    def adopt(self, content: Content, clashing: Collection[str] = ()) -> Content:
        """Relabel content that was labelled apart from these notes, so that it fits them.

        A person's own footnotes keep their labels, except the `clashing` ones.
        """
        cited = {n: c for n, c in content.notes.items() if n not in content.own_labels}
        new = {label: self.label(citation) for label, citation in cited.items()}
        new |= {label: next(self._unused) for label in sorted(clashing)}

        def relabelled(text: str) -> str:
            def marks(match: re.Match[str]) -> str:
                labels = LABEL.findall(match["marks"] or "")
                return marks_of(tuple(new.get(label, label) for label in labels)) or match[0]

            return MARKS.sub(marks, text)

        verdicts = {}
        for sentence in [*content.sentences, *content.sentences_in(content.generated)]:
            verdict = content.verdicts.get(sentence.key)
            if verdict and all(label in new for label in sentence.labels):
                labels = tuple(new[label] for label in sentence.labels)
                verdicts[key_of(sentence.claim.text, labels)] = verdict
        return replace(
            content,
            body=relabelled(content.body),
            generated=relabelled(content.generated),
            notes={new[label]: citation for label, citation in cited.items()},
            verdicts=verdicts,
        )

    def sentence(self, claim: Claim, links: Sequence[WebLink] = ()) -> str:
        """Write a claim as Markdown with its marks, and record its verdict."""
        labelled = claim.kind != "observation" and not claim.text.startswith(claim.kind.title())
        words = with_calculation(claim)
        if labelled:
            text = escape(f"{claim.kind.title()}: {words}")
        else:
            text = escaped_with_links(words, links)
        return text + self._marks(text, claim)

    def code(self, claim: Claim) -> str:
        """Write a claim as fenced code, with its marks on the next line.

        The fence names no language, since an editor runs the code of some.
        """
        text = f"{FENCE}\n{claim.text}\n{FENCE}"
        return f"{text}\n{self._marks(text, claim)}"

    def _marks(self, text: str, claim: Claim) -> str:
        labels = tuple(dict.fromkeys(map(self.label, claim.citations)))
        self.verdicts[key_of(words_of(text), labels)] = Verdict.of(claim)
        return marks_of(labels)


def build(title: str, outline: Outline, notes: Notes) -> Content:
    """Write an outline as a page's content."""
    body = f"# {escape(title)}\n"
    in_list = False
    for part in outline:
        if isinstance(part, Heading):
            body += f"\n{'#' * part.level} {escape(part.text, in_line=True)}\n"
        elif isinstance(part, Code):
            body += f"\n{indent(notes.code(part.claim), ' ' * part.indent)}\n"
        else:
            gap = "" if part.bullet.strip() and in_list else "\n"
            sentences = [
                notes.sentence(claim, part.links.get(at, ()))
                for at, claim in enumerate(part.claims)
            ]
            text = " ".join([*sentences, part.remark]).rstrip()
            if part.bullet.strip() and text.startswith(ESCAPED_BOX):
                text = EMPTY_BOX + text.removeprefix(ESCAPED_BOX)
            body += f"{gap}{part.bullet}{text}\n"
        in_list = isinstance(part, Block) and bool(part.bullet.strip())
    return Content(
        title=title, body=body, generated=body, notes=notes.notes, verdicts=notes.verdicts
    ).trimmed()


def demoted(content: Content) -> str:
    """Return the body as a section of another page, with each heading one level lower."""
    body = content.body
    if not body.startswith("# "):
        body = f"# {escape(content.title)}\n\n{body}"
    for block in reversed(scan(body)):
        if block.kind == "heading" and block.level < 6 and body[block.start] == "#":
            body = f"{body[: block.start]}#{body[block.start :]}"
    return body
