"""A page's file: front matter, the body with its links, notices of disputes, and footnotes."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Any

import yaml

from citevault.evidence.escaping import escape
from citevault.evidence.links import links_in
from citevault.evidence.markup import plain
from citevault.evidence.source import Citation
from citevault.evidence.syntax.markdown import FRONT_MATTER
from citevault.wiki.text import names
from citevault.wiki.text.content import Content

PROVENANCE = (
    *("id", "draft", "hash", "revision", "maturity", "confidence", "guard", "sources", "author"),
    *("model", "model_digest", "template_digest", "audit", "approver", "time"),
)
DISPUTED = "> [!warning] Disputed"
SHORT_DIGEST = len("sha256:") + 12
_NOTICE = re.compile(rf"{re.escape(DISPUTED)}|> “(?>.*?”, but )(?>.*? says “).*” \(`[0-9a-f]+`\)")
_FOOTNOTE = re.compile(
    r"^\[\^(\d+)\]: (.{1,1000}?):(\d{1,9})(?:-(\d{1,9}))?(?: \(.{1,200}?\))?,"
    r" (sha256:[0-9a-f]{12})(?: “(.*)”)?$",
    re.MULTILINE,
)
_ENTRY = re.compile(r"^(?=[^\s-])", re.MULTILINE)
_BARE = re.compile(r"(?!(?:true|false|null|yes|no|on|off|y|n)$)[a-z][a-z_ ]*[a-z]")


def render(
    content: Content, provenance: Mapping[str, Any], body: str, notices: Sequence[str] = ()
) -> str:
    """`body` is the content's, with any generated links."""
    theirs = _entries(content.own_keys)
    fields = {**provenance, "aliases": content.aliases}
    front = "".join(
        f"{key}:{_yaml(value)}"
        for key, value in fields.items()
        if value not in (None, []) and (key not in theirs or key == "id")
    )
    if notices:
        title, _, rest = body.partition("\n") if body.startswith("# ") else ("", "", f"\n{body}")
        callouts = "".join(f"\n{DISPUTED}\n{notice}\n" for notice in notices)
        body = f"{title}\n{callouts}{rest}".lstrip("\n")
    notes = "".join(f"{line}\n" for line in footnotes(content))
    return f"---\n{front}{content.own_keys}---\n{body}" + (f"\n{notes}" if notes else "")


def notice(dispute: str, claim: str, other_source: str, other_claim: str) -> str:
    said, other = escape(claim), escape(other_claim)
    return f"> “{said}”, but {escape(other_source)} says “{other}” (`{dispute}`)"


def footnotes(content: Content) -> list[str]:
    """A quote is shown where the sentence is not the quote itself."""
    quoted = {n for s in content.sentences if s.claim.support == "quoted" for n in s.labels}
    return [
        _footnote(content, label, with_quote=label not in quoted and bool(cited.quote))
        for label, cited in content.cited.items()
    ]


def footnotes_in(text: str) -> dict[str, Citation]:
    """Read back from a file, so with a short digest, and with a quote only if one is shown."""
    return {
        label: Citation(plain(name, "markdown"), digest, int(first), int(last or first), quote)
        for label, name, first, last, digest, quote in _FOOTNOTE.findall(text)
    }


def parse(text: str, base: Content) -> Content:
    """An edited file. Only lines that are just as they were generated count as generated."""
    front = FRONT_MATTER.match(text)
    entries = _entries(front[1]) if front else {}
    ours = {key for key in PROVENANCE if "id" in entries or "draft" in entries}
    related = [link.target for link in links_in(entries.get("related", "").partition(":")[2])]
    if related and {*map(names.fold, related)} <= {*map(names.fold, base.related)}:
        ours.add("related")
    aliases = _aliases(entries.get("aliases", "aliases:"))
    if aliases is not None:
        ours.add("aliases")
    body = "\n\n".join(part.strip("\n") for _, part in prose(text, base) if part.strip())
    own_keys = "".join(entry for key, entry in entries.items() if key not in ours)
    edited = replace(base, body=f"{body}\n", aliases=aliases or [], own_keys=own_keys)
    return replace(edited, related=base.related if "related" in ours else [])


def prose(text: str, content: Content) -> Iterator[tuple[int, str]]:
    """The stretches of a file that are its body, each with the number of lines before it."""
    front = FRONT_MATTER.match(text)
    skipped = front[0].count("\n") if front else 0
    generated = {
        _footnote(content, label, with_quote=with_quote)
        for label in content.notes
        for with_quote in (False, True)
    }
    lines = enumerate(text[front.end() if front else 0 :].split("\n"), skipped)
    for is_ours, run in groupby(
        lines, lambda line: line[1].rstrip() in generated or bool(_NOTICE.fullmatch(line[1]))
    ):
        numbers, texts = zip(*run, strict=True)
        if not is_ours:
            yield numbers[0], "\n".join(texts)


def field(text: str, key: str) -> str | None:
    """One of our plain values. It is found even if a person's keys are not valid YAML."""
    front = FRONT_MATTER.match(text)
    entry = _entries(front[1]).get(key) if front else None
    return entry.partition(":")[2].strip(" \n\"'") if entry else None


def aliases_in(text: str) -> list[str]:
    front = FRONT_MATTER.match(text)
    entry = _entries(front[1]).get("aliases") if front else None
    return (_aliases(entry) or []) if entry else []


def _footnote(content: Content, label: str, *, with_quote: bool) -> str:
    cited = content.notes[label]
    quote = f" “{escape(cited.quote)}”" if with_quote else ""
    return f"[^{label}]: {escape(cited.reference)}, {cited.digest[:SHORT_DIGEST]}{quote}"


def _entries(front: str) -> dict[str, str]:
    """Front matter by its top-level keys, verbatim. A comment is an entry of its own."""
    found: dict[str, str] = {}
    for entry in filter(None, _ENTRY.split(front)):
        key = entry.partition(":")[0]
        found[key] = found.get(key, "") + entry
    return found


def _aliases(entry: str) -> list[str] | None:
    # An escape that is past the end of Unicode fails in `chr`, with no error of YAML's.
    with suppress(yaml.YAMLError, RecursionError, ValueError, OverflowError):
        value = yaml.load(entry, yaml.BaseLoader)
        value = value.get("aliases") if isinstance(value, dict) else None
        listed = value if isinstance(value, list) else [value]
        if all(isinstance(alias, str) for alias in listed):
            return [name for alias in listed if (name := names.tidy(str(alias)))]
    return None


def _yaml(value: Any) -> str:
    """JSON's scalars are YAML's too, and keep a title such as `2031-04-05` from becoming a date."""
    if isinstance(value, list):
        return "\n" + "".join(f"  -{_yaml(item)}" for item in value)
    bare = isinstance(value, str) and _BARE.fullmatch(value)
    return f" {value if bare else json.dumps(value, ensure_ascii=False)}\n"
