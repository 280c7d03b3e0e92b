"""Write a briefing of memories for an agent that starts work, within a budget of tokens."""

from dataclasses import dataclass
from itertools import chain, zip_longest

from citevault.context import Context
from citevault.errors import InvalidInput
from citevault.evidence import token_estimate
from citevault.index.filters import project_key
from citevault.memory import differing, records, staleness
from citevault.memory.records import Record
from citevault.store import marks

LEAST_BUDGET = 50
_HEAD = "Approved memories:\n"
_TAIL = "({:,} more were left out. Search finds them.)\n"


@dataclass(frozen=True)
class Brief:
    text: str
    memories: list[str]
    """Their ids."""
    tokens: int
    left_out: int
    warnings: list[str]


def brief(context: Context, project: str | None, budget: int) -> Brief:
    """Fill the budget with the newest memories of the project and of no project. None is stale."""
    validate_budget(budget)
    # A line takes over ten tokens, so no more than these could fit.
    groups, total = _newest(context, project, limit=budget // 5)
    stale = staleness.among(context, chain(*groups))
    in_turns = [memory for turn in zip_longest(*groups) for memory in turn if memory]
    room = budget - token_estimate.estimate(_HEAD + _TAIL.format(total))
    lines: dict[str, str] = {}
    newer = differing.newer_than(context, [memory.name for memory in in_turns])
    for memory in differing.newest_first(in_turns, lambda memory: memory.name, newer):
        successor = newer.get(memory.name)
        if successor and successor.id not in lines:  # alone, it would pass for the last word
            continue
        line = _line(memory, is_older=bool(successor))
        size = token_estimate.estimate(line)
        if memory.id not in stale and size <= room:
            lines[memory.id] = line
            room -= size
    text = _HEAD + "".join(lines.values()) if lines else ""
    left_out = total - len(lines)
    if left_out:
        text += _TAIL.format(left_out)
    return Brief(
        text=text,
        memories=list(lines),
        tokens=token_estimate.estimate(text),
        left_out=left_out,
        warnings=[f"Memory {memory} is stale, and was left out." for memory in stale],
    )


def validate_budget(budget: int) -> None:
    if budget < LEAST_BUDGET:
        hint = f"It must be at least {LEAST_BUDGET} tokens."
        raise InvalidInput(f"The budget is {budget}.", hint)


def _newest(context: Context, project: str | None, limit: int) -> tuple[list[list[Record]], int]:
    """The newest memories of the project and those of no project, and how many there are in all."""
    visibilities = context.principal.visibilities
    live = f"project_key = ? AND state = 'committed' AND visibility IN ({marks(visibilities)})"
    keys = dict.fromkeys([project_key(project), ""])
    with context.db.read() as tx:
        count = f"SELECT count(*) FROM memories WHERE {live}"
        total = sum(tx.value(count, key, *visibilities) for key in keys)
        newest = f"{live} ORDER BY number DESC LIMIT ?"
        groups = [records.where(tx, newest, key, *visibilities, min(limit, total)) for key in keys]
    return groups, total


def _line(memory: Record, *, is_older: bool) -> str:
    """Format a memory on one line, so that its text cannot pass for a second memory."""
    bullet = "  - Older:" if is_older else "-"
    return f"{bullet} {' '.join(memory.content.split())} [{memory.name} ({memory.attribution})]\n"
