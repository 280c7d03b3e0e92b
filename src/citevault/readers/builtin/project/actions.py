"""List, read and search a project's files."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import get_args

from citevault.encoders import Encoders
from citevault.errors import CitevaultError, NotADocument
from citevault.evidence.code.structure import read_code
from citevault.evidence.code.usages import Role, usages
from citevault.evidence.context import as_line
from citevault.evidence.lines import split_lines, with_lf
from citevault.evidence.secrets import without_credentials
from citevault.evidence.terms import term_set
from citevault.index.code.locate import Locator
from citevault.index.code.question import read_question
from citevault.readers.builtin.project.tree import Tree
from citevault.readers.operation import ROWS, Excerpt, Observed, ReadFailed, Request

# How many lines are read if no end is given, and at most.
LINES = 120
MOST_LINES = 400
# An exact search parses this many of the files that have its text.
PARSED_FILES = 200
NAMED_FAILURES = 3
_ROLES = get_args(Role)


def listing(tree: Tree, request: Request) -> Observed:
    """List one level of a folder, with the number of files in each subfolder."""
    missing: list[str] = []
    folders: Counter[str] = Counter()
    files: list[dict[str, object]] = []
    depth = len(Path(request.arguments.get("path", "")).parts)
    for seen in tree.files(missing):
        parts = tree.relative(seen).split("/")
        if len(parts) > depth + 1:
            folders["/".join(parts[: depth + 1])] += 1
        else:
            size = seen.status.st_size if seen.status else None
            files.append({"file": "/".join(parts), "bytes": size})
    rows = [*({"folder": name, "files": count} for name, count in folders.items()), *files]
    return Observed(rows[request.arguments["offset"] :], missing=missing[:ROWS], folder=tree.root)


def excerpt(tree: Tree, request: Request) -> Excerpt:
    """Read a range of lines from one file."""
    given = request.arguments
    seen = next(tree.files([]), None)
    if not seen or seen.path != tree.within:
        raise ReadFailed("unavailable", f"{given['path']} is not a file that can be read.")
    try:
        text = tree.text(seen)
    except NotADocument as error:
        raise ReadFailed("forbidden", f"{given['path']} is not read. {error}") from error
    count = len(split_lines(text))
    start = given["start_line"]
    wanted = min(given.get("end_line", count), count)
    if start > wanted:
        raise ReadFailed("unavailable", f"{given['path']} has no such lines; it has {count:,}.")
    end = min(wanted, start - 1 + (MOST_LINES if "end_line" in given else LINES))
    missing = []
    if end < wanted:
        missing.append(f"Only lines {start}-{end} of {count:,} were read.")
    return Excerpt(
        name=f"{tree.name}/{tree.relative(seen)}",
        path=seen.path,
        text=text,
        start_line=start,
        end_line=end,
        imprint=tree.imprint(tree.relative(seen)),
        missing=missing,
    )


def search(tree: Tree, request: Request) -> Observed:
    """Find the lines that have a text exactly, or else the code that best answers its words."""
    missing: list[str] = []
    texts = _texts(tree, request, missing)
    if request.arguments["exact"]:
        found = _search_exactly(texts, request.arguments["text"])
    else:
        found = _search_loosely(dict(texts), request.arguments["text"], tree.encoders)
    imprints = [tree.imprint(name) for name in {str(row["file"]) for row in found.rows}]
    return replace(found, missing=missing[:ROWS], folder=tree.root, imprints=imprints)


def _search_exactly(texts: Iterator[tuple[str, str]], sought: str) -> Observed:
    """List the lines that have the text. For a name, those that define or set it come first."""
    folded = sought.casefold()
    hits: list[tuple[int, dict[str, object]]] = []
    total = 0
    files = 0
    for name, written in texts:
        if folded not in written.casefold():
            continue
        # Masked whole, since one line from the middle of a key would not be recognised later.
        text = without_credentials(written)
        files += 1
        code = read_code(name, text) if files <= PARSED_FILES else None
        ranks: dict[int, int] = {}
        if code and sought.isidentifier():
            for usage in usages(name, text, sought):
                ranks[usage.line] = min(
                    _ROLES.index(usage.role), ranks.get(usage.line, len(_ROLES))
                )
            stubs = [each.line for each in code.definitions if each.is_stub and each.name == sought]
            ranks |= dict.fromkeys(stubs, _ROLES.index("declares"))
        for number, line in enumerate(text.split("\n"), 1):
            if folded in line.casefold():
                total += 1
                row: dict[str, object] = {"file": name, "line": number, "text": line.strip()}
                if code:
                    row["in"] = as_line([scope.label for scope in code.scopes(number, number)])
                hits.append((ranks.get(number, len(_ROLES)), row))
        hits = sorted(hits, key=lambda hit: hit[0])[:ROWS]
    return Observed([row for _, row in hits], total)


def _search_loosely(files: dict[str, str], words: str, encoders: Encoders) -> Observed:
    """List the stretches of code that answer, and then the best lines of some further ones."""
    question = read_question(words)
    locator = Locator(question, files, prepare=without_credentials)
    found = locator.locate(encoders)
    rows = []
    for stretch in [*found.stretches, *found.further][:ROWS]:
        lines = locator.text(stretch.file).split("\n")
        best = max(
            range(stretch.first, stretch.last + 1),
            key=lambda number: len(term_set(lines[number - 1]).intersection(question.terms)),
        )
        row: dict[str, object] = {"file": stretch.file, "line": best}
        if stretch in found.stretches:
            row["read"] = f"{stretch.first}-{stretch.last}"
            if found.is_doubtful:
                row["match"] = "closest"
        rows.append(row | {"text": lines[best - 1].strip()})
    return Observed(rows, notes=found.notes)


def _texts(tree: Tree, request: Request, missing: list[str]) -> Iterator[tuple[str, str]]:
    """Yield each file's name and unmasked text. What is not searched is appended to `missing`."""
    deadline = time.monotonic() + 0.5 * request.seconds
    left = request.max_bytes
    unread = []
    for seen in tree.files(missing):
        if time.monotonic() > deadline or left < 0:
            missing.append(f"The search ran out of time or bytes at {tree.relative(seen)}.")
            break
        try:
            text = tree.text(seen)
        except NotADocument:
            continue
        except CitevaultError as error:
            unread.append(f"{tree.relative(seen)} was not searched. {error}")
            continue
        left -= len(text)
        yield tree.relative(seen), with_lf(text)
    missing += unread[:NAMED_FAILURES]
    if len(unread) > NAMED_FAILURES:
        missing.append(f"Nor were {len(unread) - NAMED_FAILURES:,} more.")
