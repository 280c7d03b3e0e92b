"""Show memories to a person."""

from citevault.cli.findings import say_findings
from citevault.cli.terminal import say, say_reference, say_wrapped
from citevault.evidence.source import JUDGES
from citevault.memory.remember import Remembered
from citevault.memory.views import Memory, MemoryList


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
        say(f"{memory.id}  {' · '.join(_details(memory))}", dim=True)
        say_wrapped(memory.content, "  ")
        if memory.citations:
            judge = JUDGES.get(memory.judged_by or "")
            say(f"    {memory.support}, {judge}" if judge else f"    {memory.support}", dim=True)
        for citation in memory.citations:
            say_reference(citation, "    ")


def _details(memory: Memory) -> list[str]:
    details: list[str] = [memory.state]
    if memory.stale:
        details.append("stale")
    if memory.private:
        details.append("private")
    details.append(f"{memory.author}, {memory.time[:10]}")
    if memory.project:
        details.append(f"project {memory.project}")
    if memory.tags:
        details.append(" ".join(f"#{tag}" for tag in memory.tags))
    if memory.ended:
        details.append(f"ended {memory.ended} by {memory.ended_by}")
    elif memory.expires:
        details.append(f"until {memory.expires}")
    if memory.successor:
        details.append(f"now {memory.successor}")
    return details
