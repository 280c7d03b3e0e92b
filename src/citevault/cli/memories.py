"""Show memories to a person."""

from citevault.cli.findings import say_findings
from citevault.cli.terminal import say, say_reference, say_wrapped
from citevault.memory.remember import Remembered
from citevault.memory.views import MemoryList


def say_remembered(remembered: Remembered) -> None:
    say(f"{remembered.state} {remembered.id}", bold=True)
    for old in remembered.supersedes:
        say(f"  superseded memory {old}")
    say_findings([f for f in remembered.findings if f.id not in remembered.supersedes])
    say_wrapped(remembered.message)


def say_memories(found: MemoryList) -> None:
    if not found.memories:
        say("No such memories. Those that await review: citevault review list")
    for memory in found.memories:
        about = [
            *(memory.state, memory.stale and "stale", memory.private and "private"),
            f"{memory.author}, {memory.time[:10]}",
            memory.project and f"project {memory.project}",
            " ".join(f"#{tag}" for tag in memory.tags),
            memory.expires and not memory.ended and f"until {memory.expires}",
            memory.ended and f"ended {memory.ended} by {memory.ended_by}",
            memory.successor and f"now {memory.successor}",
        ]
        say(
            f"{memory.id}  {' · '.join(note for note in about if isinstance(note, str) and note)}",
            dim=True,
        )
        say_wrapped(memory.content, "  ")
        for citation in memory.citations:
            say_reference(citation, "    ")
