"""Write and parse a page's file: front matter, body, notices of disputes, and footnotes."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple

from citevault.evidence.decisions import OUTCOMES, Decision
from citevault.evidence.escaping import escape, unescape
from citevault.evidence.findings import Side
from citevault.evidence.source import Citation
from citevault.evidence.syntax.markdown import FRONT_MATTER
from citevault.wiki.text import checksums, footnotes, front_matter, names, unlisted
from citevault.wiki.text.content import DEFINITION, Content
from citevault.wiki.text.front_matter import Entry, Value

# Our key takes this prefix in a page where a person has used its name.
PREFIX = "citevault_"
DISPUTED = "> [!warning] Disputed"
# By the side that stands. A page's own claim is the first.
_DECIDED = {
    "first": "> [!note] Dispute decided",
    "second": "> [!warning] Overruled",
    "both": "> [!note] Dispute decided",
}
_NOTICE = re.compile(
    r"> “(?>.*?”, but )(?>.*? says “).*?” \(`(?P<id>[0-9a-f]+)`\)"
    rf"(?:\. Decided by (?P<by>[^:]+): (?P<outcome>{'|'.join(OUTCOMES.values())})\.(?P<why>.*))?"
)
_NOTHING = Content("", "", "")


class Notice(NamedTuple):
    """The two lines of a callout about a dispute."""

    heading: str
    line: str

    @property
    def text(self) -> str:
        return f"\n{self.heading}\n{self.line}\n"


@dataclass(frozen=True)
class Front:
    """A file's front matter, parted into ours and the person's."""

    fields: dict[str, Value]
    """What we wrote, by keys without the prefix."""
    aliases: list[str]
    own_keys: str
    checksums: list[str]

    def get(self, key: str) -> str | None:
        value = self.fields.get(key)
        return value if isinstance(value, str) else None

    def listed(self, key: str) -> list[str]:
        value = self.fields.get(key, [])
        return value if isinstance(value, list) else [value]


def render(
    content: Content,
    provenance: Mapping[str, Any],
    body: str,
    notices: Sequence[Notice] = (),
    more_checksums: Iterable[str] = (),
) -> str:
    """Write a file's text. `body` is the content's, with any generated links."""
    fields = {
        _free_key(key, content): value
        for key, value in provenance.items()
        if value not in (None, [])
    }
    key = _free_key(checksums.KEY, content)
    listed = [
        checksums.of_text(key),
        *(checksums.of_field(*field) for field in fields.items()),
        *(checksums.of_text(notice.line) for notice in notices),
        *checksums.of_content(content),
        *more_checksums,
    ]
    if not all(map(footnotes.is_bound, content.cited.values())):
        # Only the earlier file knows the setting of a footnote that is not bound.
        listed += sorted({*content.checksums} - {*listed})
    fields[key] = " ".join(listed)
    if notices:
        title, rest = "", f"\n{body}"
        if body.startswith("# "):
            title, _, rest = body.partition("\n")
        callouts = "".join(notice.text for notice in notices)
        body = f"{title}\n{callouts}{rest}".lstrip("\n")
    return _assembled(content, fields, body)


def for_reading(content: Content, draft: str | None = None) -> str:
    """Write the text without provenance, for a diff. With a draft's id, it is for an edit."""
    fields = {_free_key("draft", content): draft} if draft else {}
    return _assembled(content, fields, content.body).removeprefix("---\n---\n")


def notice(dispute: str, claim: str, other: Side, decision: Decision | None) -> Notice:
    """Write the callout that marks a disputed claim, or says what was decided about it."""
    says = f"{escape(other.origin)} says “{escape(other.claim.text)}”"
    line = f"> “{escape(claim)}”, but {says} (`{dispute}`)"
    if not decision:
        return Notice(DISPUTED, line)
    return Notice(_DECIDED[decision.stands], f"{line}. {escape(str(decision))}")


def notices_in(text: str) -> dict[str, Notice]:
    """Return the generated notices, by the ids of their disputes."""
    lines = text.split("\n")
    found = {at: _NOTICE.fullmatch(lines[at]) for at in _notice_lines(text, lines)}
    return {match["id"]: Notice(lines[at - 1], match[0]) for at, match in found.items() if match}


def decision_in(line: str) -> Decision | None:
    """Read the decision from a notice's line."""
    match = _NOTICE.fullmatch(line)
    for stands, outcome in OUTCOMES.items():
        if match and match["outcome"] == outcome:
            reason = unescape(match["why"].strip())
            return Decision(stands=stands, by=unescape(match["by"]), reason=reason)
    return None


def front_of(
    text: str, base: Content = _NOTHING, provenance: Mapping[str, Any] | None = None
) -> Front:
    """Part a file's front matter into ours and the person's.

    `base` and `provenance` are needed only for a file that lists no checksums.
    """
    entries = front_matter.of_file(text)
    listed: list[str] = []
    if listing := checksums.listing(entries):
        listed = str(listing.value).split()
        ours = [
            entry for entry in entries if checksums.of_field(entry.key or "", entry.value) in listed
        ]
        ours.append(listing)
    else:
        ours = unlisted.generated(text, base, provenance or {})
    fields = {(entry.key or "").removeprefix(PREFIX): entry.value or "" for entry in ours}
    aliases, own_keys = [], ""
    for entry in entries:
        given = _aliases(entry)
        if given is not None:
            aliases += given
        # A comment is a person's, even beside a value of ours.
        own_keys += entry.comments if entry in ours or given is not None else entry.text
    return Front(fields=fields, aliases=aliases, own_keys=own_keys, checksums=listed)


def parse(text: str, base: Content, provenance: Mapping[str, Any] | None = None) -> Content:
    """Read an edited file of `base`. Only unchanged lines still count as generated."""
    front = front_of(text, base, provenance)
    edited = replace(
        base,
        body=_body(text, base),
        aliases=front.aliases,
        own_keys=front.own_keys,
        related=base.related if "related" in front.fields else [],
    )
    new = _new_footnotes(edited)
    if not new:
        return edited
    known = [*base.checksums, *map(checksums.of_text, new)]
    if base.notes or not front.checksums:  # they were pasted in, or the file is of 0.1.0
        known += [checksums.of_setting(cited, checksums.ANYWHERE) for _, cited in new.values()]
    edited = replace(edited, notes=base.notes | dict(new.values()), checksums=known)
    return replace(edited, body=_body(text, edited))


def prose(text: str, content: Content) -> Iterator[tuple[int, str]]:
    """Yield the stretches of a file that are its body, each with the number of lines before it."""
    front = FRONT_MATTER.match(text)
    skipped = front[0].count("\n") if front else 0
    lines = text.split("\n")
    ours = _notice_lines(text, lines) | _footnote_lines(lines, content)
    for is_ours, run in groupby(range(skipped, len(lines)), ours.__contains__):
        numbers = list(run)
        if not is_ours and not (front and front.end() == len(text)):
            yield numbers[0], "\n".join(lines[at] for at in numbers)


def field(text: str, key: str) -> str | None:
    """Read a plain value from any document's front matter, even if that is not valid YAML."""
    entry = next((e for e in front_matter.of_file(text) if e.key == key), None)
    return entry.text.partition(":")[2].strip(" \n\"'") if entry else None


def aliases_in(text: str) -> list[str]:
    return [alias for entry in front_matter.of_file(text) for alias in _aliases(entry) or []]


def _assembled(content: Content, fields: Mapping[str, Any], body: str) -> str:
    aliases = {_free_key("aliases", content): content.aliases} if content.aliases else {}
    front = "".join(front_matter.written(*field) for field in {**fields, **aliases}.items())
    notes = "".join(f"{line}\n" for line in footnotes.lines(content))
    # The person's entries come first if they begin with an indent, which would continue ours.
    indented = content.own_keys.lstrip("\n").startswith((" ", "\t", "-"))
    front = content.own_keys + front if indented else front + content.own_keys
    return f"---\n{front}---\n{body}" + (f"\n{notes}" if notes else "")


def _free_key(key: str, content: Content) -> str:
    """Prefix one of our keys until it differs from all of the person's."""
    taken = {entry.key for entry in front_matter.entries(content.own_keys)}
    while key in taken:
        key = PREFIX + key
    return key


def _aliases(entry: Entry) -> list[str] | None:
    if entry.key not in ("aliases", f"{PREFIX}aliases") or entry.value is None:
        return None
    listed = entry.value if isinstance(entry.value, list) else [entry.value]
    return [name for alias in listed if (name := names.tidy(alias))]


def _body(text: str, content: Content) -> str:
    return "\n\n".join(part.strip("\n") for _, part in prose(text, content) if part.strip()) + "\n"


def _notice_lines(text: str, lines: list[str]) -> set[int]:
    """The positions of both lines of each generated notice."""
    formed = [
        at
        for at in range(1, len(lines))
        if lines[at - 1] in (DISPUTED, *_DECIDED.values()) and _NOTICE.fullmatch(lines[at])
    ]
    front = front_of(text) if formed else None
    if not front or not front.fields:
        return set()
    if front.checksums:
        formed = [at for at in formed if checksums.of_text(lines[at]) in front.checksums]
    return {*formed, *(at - 1 for at in formed)}


def _footnote_lines(lines: list[str], content: Content) -> set[int]:
    """The positions of our footnotes: as we would write them, or as they were read."""
    generated = {
        footnotes.line(label, cited, with_quote=with_quote)
        for label, cited in content.notes.items()
        for with_quote in (False, True)
    }
    as_read = set(content.checksums)
    return {
        at
        for at, line in enumerate(map(str.rstrip, lines))
        if line in generated or (DEFINITION.match(line) and checksums.of_text(line) in as_read)
    }


def _new_footnotes(content: Content) -> dict[str, tuple[str, Citation]]:
    """By their lines, the footnotes in the body that have our form and a label that is free."""
    lines = [line.rstrip() for line in content.body.split("\n")]
    read = {line: note for line in lines if (note := footnotes.read(line))}
    if not read:
        return {}
    used = {label for sentence in content.sentences for label in sentence.labels}
    defined = DEFINITION.findall(content.body)
    return {
        line: (label, cited)
        for line, (label, cited) in read.items()
        if label in used and label not in content.notes and defined.count(label) == 1
    }
