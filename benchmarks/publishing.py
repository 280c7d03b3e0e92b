"""What one publication costs in a small wiki and in a large one, and what one change redrafts."""

import itertools
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from datasets import vault_of

from citevault import Vault

SIZES = (100, 1000)
ROUNDS = 15
_SYLLABLES = ["ba", "ko", "mi", "ru", "te", "lo", "vi", "zu", "ne", "da", "fo"]
NAMES = ["".join(parts).title() + "x" for parts in itertools.product(_SYLLABLES, repeat=3)]


def note(at: int) -> str:
    name, neighbour = NAMES[at], NAMES[at + 1]
    return (
        f"# {name}\n\n{name} is a pump station with {at + 2} valves.\n\n"
        f"{name} sends its overflow to {neighbour} during storms.\n\n"
        f"## Upkeep\n\nThe filters at {name} are replaced every {at % 9 + 2} weeks.\n"
    )


def redraft(vault: Vault, at: int) -> list[str]:
    """Change a sentence that one page cites. Returns the ids of the drafts that follow."""
    file = Path(vault.read(f"docs/{NAMES[at]}.md").path or "")
    file.write_text(note(at).replace("weeks", "days"), encoding="utf-8")
    return [draft.id for draft in vault.wiki.compile(limit=1).drafts]


def main() -> None:
    costs = []
    for size in SIZES:
        with vault_of({f"{NAMES[at]}.md": note(at) for at in range(size)}, embed=False) as vault:
            vault.wiki.compile(limit=size)
            published = len(vault.review.approve_all().published)
            within, whole = [], []
            for at in range(ROUNDS):
                [draft] = redraft(vault, 2 * at)
                start = time.perf_counter()
                assert vault.review.approve(draft).published
                within.append(time.perf_counter() - start)
                [draft] = redraft(vault, 2 * at + 1)
                command = [sys.executable, "-m", "citevault", "review", "approve", draft]
                start = time.perf_counter()
                subprocess.run([*command, "--vault", vault.path], check=True, capture_output=True)
                whole.append(time.perf_counter() - start)
            costs.append((median(within), median(whole)))
            file = Path(vault.read(f"docs/{NAMES[50]}.md").path or "")
            file.write_text(note(50).replace("storms", "floods"), encoding="utf-8")
            stale = {finding.page for finding in vault.check().findings}
            drafted = {draft.title for draft in vault.wiki.compile(limit=size).drafts}
            print(
                f"{published} pages: {costs[-1][0] * 1000:.0f} ms in process,"
                f" {costs[-1][1] * 1000:.0f} ms as a command; one change made {len(stale)} pages"
                f" stale, and redrafted {len(drafted)} ({len(drafted - stale)} others)"
            )
    small, large = costs
    print(f"Ratio: {large[0] / small[0]:.2f} in process, {large[1] / small[1]:.2f} as a command")


if __name__ == "__main__":
    main()
