"""What an agent should know when it starts, within a budget."""

from dataclasses import dataclass
from itertools import chain

from citevault.context import Context
from citevault.errors import InvalidInput
from citevault.evidence import token_estimate
from citevault.index.filters import project_key
from citevault.memory import records, staleness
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
    """The project's memories and those of no project, in turns and newest first."""
    if budget < LEAST_BUDGET:
        raise InvalidInput(
            f"The budget is {budget}.", f"It must be at least {LEAST_BUDGET} tokens."
        )
    seen = context.principal.visibilities
    live = f"project_key = ? AND state = 'committed' AND visibility IN ({marks(seen)})"
    keys = dict.fromkeys([project_key(project), ""])
    with context.db.read() as tx:
        count = f"SELECT count(*) FROM memories WHERE {live}"
        total = sum(tx.value(count, key, *seen) for key in keys)
        # A line takes over ten tokens, so no more than these could fit.
        newest = f"{live} ORDER BY number DESC LIMIT ?"
        groups = [records.where(tx, newest, key, *seen, min(budget // 5, total)) for key in keys]
    stale = staleness.among(context, chain(*groups))
    ranked = sorted((at, g, m) for g, group in enumerate(groups) for at, m in enumerate(group))
    room = budget - token_estimate.estimate(_HEAD + _TAIL.format(total))
    lines: dict[str, str] = {}
    for _, _, memory in ranked:
        if (
            memory.id not in stale
            and (size := token_estimate.estimate(line := _line(memory))) <= room
        ):
            lines[memory.id] = line
            room -= size
    left_out = total - len(lines)
    text = _HEAD * bool(lines) + "".join(lines.values()) + _TAIL.format(left_out) * bool(left_out)
    warnings = [f"Memory {memory} is stale, and was left out." for memory in stale]
    return Brief(text, list(lines), token_estimate.estimate(text), left_out, warnings)


def _line(memory: Record) -> str:
    """On one line, so that no memory can pass for another."""
    return f"- {' '.join(memory.content.split())} [{memory.name} ({memory.said})]\n"
