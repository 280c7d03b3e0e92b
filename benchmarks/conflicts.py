"""What `citevault conflicts` finds in a real handbook with planted contradictions, and its time."""

import argparse
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from datasets import community, records

from citevault import Vault
from citevault.evidence.markup import plain
from citevault.evidence.sentences import sentence_spans

PLANTED = Path(__file__).with_name("conflicts_planted.jsonl")
NO_MODELS = '[encoders]\ndownload = false\nfolder = "no-models"\n'
# Whether vectors are stored, and the settings.
MODES = {"default": (True, ""), "no vectors": (False, ""), "no models": (False, NO_MODELS)}
# What opens a quote, a callout or a list item is no part of its sentence.
LINE_MARKERS = re.compile(r"^[\s>]*(?:\[!\w+\][+-]? *|(?:[-*]|\d+\.) +)?")
Row = dict[str, Any]


def sentence_of(folder: Path, row: Row) -> str:
    """The sentence to plant: a reworded one, or the handbook's own with one change."""
    if "reworded" in row:
        return str(row["reworded"])
    for line in (folder / f"{row['source']}.md").read_text("utf-8").splitlines():
        text = plain(LINE_MARKERS.sub("", line), "markdown")
        for start, end in sentence_spans(text):
            if row["words"] in text[start:end]:
                old, new = row["change"]
                return text[start:end].replace(old, new, 1)
    raise SystemExit(f"{row['source']} does not say {row['words']!r}.")


def plant(folder: Path, rows: list[Row]) -> list[str]:
    """Add each row's sentence to the end of a note, or to a new one. Returns the sentences."""
    sentences = [sentence_of(folder, row) for row in rows]
    for row, sentence in zip(rows, sentences, strict=True):
        note = folder / f"{row['into']}.md"
        before = note.read_text("utf-8") if note.exists() else f"# {note.stem}\n"
        note.write_text(f"{before}\n\n{sentence}\n", "utf-8")
    return sentences


@contextmanager
def copy_of(folder: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, folder.name)
        for file in folder.rglob("*.md"):
            target = copy / file.relative_to(folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
        yield copy


@contextmanager
def vault_of(folder: Path, *, embed: bool = True, settings: str = "") -> Iterator[Vault]:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "citevault.toml").write_text(settings, "utf-8")
        with Vault.open(scratch) as vault:
            vault.add(folder, embed=embed)
            yield vault


def planted(handbook: Path, name: str, mode: str) -> None:
    """A contradiction is found if it is one side, and the other has the words that it denies."""
    rows = [row for row in records(PLANTED) if row["set"] == name]
    embed, settings = MODES[mode]
    with copy_of(handbook) as folder:
        sentences = plant(folder, rows)
        with vault_of(folder, embed=embed, settings=settings) as vault:
            findings = vault.conflicts.find().findings
    sure = [finding for finding in findings if not finding.doubtful]
    for grade, counted in (("all", findings), ("not doubtful", sure)):
        pairs = [[side.claim.text for side in finding.sides] for finding in counted]
        pairs += [pair[::-1] for pair in pairs]
        found = [
            row
            for row, sentence in zip(rows, sentences, strict=True)
            if any(one == sentence and row["words"] in other for one, other in pairs)
        ]
        reworded = sum("reworded" in row for row in found)
        others = sum(not set(pair) & set(sentences) for pair in pairs) // 2
        print(
            f"conflicts, {name}, {mode}, {grade}: {len(found)} of {len(rows)} found,"
            f" {reworded} of them reworded; {others} findings with no planted side"
        )


def timed(vault: Vault, label: str) -> None:
    wall, processor = time.perf_counter(), time.process_time()
    count = len(vault.conflicts.find().findings)
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    print(f"conflicts, {label}: {count} findings, {wall:.1f} s, {processor:.1f} s of processor")


def untouched(handbook: Path) -> None:
    """Print the first findings, for a reader to label."""
    with copy_of(handbook) as folder, vault_of(folder) as vault:
        timed(vault, "untouched")
        timed(vault, "again")
        for finding in vault.conflicts.list().findings[:20]:
            print(finding.message)
            print(*(f"  {side.origin}: {side.claim.text}\n" for side in finding.sides), sep="")
        with (folder / "Home.md").open("a", encoding="utf-8") as note:
            note.write("\n\nA shared vault can have up to 35 collaborators.\n")
        timed(vault, "after one edit")


def tenfold(data: Path, every: int) -> None:
    """Time one in `every` files of the community corpus, and a tenth as many."""
    for step in (10 * every, every):
        with tempfile.TemporaryDirectory() as scratch:
            folder = community(Path(scratch), data)
            for number, file in enumerate(sorted(folder.rglob("*.md"), key=_size)):
                if number % step != step // 2:
                    file.unlink()
            size = sum(map(_size, folder.rglob("*.md")))
            with vault_of(folder) as vault:
                timed(vault, f"{size / 1e6:.2f} MB")


def _size(file: Path) -> int:
    return file.stat().st_size


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path, help="the folder that docs/benchmarks.md describes")
    sets = dict.fromkeys(row["set"] for row in records(PLANTED))
    parts = [*sets, "untouched", "tenfold"]
    parser.add_argument("--only", choices=parts, action="append", help="a set's name, or a part")
    parser.add_argument("--mode", choices=list(MODES), default="default", help="for the sets")
    parser.add_argument("--every", type=int, default=4, help="for tenfold: the larger sample")
    arguments = parser.parse_args()
    obsidian_help = arguments.data / "vaults" / "obsidian-help"
    for part in arguments.only or parts:
        if part == "untouched":
            untouched(obsidian_help)
        elif part == "tenfold":
            tenfold(arguments.data, arguments.every)
        else:
            planted(obsidian_help, part, arguments.mode)
