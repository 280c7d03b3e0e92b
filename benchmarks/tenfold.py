"""The community corpus beside ten times as much of it."""

import random
import re
import tempfile
from pathlib import Path
from statistics import median

from datasets import community
from programs import CITEVAULT, QUERIES, keyword_server, measure, new_vault, warm

COPIES = 10
REPLACED = 0.2
ROUNDS = 3
WORD = re.compile(rb"(?<= )[a-z]+(?= )")


def multiply(corpus: Path, into: Path) -> None:
    """Copy the corpus. All copies but the first have a fifth of their plain words swapped."""
    texts = {file.relative_to(corpus): file.read_bytes() for file in sorted(corpus.rglob("*.md"))}
    words = [word for text in texts.values() for word in WORD.findall(text)]
    pick = random.Random(0)

    def replaced(word: re.Match[bytes]) -> bytes:
        return pick.choice(words) if pick.random() < REPLACED else word[0]

    for copy in range(COPIES):
        for name, text in texts.items():
            file = into / str(copy) / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(WORD.sub(replaced, text) + b"\n%d\n" % copy if copy else text)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        folders = community(home), home / "tenfold"
        multiply(*folders)

        def add(folder: Path, vault: str, *, watch: bool = False) -> tuple[float, float]:
            new_vault(home / vault)
            command = [CITEVAULT, "add", str(folder), "--no-embed", "--json", "--vault", vault]
            return measure(command, home, watch=watch)

        def search(query: str, vault: str) -> float:
            command = [CITEVAULT, "search", query, "--mode=keyword", "--vault", vault]
            seconds, _ = measure(command, home)
            return seconds

        vaults = ("one", "ten")
        memory = [add(f, vault, watch=True)[1] for f, vault in zip(folders, vaults, strict=True)]
        adds = [[add(f, f"{f.name}-{number}")[0] for f in folders] for number in range(ROUNDS)]
        cold = [[search(query, vault) for vault in vaults] for query in QUERIES]
        times, _ = warm([keyword_server(vault) for vault in vaults], home, ROUNDS)
    figures = {
        "add, s": map(median, zip(*adds, strict=True)),
        "add, MB": memory,
        "cold search, s": map(median, zip(*cold, strict=True)),
        "warm search, s": map(median, times),
    }
    for name, (one, ten) in figures.items():
        print(f"{name}: {one:.4g} and {ten:.4g}, or {ten / one:.2f} times")


if __name__ == "__main__":
    main()
