"""What `remember`, recall and `ask` cost in a running process, at 10,000 and 100,000 memories."""

import itertools
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import median

from citevault import Vault
from citevault.memory import duplicates, propose, transitions
from citevault.review import items

SIZES = (10_000, 100_000)
ROUNDS = 25
_SYLLABLES = ["ba", "ko", "mi", "ru", "te", "lo", "vi", "zu", "ne", "da", "fo"]
NAMES = ["".join(parts) + "x" for parts in itertools.product(_SYLLABLES, repeat=4)]
# Every memory has the word "service", and a tenth of them share each other word: the hard case.
FACTS = [
    "The {} service listens on port {}.",
    "The {} service keeps its logs for {} days.",
    "The {} service has a timeout of {} seconds.",
    "The {} service runs on {} replicas.",
    "The {} service accepts uploads of up to {} MB.",
    "The {} service caches results for {} minutes.",
    "The {} service retries a failed job {} times.",
    "The {} service costs {} euros a month.",
    "The {} service raises an alert after {} errors.",
    "The {} service is backed up every {} hours.",
]


def fact(at: int, change: int = 0) -> str:
    return FACTS[at % len(FACTS)].format(NAMES[at // len(FACTS)], 2 + at % 97 + change)


def fill(vault: Vault, size: int) -> None:
    """Commit memories as approvals would, but in one transaction and unaudited, to save hours."""
    context = vault._context
    with context.db.write() as tx:
        for at in range(size):
            record = propose.draft(context, fact(at))
            item = items.add(tx, "memory", record.content, str(at), record.author, {}, [])
            items.close(tx, item, "approved", record.author)
            record = replace(record, id=item.id, key=duplicates.key_of(record), created_at=tx.now())
            transitions.commit(tx, transitions.enter(tx, record), record.author, tx.now())
    assert not vault.sync().warnings


def one_round(vault: Vault, size: int, step: int) -> dict[str, float]:
    at = step * (size // (ROUNDS + 1)) // len(FACTS) * len(FACTS)
    question = f"Which port does the {NAMES[at // len(FACTS)]} service listen on?"
    remember = vault.memory.remember

    def recalled(mode: str) -> bool:
        return fact(at) in [hit.quote for hit in vault.search(question, mode=mode).hits]

    actions = {
        # Now and then a false alarm holds one back for review, at the same cost.
        "remember, a new fact": lambda: remember(fact(size + step)).state != "duplicate",
        "recall, after that": lambda: recalled("auto"),
        "recall": lambda: recalled("auto"),
        "recall, hybrid": lambda: recalled("hybrid"),
        "recall, keyword": lambda: recalled("keyword"),
        "remember, a repeat": lambda: remember(fact(at)).state == "duplicate",
        "ask": lambda: fact(at) in vault.ask(question).text,
        "remember, a conflict": lambda: remember(fact(at, 1)).findings[0].code == "conflict",
    }
    times = {}
    for name, action in actions.items():
        start = time.perf_counter()
        assert action(), name
        times[name] = time.perf_counter() - start
    return times


def main() -> None:
    costs = defaultdict(list)
    for size in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            policy = '[memory]\nauto_approve_principals = ["owner"]'
            Path(scratch, "citevault.toml").write_text(policy, encoding="utf-8")
            with Vault.open(scratch) as vault:
                fill(vault, size)
                rounds = [one_round(vault, size, step) for step in range(ROUNDS + 1)][1:]
        for name in rounds[0]:
            costs[name].append(1000 * median(times[name] for times in rounds))
    for name, (small, large) in costs.items():
        print(f"{name}: {small:.1f} ms, then {large:.1f} ms; ratio {large / small:.2f}")


if __name__ == "__main__":
    main()
