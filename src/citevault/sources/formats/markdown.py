"""Markdown: the file's own text, with a title and tags from front matter and `#tags`."""

import re
from typing import Any

import yaml

from citevault.evidence.syntax.markdown import FRONT_MATTER
from citevault.sources.formats.decoding import decode
from citevault.sources.formats.seam import Document, Extraction

FRONT_MATTER_CHARS = 100_000
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
_TAG = re.compile(r"#(?<!\S#)(?=[\d/-]*[^\W\d])([\w/-]+)")


def extract(document: Document) -> Extraction:
    text = decode(document)
    front = FRONT_MATTER.match(text)
    fields, warnings = _fields(front[1]) if front else ({}, [])
    if not front and re.match(r"---\s*\n[\w-]+:", text):
        warnings.append("Line 1 opens front matter that is never closed; it was read as text.")
    title = fields.get("title")
    if title and not isinstance(title, str):
        key = re.search(r"^title\b", text, re.MULTILINE | re.IGNORECASE)
        line = text.count("\n", 0, key.start() if key else 0) + 1
        warnings.append(f"Line {line} gives a title that is not text; the file's name was used.")
        title = None
    listed = fields.get("tags") or fields.get("tag") or []
    words = [listed] if isinstance(listed, str) else [w for w in listed if isinstance(w, str)]
    tags = re.findall(r"[^\s,#]+", " ".join(words))
    tags += _TAG.findall(_CODE.sub("", text[front.end() if front else 0 :]))
    return Extraction(text, title=title, tags=tuple(tags), warnings=tuple(warnings))


def _fields(front: str) -> tuple[dict[str, Any], list[str]]:
    if len(front) > FRONT_MATTER_CHARS:
        return {}, [f"Line 1 opens front matter of over {FRONT_MATTER_CHARS:,} characters."]
    try:
        # The base loader makes every value text, so a title may look like a date.
        fields = yaml.load(front, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", "it cannot be parsed")
        return {}, [
            f"Line {mark.line + 2 if mark else 1} is not valid front matter ({problem});"
            " its title and tags were not used."
        ]
    return {key.lower(): fields[key] for key in fields} if isinstance(fields, dict) else {}, []
