"""Extract a JSON file: as a transcript if it holds a chat, and otherwise as data."""

import re

from citevault.errors import UnreadableFile
from citevault.evidence.syntax.turns import CONVERSATION_TITLE, turn_of
from citevault.sources.formats import json_text
from citevault.sources.formats.chats import chatgpt, claude
from citevault.sources.formats.chats.conversation import Conversation, write
from citevault.sources.formats.decoding import decode
from citevault.sources.formats.json_text import Record, record, records, string
from citevault.sources.formats.types import Document, Extraction

_EXPORT_FIELDS = re.compile(r'"chat_messages":\s*\[|"mapping":\s*\{[^\0]{0,2000}?"author":\s*\{')
_HEAD_CHARS = 20_000
_TURN_LISTS = ("messages", "turns", "conversation", "transcript", "utterances", "segments")


def extract(document: Document) -> Extraction:
    text = decode(document)
    try:
        value = json_text.parse(text, "chat export")
    except UnreadableFile:
        if _EXPORT_FIELDS.search(text, 0, _HEAD_CHARS):
            raise
        return Extraction(text, "data")  # such as settings with comments in them
    conversations = exported(value) or _listed_turns(value)
    return write(conversations) if conversations else Extraction(text, "data")


def exported(value: object) -> list[Conversation]:
    """Return the conversations of an export by ChatGPT or Claude. Other JSON has none."""
    items = records(value) or records(record(value).get("conversations")) or [record(value)]
    for program in (chatgpt, claude):
        if any(map(program.is_conversation, items)):
            return [program.read(item) for item in items]
    return []


def _listed_turns(value: object) -> list[Conversation]:
    """Read a list of turns, a chat that has such a list, or a list of such chats."""
    if _are_turns(value):
        return [Conversation("", turns=records(value))]
    chats = [_chat(record(item)) for item in (value if isinstance(value, list) else [value])]
    return list(filter(None, chats)) if all(chats) else []


def _chat(item: Record) -> Conversation | None:
    name = next((name for name in _TURN_LISTS if _are_turns(item.get(name))), None)
    if not name:
        return None
    title = string(item.get("title") or item.get("name"))
    heading = {CONVERSATION_TITLE: title} if title else {}
    # Its other fields stay, as a line of data.
    others = {key: value for key, value in item.items() if key != name and value != title}
    turns = [heading | turn for turn in records(item[name])]
    return Conversation(title, turns=[others, *turns] if others else turns)


def _are_turns(value: object) -> bool:
    """Books and reviews have an author and a text too, but also titles, or each another author."""
    items = records(value)
    if not isinstance(value, list) or len(items) < len(value):
        return False
    speakers = [turn.speaker for turn in map(turn_of, items) if turn and turn.said]
    if not speakers or 2 * len(speakers) < len(items) or any("title" in item for item in items):
        return False
    names_speaker = any("speaker" in item or "role" in item for item in items)
    is_dated = any(turn and turn.date for turn in map(turn_of, items))
    return names_speaker or (is_dated and len(set(speakers)) < len(speakers))
