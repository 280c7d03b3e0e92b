"""Read a conversation that Claude exported: a list of messages, which may name their parents."""

from citevault.sources.formats import writer
from citevault.sources.formats.chats.conversation import (
    OTHER_BRANCHES,
    WORKINGS,
    Conversation,
    branch_to,
)
from citevault.sources.formats.json_text import Record, record, records, string

_PARENT = "parent_message_uuid"
_WORKINGS = ("thinking", "redacted_thinking", "tool_use", "tool_result", "token_budget")
# The tools whose input is a document that the person sees, and the fields that hold its text.
_WRITING_TOOLS = ("artifacts", "create_file")
_WRITTEN = ("content", "new_str", "file_text")


def is_conversation(item: Record) -> bool:
    return any("sender" in message for message in records(item.get("chat_messages")))


def read(item: Record) -> Conversation:
    conversation = Conversation(string(item.get("name")))
    messages = records(item.get("chat_messages"))
    branch = _kept_branch(messages, string(item.get("current_leaf_message_uuid")))
    if len(branch) < len(messages):
        conversation.warnings.append(OTHER_BRANCHES)
    for message in branch:
        sender = string(message.get("sender"))
        speaker = "user" if sender == "human" else sender
        date = string(message.get("created_at"))
        # Where there are blocks, `text` has them all run together, the reasoning included.
        blocks = records(message.get("content")) or [{"type": "text", "text": message.get("text")}]
        said = [_block_text(block, conversation) for block in blocks]
        attached = {
            string(file.get("file_name")): string(file.get("extracted_content"))
            for file in records(message.get("attachments"))
        }
        files = records(message.get("files"))
        if not all(attached.get(string(file.get("file_name"))) for file in files):
            said.append(writer.not_read("attached file"))
        conversation.add(speaker, date, said)
        for file in records(message.get("attachments")):
            text = string(file.get("extracted_content")) or writer.not_read("attached file")
            name = string(file.get("file_name")) or "text"
            conversation.add(f"{name}, attached by {speaker}", date, [text])
    return conversation


def _kept_branch(messages: list[Record], last: str) -> list[Record]:
    """An export that does not say which branch was shown has that of the latest message."""
    by_id = {string(message.get("uuid")): message for message in messages}
    if not any(message.get(_PARENT) for message in messages):
        return messages
    if last not in by_id:
        last = max(reversed(by_id), key=lambda key: string(by_id[key].get("created_at")))
    return branch_to(last, by_id, _PARENT)


def _block_text(block: Record, conversation: Conversation) -> str:
    if block.get("type") == "tool_use" and block.get("name") in _WRITING_TOOLS:
        return "".join(string(record(block.get("input")).get(name)) for name in _WRITTEN)
    if block.get("type") in _WORKINGS:
        conversation.warnings.append(WORKINGS)
        return ""
    return string(block["text"]) if "text" in block else writer.not_read("part of a message")
