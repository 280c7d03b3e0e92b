"""What is masked or skipped as a credential in text that is meant to be public, and the cost."""

import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from unittest import mock

from datasets import community, data_folder, records

from citevault import Extraction, Vault
from citevault.evidence.secrets import mask
from citevault.sources import credential_files, mask_secrets, skips

DOCS = Path(__file__).parents[1] / "docs"
ROUNDS = 3


def markdown_in(folder: Path) -> Iterator[tuple[str, str]]:
    for file in sorted(folder.rglob("*.md")):
        if file.is_file():
            yield str(file.relative_to(folder)), file.read_text("utf-8", errors="replace")


def labelled_sets(data: Path) -> Iterator[tuple[str, str]]:
    """Each record as a document, with a field to a line."""
    for file in sorted(data.glob("*/*.jsonl")):
        for number, record in enumerate(records(file), 1):
            fields = (v if isinstance(v, str) else json.dumps(v) for v in record.values())
            yield f"{file.parent.name}/{file.stem}-{number}.md", "\n".join(fields)


def report(what: str, texts: Iterator[tuple[str, str]]) -> None:
    """Print the counts, and each masked line so that it can be judged."""
    documents = lines = masked_lines = skipped = 0
    for name, text in texts:
        masked = mask(text)
        documents += 1
        lines += text.count("\n") + 1
        masked_lines += len(masked.lines)
        is_named = skips.by_name(Path(name).name, is_folder=False, named=True)
        if is_named or credential_files.is_one(name, text, masked):
            skipped += 1
            print(f"  {name}: skipped")
        for line in masked.lines:
            print(f"  {name}:{line}: {masked.text.splitlines()[line - 1].strip()[:120]}")
    print(f"{what}: {masked_lines} of {lines:,} lines masked, {skipped} of {documents:,} skipped")


def added_cost(corpus: Path) -> float:
    """The processor time of masking over that of the rest of one `add`, all in this process."""
    seconds = 0.0
    real = mask_secrets.masked

    def timed(name: str, extraction: Extraction) -> Extraction:
        nonlocal seconds
        began = time.process_time()
        try:
            return real(name, extraction)
        finally:
            seconds += time.process_time() - began

    with (
        tempfile.TemporaryDirectory() as scratch,
        Vault.open(scratch, create=True) as vault,
        mock.patch("citevault.sources.read_in_parallel.PARALLEL_BYTES", 10**12),
        mock.patch.object(mask_secrets, "masked", timed),
    ):
        began = time.process_time()
        vault.add(corpus, embed=False)
        return seconds / (time.process_time() - began - seconds)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        corpus = community(Path(scratch))
        report("community", markdown_in(corpus))
        report("Obsidian vaults", markdown_in(data_folder() / "vaults"))
        report("labelled sets", labelled_sets(data_folder()))
        report("these docs", markdown_in(DOCS))
        cost = median(added_cost(corpus) for _ in range(ROUNDS))
        print(f"Masking adds {cost:.1%} to the processor time of `add --no-embed`")


if __name__ == "__main__":
    main()
