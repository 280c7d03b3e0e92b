"""List, read and search a project's files."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from citevault.errors import CitevaultError, NotADocument
from citevault.evidence.lines import split_lines
from citevault.evidence.secrets import without_credentials
from citevault.evidence.terms import content_terms, term_set
from citevault.readers.builtin.project.tree import Tree
from citevault.readers.operation import ROWS, Excerpt, Observed, ReadFailed, Request

# How many lines are read if no end is given, and at most.
LINES = 120
MOST_LINES = 400
# In a loose search: how many files are looked into line by line, and how many lines each may give.
BEST_FILES = 30
FROM_ONE_FILE = 2
# Terms within this many lines of a line count towards it.
NEAR = 4
NAMED_FAILURES = 3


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
        missing=missing,
    )


def search(tree: Tree, request: Request) -> Observed:
    """Find the lines that have a text exactly, or else those that best match its words."""
    missing: list[str] = []
    texts = _texts(tree, request, missing)
    if request.arguments["exact"]:
        rows, total = _search_exactly(texts, request.arguments["text"].casefold())
        return Observed(rows, total, missing=missing[:ROWS], folder=tree.root)
    rows = _search_loosely(texts, content_terms(request.arguments["text"]))
    return Observed(rows, missing=missing[:ROWS], folder=tree.root)


def _search_exactly(
    texts: Iterator[tuple[str, str]], sought: str
) -> tuple[list[dict[str, object]], int]:
    """Return the first lines that have the text, and how many have it in all."""
    rows: list[dict[str, object]] = []
    total = 0
    for name, text in texts:
        if sought not in text.casefold():
            continue
        for number, line in enumerate(text.split("\n"), 1):
            if sought in line.casefold():
                total += 1
                if total <= ROWS:
                    rows.append({"file": name, "line": number, "text": line.strip()})
    return rows, total


def _texts(tree: Tree, request: Request, missing: list[str]) -> Iterator[tuple[str, str]]:
    """Yield each file's name and text. What is not searched is appended to `missing`."""
    deadline = time.monotonic() + 0.8 * request.seconds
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
        # Masked now, since one line from the middle of a key would not be recognised later.
        yield tree.relative(seen), without_credentials(text)
    missing += unread[:NAMED_FAILURES]
    if len(unread) > NAMED_FAILURES:
        missing.append(f"Nor were {len(unread) - NAMED_FAILURES:,} more.")


def _search_loosely(texts: Iterator[tuple[str, str]], terms: list[str]) -> list[dict[str, object]]:
    """Find the lines where the most of the rare terms are close together."""
    files = [(name, text, term_set(f"{name} {text}").intersection(terms)) for name, text in texts]
    having = Counter(term for _, _, found in files for term in found)
    rarity = {term: math.log(1 + len(files) / count) for term, count in having.items()}

    def weight(found: set[str]) -> float:
        return sum(rarity.get(term, 0) for term in sorted(found))

    # A long file has every word somewhere.
    files.sort(key=lambda file: -weight(file[2]) / math.log(2000 + len(file[1])))
    hits = []
    for name, text, _ in files[:BEST_FILES]:
        lines = text.split("\n")
        named = term_set(name).intersection(terms)
        own = [term_set(line).intersection(terms) for line in lines]
        scores = {
            at: weight(found) + weight(named.union(*own[max(0, at - NEAR) : at + NEAR + 1]))
            for at, found in enumerate(own)
            if found
        }
        best = sorted(scores, key=lambda at: -scores[at])[:FROM_ONE_FILE]
        hits += [(-scores[at], name, at + 1, lines[at].strip()) for at in best]
    hits.sort()
    return [{"file": name, "line": line, "text": text} for _, name, line, text in hits[:ROWS]]
