"""A short checksum for each thing that citevault wrote into a page's file.

The file lists them. So the file alone tells which keys and sentences are generated, and whatever
is not listed is a person's, even if it has the name or the form of something of ours.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from citevault.evidence.source import SHORT_DIGEST, Citation, JudgedBy, Support
from citevault.wiki.text import merging, names
from citevault.wiki.text.content import Content, Sentence
from citevault.wiki.text.front_matter import Entry

KEY = "checksums"
# The setting of a footnote that came without one. Its words may then stand anywhere in the source.
ANYWHERE = "\0"
_LIST = re.compile(r"[0-9a-f]{6}(?: [0-9a-f]{6})*")


def of_text(text: str) -> str:
    """Checksum a text, ignoring its spacing, which editors and formatters change."""
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:6]


def of_field(key: str, value: Any) -> str:
    """Checksum a key by its value, since editors such as Obsidian restyle the YAML."""
    items = value if isinstance(value, list) else [value]
    return of_text(json.dumps([key, *(str(item).removesuffix(".0") for item in items)]))


def of_verdict(sentence: Sentence, support: Support) -> str:
    return of_text(f"{support} {sentence.key}")


def of_judge(sentence: Sentence, judged_by: JudgedBy) -> str:
    return of_text(f"judged by {judged_by} {sentence.key}")


def of_setting(cited: Citation, setting: str) -> str:
    """Checksum what stood around the cited lines, by which they are known in a later version."""
    version = cited.digest[:SHORT_DIGEST]
    return of_text(f"{version} {cited.start_line} {cited.end_line} {setting}")


def of_mention(name: str) -> str:
    """Checksum a page's name that the body has without a link. It is an edge of the graph too."""
    return of_text(f"mentions {names.fold(name)}")


def of_content(content: Content) -> Iterator[str]:
    """Yield checksums of the generated text, and of each verdict except a generated quote's.

    The verdict on a claim of several sentences is always listed, since it says where the claim
    begins.
    """
    yield from map(of_text, merging.pieces_of(content.generated))
    single = {possible[-1].key for possible in content.possible_claims()}
    for sentence in content.sentences:
        support = sentence.claim.support
        usual = support == "quoted" and not content.by_hand(sentence)
        if sentence.key in content.verdicts and not (usual and sentence.key in single):
            yield of_verdict(sentence, support)
        judged_by = sentence.claim.judged_by
        if judged_by and (support, judged_by) != ("quoted", "match"):
            yield of_judge(sentence, judged_by)


def listing(entries: Iterable[Entry]) -> Entry | None:
    """Find the entry that lists a file's checksums. It includes a checksum of its own key."""
    for entry in entries:
        is_list = (entry.key or "").endswith(KEY) and _LIST.fullmatch(str(entry.value))
        if is_list and of_text(entry.key or "") in str(entry.value):
            return entry
    return None
