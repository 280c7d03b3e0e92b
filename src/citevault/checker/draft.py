"""Read a draft: its sentences, where each stands, and which of them state nothing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from citevault.checker.small_talk import is_small_talk
from citevault.encoders import Encoders
from citevault.evidence import labels
from citevault.evidence.blocks import Syntax
from citevault.evidence.lines import with_lf
from citevault.evidence.markup import plain
from citevault.evidence.passage import Evidence
from citevault.evidence.splitting import split_passages
from citevault.evidence.statements import Statement, statements_of
from citevault.regexes import lazy_regex

# A claim is read with this many of the sentences before it.
MOST_BEFORE = 3
# A longer lead-in, greeting or signature may state something too.
SHORT_WORDS = 6
# As an agent or `ask` writes them: [1], [2, 3] or [notes/tea.md:3-4]. None spans two lines, so
# cutting them moves no sentence to another line. Code and links' definitions are kept.
_REFERENCE = lazy_regex(
    r"(?m)(?P<kept>`[^`\n]+`|^\[\d+\]:)"
    r"|[ \xa0]?(?<!\w)\[(?:\d+(?:[,–-] ?\d+)*|(?=[^\[\]\n]*?\w:\d)[^\[\]\n]*+)\](?![(\[])"
)
# Text that was copied from a terminal may still have its colours.
_COLOUR = lazy_regex(r"\x1b\[[\d;]*m")
# Pictures and badges, a table of contents' entry, a bare address, or a mail's address line.
_POINTER = lazy_regex(
    r"(?:\[?!\[[^\[\]]*\]\([^()]*\)(?:\]\([^()]*\))?\s*)+"
    r"|\[[^\[\]]*\]\(#[^()]*\)"
    r"|(?:(?:<?https?://\S+|\S+\.[a-z]+:\d+(?:-\d+)?)(?:\s+|$))+"
    r"|(?:From|To|Cc|Bcc): [^@\n]*@\S+"
)
_SAYS_WHAT_IS = lazy_regex(r"\b(?:is|are|was|were|has|have|cannot|must)\b(?: \S+)* \w+:?$")


@dataclass(frozen=True)
class Skipped:
    """A sentence that states nothing, and so is not judged."""

    text: str
    line: int


@dataclass(frozen=True)
class Sentence:
    """A sentence, list item or table row of a draft."""

    text: str
    line: int
    headings: list[str]
    """The headings, labels and lead-ins above it, outermost first."""
    before: list[str]
    """The last few sentences before it in its section."""


@dataclass(frozen=True)
class Draft:
    claims: list[Sentence]
    skipped: list[Skipped]


@dataclass(frozen=True)
class _Marked:
    statement: Statement
    is_small_talk: bool
    """A line of a signature counts as that too."""

    @property
    def is_claim(self) -> bool:
        return not self.is_small_talk and not _only_points_or_asks(self.statement)


def as_read(text: str) -> str:
    """Return a text without its colours and reference marks. Each line keeps its number."""
    text = _COLOUR.sub("", with_lf(text)).removeprefix("\ufeff")
    return _REFERENCE.sub(lambda match: match["kept"] or "", text)


def statements_in(text: str, syntax: Syntax = "markdown") -> list[Statement]:
    """Split a text into its sentences, list items and table rows, without reference marks."""
    return [
        statement
        for passage in split_passages(as_read(text), syntax, "", ())
        for statement in statements_of(Evidence(passage, "", ""))
        if statement.kind not in ("code", "data")
    ]


def read_draft(encoders: Encoders, statements: Sequence[Statement]) -> Draft:
    """Sort a text's statements into claims and those that state nothing."""
    marked = _mark_small_talk(encoders, statements)
    small_talk = {each.statement.text for each in marked if each.is_small_talk}
    draft = Draft(claims=[], skipped=[])
    section: tuple[str, ...] = ()
    before: list[str] = []
    for each in marked:
        statement = each.statement
        citation = statement.citation
        if statement.evidence.passage.headings != section:
            section = statement.evidence.passage.headings
            before = []
        if each.is_claim:
            # A citation's context has the sentence that "It" refers to, which is no heading.
            headings = [
                text
                for text in citation.context
                if text not in small_talk and not (text in before and text.endswith((".", "!")))
            ]
            draft.claims.append(
                Sentence(
                    text=statement.text, line=citation.start_line, headings=headings, before=before
                )
            )
        else:
            draft.skipped.append(Skipped(statement.text, citation.start_line))
        if each.is_small_talk or statement.kind == "row" or _POINTER.fullmatch(citation.quote):
            continue
        before = [*before, statement.text][-MOST_BEFORE:]
    return draft


def count_claims(encoders: Encoders, statements: Sequence[Statement]) -> int:
    """Count a text's claims, much faster than `read_draft`, which finds their context too."""
    return len([each for each in _mark_small_talk(encoders, statements) if each.is_claim])


def _mark_small_talk(encoders: Encoders, statements: Sequence[Statement]) -> list[_Marked]:
    """Part greetings from the statements, and mark each one that is small talk.

    Whoever gives only what looks like small talk wants it checked, so then none counts as that.
    """
    spoken = [statement for statement in statements if not _only_points_or_asks(statement)]
    if len(spoken) > 1 or any("\n" in statement.citation.quote for statement in spoken):
        parted = [part for statement in statements for part in _part_greeting(encoders, statement)]
        marked = _marked(encoders, parted)
        if any(each.is_claim for each in marked):
            return marked
    return [_Marked(statement, is_small_talk=False) for statement in statements]


def _only_points_or_asks(statement: Statement) -> bool:
    """Whether its form shows that it is a question, a picture, an address or a short label."""
    text = statement.text
    written = statement.evidence.passage.text[statement.start : statement.end]
    if text.endswith(("?", "？")) or _POINTER.fullmatch(written):
        return True
    words = text.split()
    if labels.announces(text):
        has_figure = len(words) > 2 and any(map(str.isdigit, text))
        is_label = len(words) <= SHORT_WORDS and not has_figure
    else:
        # A line in bold that stands for a heading.
        is_whole = (statement.start, statement.end) == (statement.part.start, statement.part.end)
        is_bold = statement.kind == "paragraph" and is_whole and written.startswith("**")
        is_label = (
            is_bold
            and labels.is_stressed(written)
            and bool(re.fullmatch(r"[^\W\d]+(?: [^\W\d]+)?", text))
        )
    is_sentence = _SAYS_WHAT_IS.search(text) and words[0].lower() not in ("here", "what", "how")
    return is_label and (not is_sentence or text.endswith(("follows:", "following:")))


def _part_greeting(encoders: Encoders, statement: Statement) -> Iterator[Statement]:
    """Part a line such as "Hi Ann," from the next, which its comma joins it to."""
    written = statement.evidence.passage.text[statement.start : statement.end]
    first, _, rest = written.partition("\n")
    if first.rstrip().endswith(",") and rest.lstrip(" >")[:1].isupper():
        greeting = plain(first, "markdown")
        if is_small_talk(encoders, greeting):
            end = statement.start + len(first)
            yield replace(statement, end=end, text=greeting)
            yield replace(statement, start=end + 1, text=plain(rest, "markdown"))
            return
    yield statement


def _marked(encoders: Encoders, statements: Sequence[Statement]) -> list[_Marked]:
    """Mark each statement that is small talk or a line of a signature."""
    found = []
    has_body = False
    signed: Statement | None = None  # the sign-off, or the signature's latest line
    for statement in statements:
        text = statement.text
        if statement.kind != "paragraph":
            # An item or a cell may be an answer or a value, however chatty it sounds.
            states_nothing = False
        elif signed and _is_name(text) and _is_below(statement, signed):
            states_nothing = True
        else:
            states_nothing = _is_salutation(statement) or is_small_talk(encoders, text)
        has_body = has_body or not states_nothing
        is_short = len(text.split()) <= SHORT_WORDS and not text.endswith((".", ":"))
        signed = statement if states_nothing and has_body and is_short else None
        found.append(_Marked(statement, is_small_talk=states_nothing))
    return found


def _is_below(statement: Statement, sign_off: Statement) -> bool:
    """Whether it is on the line under a sign-off, or is what the sign-off's comma leads to."""
    if sign_off.text.endswith(","):
        return True
    between = statement.evidence.passage.text[sign_off.end : statement.start]
    return sign_off.shares_block(statement) and "\n" in between


def _is_salutation(statement: Statement) -> bool:
    """Whether it is a few words and a comma, set apart, as greetings are in many languages."""
    opens_paragraph = statement.start == statement.part.start
    return opens_paragraph and bool(re.fullmatch(r"(?:[^\s\d]+ ){0,3}[^\s\d]+,", statement.text))


def _is_name(text: str) -> bool:
    """Whether it is a line of a signature, such as `Ann Lee` or `Head of Sales`."""
    words = re.split(r"[\s,|–—-]+", text.strip("–—- "))
    is_capitalised = all(
        word[:1].isupper() or word in ("of", "at", "and", "the", "team", "&") for word in words
    )
    return is_capitalised and len(words) <= SHORT_WORDS and not re.search(r"[\d:]|[.!]$", text)
