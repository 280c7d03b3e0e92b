"""How often the audit finds the memory that a new one outdates, and how often another."""

from collections import defaultdict
from pathlib import Path

from datasets import share, vault_of

FILES = ("memory_pairs.txt", "memory_reworded_tuning.txt", "memory_reworded_held_out.txt")
DIFFERS = ("conflict", "partial_conflict")


def main() -> None:
    for name in FILES:
        lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
        pairs = [line.split(" | ") for line in lines[1:]]
        print(name)
        in_pairs(pairs)
        if name != FILES[0]:  # whose first memories conflict with each other
            in_a_crowd(pairs)


def in_pairs(pairs: list[list[str]]) -> None:
    """Approve each pair in a project of its own."""
    found, superseded = defaultdict(list), defaultdict(list)
    with vault_of({"empty.md": ""}) as vault:
        for project, (label, *pair) in enumerate(pairs):
            for content in pair:
                proposal = vault.memory.remember(content, project=str(project))
                [committed] = vault.review.approve(proposal.id).published
            found[label].append(any(finding.code in DIFFERS for finding in proposal.findings))
            superseded[label].append(bool(committed.supersedes))
            if found[label][-1] != (label == "outdates"):
                print(f"  wrong: {label} | {' | '.join(pair)}")
    for label in found:
        print(f"  {label}: found {share(found[label])}, superseded {share(superseded[label])}")


def in_a_crowd(pairs: list[list[str]]) -> None:
    """Commit all the first memories to one project, and propose each second one among them."""
    found, false_alarms = [], []
    with vault_of({"empty.md": ""}) as vault:
        ids = {}
        for first in dict.fromkeys(first for _, first, _ in pairs):
            ids[first] = vault.memory.remember(first).id
            vault.review.approve(ids[first], keep_both=True)
        for label, first, second in pairs:
            proposal = vault.memory.remember(second)
            named = {finding.id for finding in proposal.findings if finding.code in DIFFERS}
            right = {ids[first]} if label == "outdates" else set()
            if right:
                found.append(right <= named)
            false_alarms.append(bool(named - right))
            vault.memory.forget(proposal.id)
    print(f"  among {len(ids)} memories: found {share(found)}, false alarms {share(false_alarms)}")


if __name__ == "__main__":
    main()
