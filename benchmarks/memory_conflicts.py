"""How often approving a memory supersedes the one that it outdates, and how often another."""

from collections import defaultdict
from pathlib import Path

from datasets import share, vault_of


def main() -> None:
    lines = Path(__file__).with_name("memory_pairs.txt").read_text(encoding="utf-8").splitlines()
    superseded = defaultdict(list)
    with vault_of({"empty.md": ""}) as vault:
        for project, line in enumerate(lines[1:]):
            label, *pair = line.split(" | ")
            for content in pair:
                proposal = vault.memory.remember(content, project=str(project))
                [committed] = vault.review.approve(proposal.id).published
            superseded[label].append(bool(committed.supersedes))
            if bool(committed.supersedes) != (label == "outdates"):
                print(f"wrong: {line}")
    print(f"Outdated memories superseded: {share(superseded['outdates'])}")
    print(f"Look-alikes superseded: {share(superseded['stays'])}")


if __name__ == "__main__":
    main()
