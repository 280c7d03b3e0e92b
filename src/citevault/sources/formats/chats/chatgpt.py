"""Read a conversation that ChatGPT exported: a tree of messages, of which one branch is shown."""

import json
import re
from contextlib import suppress

from citevault.evidence.syntax.turns import date_of
from citevault.sources.formats import writer
from citevault.sources.formats.chats.conversation import (
    OTHER_BRANCHES,
    WORKINGS,
    Conversation,
    branch_to,
)
from citevault.sources.formats.json_text import Record, record, records, string

_NOT_SHOWN = ("thoughts", "reasoning_recap", "user_editable_context", "model_editable_context")
# What the page replaces by a link to a source, or by a name that can be clicked.
_REFERENCE = re.compile(" ?(?:\ue200(?!entity)[^\ue200\ue201]*\ue201|【[^【】†]*†[^【】]*】)")
_ENTITY = re.compile('\ue200entity\ue202\\["[^"]*", ?"([^"]*)"[^\ue200\ue201]*\ue201')
_SPAN_MARKS = re.compile("[\ue203-\ue206]")


def is_conversation(item: Record) -> bool:
    nodes = record(item.get("mapping")).values()
    return any("author" in record(record(node).get("message")) for node in nodes)


def read(item: Record) -> Conversation:
    conversation = Conversation(string(item.get("title")))
    nodes = {key: record(node) for key, node in record(item.get("mapping")).items()}
    last = string(item.get("current_node"))
    branch = branch_to(last if last in nodes else _latest_leaf(nodes), nodes, "parent")
    if len(branch) < len(nodes):
        conversation.warnings.append(OTHER_BRANCHES)
    for node in branch:
        message = record(node.get("message"))
        content = record(message.get("content"))
        role = string(record(message.get("author")).get("role"))
        date = date_of(message.get("create_time") or item.get("create_time"))
        if role == "assistant" and string(message.get("recipient")).startswith("canmore."):
            conversation.add(role, date, _canvas_text("".join(_parts(content))))
        elif _is_shown(message, role):
            files = records(record(message.get("metadata")).get("attachments"))
            markers = [writer.not_read("attached file")] if files else []
            conversation.add(role, date, [*_parts(content), *markers])
        elif content and any(_parts(content)):
            conversation.warnings.append(WORKINGS)
    return conversation


def _latest_leaf(nodes: dict[str, Record]) -> str:
    parents = {string(node.get("parent")) for node in nodes.values()}
    times = {
        key: date_of(record(node.get("message")).get("create_time"))
        for key, node in reversed(nodes.items())
        if key not in parents
    }
    return max(times, key=lambda key: times[key], default="")


def _is_shown(message: Record, role: str) -> bool:
    return (
        role in ("user", "assistant")
        and message.get("recipient") in (None, "all")
        and record(message.get("content")).get("content_type") not in _NOT_SHOWN
        and not record(message.get("metadata")).get("is_visually_hidden_from_conversation")
    )


def _parts(content: Record) -> list[str]:
    parts = content.get("parts")
    if isinstance(parts, list):
        return [_part(part) for part in parts]
    return [string(content["text"]) if "text" in content else writer.not_read("part of a message")]


def _part(part: object) -> str:
    if not isinstance(part, dict):
        return _SPAN_MARKS.sub("", _REFERENCE.sub("", _ENTITY.sub(r"\1", string(part))))
    if "text" in part:  # what was said aloud
        return string(part["text"])
    kind = string(part.get("content_type"))
    if "audio" in kind:  # its transcription is a part of its own
        return ""
    return writer.not_read("picture" if "image" in kind else "part of a message")


def _canvas_text(call: str) -> list[str]:
    """Return what the assistant wrote into a document beside the chat."""
    with suppress(ValueError):
        arguments = record(json.loads(call))
        changes = [string(each.get("replacement")) for each in records(arguments.get("updates"))]
        if any(written := [string(arguments.get("content")), *changes]):
            return written
    return [writer.not_read("part of a message")]
