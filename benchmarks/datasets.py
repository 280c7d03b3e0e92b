"""Read the labelled sets, and put documents into a scratch vault."""

import argparse
import json
import tarfile
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import mean
from typing import Any

from citevault import Vault


def data_folder() -> Path:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path, help="the folder that docs/benchmarks.md describes")
    folder: Path = parser.parse_args().data
    return folder


def community(scratch: Path, data: Path | None = None) -> Path:
    """Unpack the community corpus, and return its folder."""
    with tarfile.open((data or data_folder()) / "community.tar.xz") as archive:
        archive.extractall(scratch, filter="data")
    return scratch / "community"


def share(outcomes: Sequence[bool]) -> str:
    """Format the share of true outcomes, with its 95% Wilson interval."""
    n = len(outcomes)
    p = mean(outcomes)
    z = 1.96
    centre = (p + z * z / (2 * n)) / (1 + z * z / n)
    reach = z * (p * (1 - p) / n + z * z / (4 * n * n)) ** 0.5 / (1 + z * z / n)
    return f"{p:.3f} ({centre - reach:.2f} to {centre + reach:.2f}, n={n})"


def records(file: Path) -> list[dict[str, Any]]:
    with file.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def abstracts(corpus: Path) -> dict[str, str]:
    """Return a BEIR corpus as Markdown files, by name."""
    return {f"{r['_id']}.md": f"# {r['title']}\n\n{r['text']}\n" for r in records(corpus)}


@contextmanager
def vault_of(files: Mapping[str, str], *, embed: bool = True) -> Iterator[Vault]:
    """Make a temporary vault whose sources are `docs/NAME`."""
    with tempfile.TemporaryDirectory() as scratch:
        docs = Path(scratch, "docs")
        docs.mkdir()
        for name, text in files.items():
            (docs / name).write_text(text, encoding="utf-8")
        with Vault.open(Path(scratch, "vault"), create=True) as vault:
            if warnings := vault.add(docs, embed=embed).warnings:
                raise SystemExit("\n".join(warnings))
            yield vault
