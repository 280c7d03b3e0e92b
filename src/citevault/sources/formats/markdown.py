"""Extract Markdown: the file's own text, with its title and tags."""

import re
from dataclasses import replace

import yaml

from citevault.evidence.syntax import logseq
from citevault.evidence.syntax.markdown import FRONT_MATTER
from citevault.sources.formats import markdown_html
from citevault.sources.formats.decoding import decode
from citevault.sources.formats.types import Document, Extraction

FRONT_MATTER_CHARS = 100_000
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
_TAG = re.compile(r"#(?<!\S#)(?=[\d/-]*[^\W\d])([\w/-]+)")


def extract(document: Document) -> Extraction:
    text, warnings = markdown_html.resolved(decode(document), document._read_linked)
    extraction = _read(text)
    return replace(extraction, warnings=(*extraction.warnings, *warnings))


def tags_of(text: str) -> tuple[str, ...]:
    """Return the tags in a text's front matter, and the `#tags` in its body."""
    return _read(text).tags


def _read(text: str) -> Extraction:
    front = FRONT_MATTER.match(text)
    fields, warnings = _fields(front[1]) if front else ({}, [])
    if not front and re.match(r"---\s*\n[\w-]+:", text):
        warnings.append("Line 1 opens front matter that is never closed; it was read as text.")
    title = fields.get("title")
    if title and not isinstance(title, yaml.ScalarNode):
        line = title.start_mark.line + 2
        warnings.append(f"Line {line} gives a title that is not text; the file's name was used.")
        title = None
    body = text[front.end() :] if front else text
    properties = logseq.page_properties(text)
    tags = _listed_tags(fields) + _TAG.findall(_CODE.sub("", body))
    tags += filter(None, (tag.strip(" #[]") for tag in properties.get("tags", "").split(",")))
    return Extraction(
        text,
        title=title.value if title else properties.get("title"),
        tags=tuple(tags),
        warnings=tuple(warnings),
    )


def _listed_tags(fields: dict[str, yaml.Node]) -> list[str]:
    """Return the tags in front matter, which may be a list or one line of words."""
    listed = fields.get("tags") or fields.get("tag")
    nodes = listed.value if isinstance(listed, yaml.SequenceNode) else [listed]
    words = " ".join(node.value for node in nodes if isinstance(node, yaml.ScalarNode))
    # A YAML escape can give half of a surrogate pair, which cannot be stored.
    return re.findall(r"[^\s,#]+", words.encode(errors="replace").decode())


def _fields(front: str) -> tuple[dict[str, yaml.Node], list[str]]:
    """Parse front matter. Returns its fields by lower-case name, and warnings."""
    if len(front) > FRONT_MATTER_CHARS:
        return {}, [f"Line 1 opens front matter of over {FRONT_MATTER_CHARS:,} characters."]
    try:
        # Nodes, not values: a title may look like a date, and a template's {{date}} like a map.
        tree = yaml.compose(front, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", "it cannot be parsed")
        return {}, [
            f"Line {mark.line + 2 if mark else 1} is not valid front matter ({problem});"
            " its title and tags were not used."
        ]
    pairs = tree.value if isinstance(tree, yaml.MappingNode) else []
    fields = {key.value.lower(): value for key, value in pairs if isinstance(key, yaml.ScalarNode)}
    return fields, []
