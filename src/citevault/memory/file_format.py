"""Write and parse a memory's file, which holds enough to make the memory again."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from citevault.errors import InvalidInput
from citevault.evidence.source import Citation, digest_of
from citevault.memory.records import Record
from citevault.store.clock import timestamp

UNKNOWN_DIGEST = "sha256:" + "0" * 64
"""The digest of a citation that a file gives only as a name and lines."""
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
_REFERENCE = re.compile(r"(.+?):(\d{1,9})(?:-(\d{1,9}))?(?: \((.*)\))?", re.DOTALL)
# conversations/PRINCIPAL/SESSION. A file in an added folder of that name differs by its suffix.
_CONVERSATION = re.compile(r"conversations/[^/]+/(?!.*\.[A-Za-z]{2,5}$).+")


def render(record: Record, leads: Mapping[str, str]) -> str:
    """Write a memory's file. `leads` is what `citation_binding.leads_of` returns for it."""
    # A conversation is private, and lives in the database alone.
    cited = [c for c in record.citations if c.path or not _CONVERSATION.fullmatch(c.source)]
    front = {
        "id": record.id,
        "author": record.author,
        "worded_by": record.worded_by,
        "time": timestamp(record.created_at),
        "project": record.project,
        "tags": record.tags,
        "expires": record.expires_at and timestamp(record.expires_at),
        "replaces": record.replaces,
        "cites": [citation.reference for citation in record.citations],
        "evidence": [_evidence(c, leads.get(c.reference)) for c in cited if c.quote],
        "support": record.support if cited else None,
        "judged_by": record.judged_by if cited else None,
        "approver": record.approver,
        "committed": record.committed_at and timestamp(record.committed_at),
        "approved_text": digest_of(record.content) if record.approver else None,
    }
    # JSON is YAML, and keeps any value a value.
    lines = [
        f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in front.items() if value
    ]
    return "\n".join(["---", *lines, "---", "", record.content, ""])


def _evidence(citation: Citation, lead: str | None) -> dict[str, str]:
    entry = {
        "cite": citation.reference,
        "digest": citation.digest,
        "quote": citation.quote,
        "section": citation.section,
        "lead": lead,
    }
    return {key: value for key, value in entry.items() if value}


@dataclass(frozen=True)
class Parsed:
    """A file as anyone may have written it. Asking for a malformed field raises InvalidInput."""

    body: str
    front_lines: list[str]
    fields: dict[str, Any]

    def text(self, key: str) -> str | None:
        value = self.fields.get(key)
        if value and not isinstance(value, str):
            raise InvalidInput(f"Its {key} is not text.", "Correct its front matter.")
        return value or None

    def texts(self, key: str) -> list[str]:
        value = self.fields.get(key) or []
        values = value if isinstance(value, list) else [value]
        if not all(isinstance(one, str) for one in values):
            raise InvalidInput(f"Its {key} are not a list of texts.", "Correct its front matter.")
        return values

    def time(self, key: str) -> float | None:
        if not (typed := self.text(key)):
            return None
        try:
            seconds = datetime.fromisoformat(typed).timestamp()
            timestamp(seconds)  # it must be possible to show it again
        except (ValueError, OverflowError, OSError) as error:
            hint = "Write it as 2031-04-12 or 2031-04-12T09:30."
            raise InvalidInput(f"Its {key} is not a date.", hint) from error
        return seconds

    def citations(self) -> list[Citation]:
        """Read its citations, except those of conversations, which no file can bring back."""
        evidence = self._evidence()
        found = []
        for reference in self.texts("cites"):
            if not (match := _REFERENCE.fullmatch(reference)):
                hint = "Write each as notes/tea.md:3-4."
                raise InvalidInput("One of its cites has no line number.", hint)
            source, first, last, locator = match.groups()
            known = evidence.get(reference, {})
            citation = Citation(
                source=source,
                digest=known.get("digest", UNKNOWN_DIGEST),
                start_line=int(first),
                end_line=int(last or first),
                quote=known.get("quote", ""),
                locator=locator,
                section=known.get("section"),
            )
            if known or not _CONVERSATION.fullmatch(source):
                found.append(citation)
        return found

    def leads(self) -> dict[str, str]:
        return {cite: entry["lead"] for cite, entry in self._evidence().items() if "lead" in entry}

    def has_only(self, record: Record, leads: Mapping[str, str]) -> bool:
        """Whether every line of its front matter is one that we would write for that memory."""
        ours = parse(render(record, leads)).front_lines
        # Each clone has its own time of approval.
        return all(line in ours or line.startswith("committed: ") for line in self.front_lines)

    def _evidence(self) -> dict[str, dict[str, str]]:
        entries = self.fields.get("evidence")
        return {
            entry["cite"]: entry
            for entry in (entries if isinstance(entries, list) else [])
            if isinstance(entry, dict) and "cite" in entry
            if all(isinstance(value, str) for value in entry.values())
        }


def parse(text: str) -> Parsed:
    """Split a file into its body and its front matter, which may be absent."""
    if not (match := _FRONT_MATTER.match(text)):
        return Parsed(body=text.strip(), front_lines=[], fields={})
    lines = match[1].split("\n")
    return Parsed(body=text[match.end() :].strip(), front_lines=lines, fields=_fields(lines))


def _fields(lines: list[str]) -> dict[str, Any]:
    try:
        pairs = (line.split(": ", 1) for line in lines)
        # A number is read as it is spelt, since an id may look like one.
        return {key: json.loads(value, parse_int=str, parse_float=str) for key, value in pairs}
    except (ValueError, RecursionError):
        return _yaml_fields("\n".join(lines))


def _yaml_fields(front: str) -> dict[str, Any]:
    """Parse front matter that a person or an editor has rewritten, so that it is no longer JSON."""
    import yaml

    try:
        fields = yaml.load(front, yaml.BaseLoader)  # it makes only texts, lists and maps
    except (yaml.YAMLError, RecursionError) as error:
        raise InvalidInput("Its front matter is not valid YAML.", "Correct it.") from error
    return fields if isinstance(fields, dict) else {}
