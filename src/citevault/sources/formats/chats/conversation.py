"""What the exports of chat programs have in common, and how it is written as a transcript."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from citevault.errors import NotADocument
from citevault.evidence.syntax.turns import CONVERSATION_TITLE
from citevault.sources.formats import transcript
from citevault.sources.formats.json_text import Record, string
from citevault.sources.formats.types import Extraction

OTHER_BRANCHES = "Prompts that were edited and replies that were regenerated were left out."
WORKINGS = "The assistant's reasoning, instructions and tool calls were left out."


@dataclass
class Conversation:
    title: str
    turns: list[Record] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add(self, speaker: str, date: object, paragraphs: Sequence[str]) -> None:
        """Add a turn, unless nothing was said in it."""
        text = "\n\n".join(filter(None, map(str.strip, paragraphs)))
        fields = {CONVERSATION_TITLE: self.title, "speaker": speaker, "date": date, "text": text}
        if text:
            self.turns.append({name: value for name, value in fields.items() if value})


def branch_to(last: str, nodes: Mapping[str, Record], parent_field: str) -> list[Record]:
    """Return the nodes of a tree from its root to `last`."""
    branch: dict[str, Record] = {}
    while last in nodes and last not in branch:
        branch[last] = nodes[last]
        last = string(nodes[last].get(parent_field))
    return list(branch.values())[::-1]


def write(conversations: Sequence[Conversation]) -> Extraction:
    turns = [turn for conversation in conversations for turn in conversation.turns]
    warnings = [warning for conversation in conversations for warning in conversation.warnings]
    if not turns:
        raise NotADocument("It has no text.", " ".join(dict.fromkeys(warnings)))
    lines = [string(json.dumps(turn, ensure_ascii=False)) for turn in turns]
    return transcript.of_converted("\n".join(lines) + "\n", warnings)
