"""Find the names that one source puts forward, by its titles, headings, links and phrases."""

import posixpath
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from urllib.parse import unquote
from zlib import crc32

from citevault.evidence.blocks import Block, Syntax
from citevault.evidence.language import FUNCTION_WORDS
from citevault.evidence.links import links_in
from citevault.evidence.markup import plain
from citevault.evidence.syntax.parse import scan
from citevault.sources import formats
from citevault.wiki.compile.boilerplate import is_concept
from citevault.wiki.text import names, pagefile

VERSION = "1"
MOST_PHRASES = 60
_INLINE_LINK = re.compile(r"(?<!!)\[([^\[\]\n]{1,80})\](?:\(([^()\s]+)\)|\[([^\[\]\n]*)\])?")
_LINK_TARGET = re.compile(r"^ {0,3}\[([^\[\]\n]+)\]:[ \t]*(\S+)", re.MULTILINE)
_PROPER = re.compile(r"(?<=[a-z,] )[A-Z][A-Za-z\d]+(?:(?: of)? [A-Z][A-Za-z\d]+){0,3}\b(?![/_-])")
_SUBJECT = re.compile(
    r"(?:^|(?<=[.!?] ))(?:(?:An?|The) )?(?P<name>[\w-]{2,30}(?: [\w-]{2,30}){0,3}?)"
    r"(?: \([^()]{1,40}\))?"
    r" (?:(?P<defines>is an?|is the|refers to|lets you|allows you|means)|is|are|has|have|must) "
)
_SHORT_FORM = re.compile(r"((?:[\w-]+ ){2,6})\(([A-Z]{2,6})s?\)")
_PREAMBLE = re.compile(
    r"^(?:(?:chapter|part|section) \w+[:.]? |\d+(?:\.\d+)*\.? (?=[A-Z][a-z]))?"
    r"(?:(?:an? )?(?:introduction|intro|guide) to |about |overview of |what (?:is|are) (?:an? )?"
    r"|welcome to )?(?:the )?",
    re.IGNORECASE,
)
# In the heading of a message: "Re:" or "Fwd:" in any language, and its sender and date.
_AROUND_SUBJECT = re.compile(r"^(?:\w{2,3}: )+|^\(no subject\).*| — from .*")


@dataclass
class SourceNames:
    """The names in one source that may be concepts. It is stored as JSON."""

    title: str = ""
    aliases: list[str] = field(default_factory=list)
    size: int = 0
    doc_type: str = "notes"
    headings: list[str] = field(default_factory=list)
    links: list[tuple[str, str, int]] = field(default_factory=list)
    """Label, target, and a hash of the line, by which copies of a template count once."""
    defined: list[str] = field(default_factory=list)
    phrases: list[tuple[str, int]] = field(default_factory=list)
    """Each with a hash of the first block that has it."""
    short_forms: list[tuple[str, str]] = field(default_factory=list)


def find_names(name: str, text: str, syntax: Syntax) -> SourceNames:
    """Read the names from a source's text. Code and data have none."""
    stem = re.sub(r"[_-]+(?=\D)", " ", PurePosixPath(name).stem)
    if syntax in ("code", "data"):
        return SourceNames(doc_type="api_docs")
    blocks = sorted(scan(text, syntax), key=lambda block: block.start)
    spoken = [block for block in blocks if block.kind not in ("data", "unspoken")]
    headings = [(b, plain(text[b.start : b.end], syntax)) for b in spoken if b.kind == "heading"]
    title, inner_headings = "", headings
    if headings and headings[0][0] in spoken[:2] and _is_title([block for block, _ in headings]):
        title, inner_headings = headings[0][1], headings[1:]
    if formats.encloses_files(name):
        # A mailbox or an export is not about its first message or page.
        if sum(block.level == 1 for block, _ in headings) > 1:
            title, inner_headings = "", headings
        title = _AROUND_SUBJECT.sub("", title)
    title = title or pagefile.field(text, "title") or stem
    if not is_concept(bare(title)) and is_concept(stem):
        title = stem
    found = SourceNames(bare(title), size=len(text), doc_type=_doc_type(name, syntax, headings))
    found.aliases = [a for a in pagefile.aliases_in(text) if is_concept(a) and "/" not in a]
    inner = (bare(heading) for block, heading in inner_headings if block.level <= 3)
    found.headings = list(dict.fromkeys(filter(is_concept, inner)))
    prose = [b for b in spoken if b.kind in ("paragraph", "item")]
    _read_prose(found, [plain(text[b.start : b.end], syntax) for b in prose])
    found.links = _links(name, text, prose) if syntax == "markdown" else []
    return found


def bare(title: str) -> str:
    """Strip a title of its number, its ornaments, and words such as "Introduction to"."""
    title = re.sub(r":\w+:|[`*]", "", names.tidy(title))
    title = re.sub(r"^[^\w(]+|[^\w)+#]+$", "", title) or title
    title = _PREAMBLE.sub("", title)
    return title[:1].upper() + title[1:] if title.split(" ")[0].islower() else title


def _is_title(headings: list[Block]) -> bool:
    return headings[0].level == 1 or (len(headings) == 1 and headings[0].start == 0)


def _doc_type(name: str, syntax: Syntax, headings: list[tuple[Block, str]]) -> str:
    said = {re.sub(r"[\d.]+ ", "", heading).casefold() for _, heading in headings}
    if syntax in ("captions", "turns"):
        return "transcript"
    if "abstract" in said and said & {"references", "introduction"}:
        return "paper"
    if syntax == "rst" or said & {"parameters", "returns", "endpoints", "api reference"}:
        return "api_docs"
    return "textbook" if name.endswith(".epub") or said & {"exercises"} else "notes"


def _read_prose(found: SourceNames, blocks: list[str]) -> None:
    """Add the phrases, defined terms and abbreviations of these blocks to `found`."""
    counts: Counter[str] = Counter()
    first: dict[str, int] = {}
    for block in blocks:
        subjects = [m for m in _SUBJECT.finditer(block) if _is_noun_phrase(m["name"])]
        found.defined += [match["name"] for match in subjects if match["defines"]]
        for phrase in (*_PROPER.findall(block), *(match["name"] for match in subjects)):
            counts[phrase] += 1
            first.setdefault(phrase, crc32(block.encode()))
        for before, letters in _SHORT_FORM.findall(block):
            words = before.split()[-len(letters) :]
            if "".join(word[0] for word in words).upper() == letters:
                found.short_forms.append((" ".join(words), letters))
    common = [phrase for phrase, _ in counts.most_common(MOST_PHRASES) if is_concept(phrase)]
    found.phrases = [(phrase, first[phrase]) for phrase in common]
    found.defined = list(dict.fromkeys(filter(is_concept, found.defined)))
    found.short_forms = list(dict.fromkeys(found.short_forms))


def _is_noun_phrase(words: str) -> bool:
    return not FUNCTION_WORDS & set(words.lower().split())


def _links(name: str, text: str, prose: list[Block]) -> list[tuple[str, str, int]]:
    """List the links to notes and sources. Links to a heading are left out."""
    defined = {label.casefold(): target for label, target in _LINK_TARGET.findall(text)}
    found = []
    for block in prose:
        raw = text[block.start : block.end]
        line = crc32(raw.encode())
        found += [
            (link.label, link.name, line) for link in links_in(raw) if "#" not in link.written
        ]
        for label, target, reference in _INLINE_LINK.findall(raw):
            target = target or defined.get((reference or label).casefold(), "")
            if target and "#" not in target:
                found.append((plain(label, "markdown"), source_name(name, target), line))
    return list(dict.fromkeys(found))


def source_name(linking: str, target: str) -> str:
    """The name of the source that a Markdown link in the `linking` source leads to."""
    if ":" in target:
        return ""
    start = linking.partition("/")[0] if target.startswith("/") else posixpath.dirname(linking)
    return posixpath.normpath(f"{start}/{unquote(target)}")
