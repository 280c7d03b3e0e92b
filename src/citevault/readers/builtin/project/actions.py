"""What can be asked of a tree."""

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

LINES, MOST_LINES = 120, 400
# Of a loose search: how many files are looked into line by line, and how many lines each may give.
BEST_FILES, FROM_ONE_FILE = 30, 2
NEAR = 4


def listing(tree: Tree, request: Request) -> Observed:
    """One level, with the count of the files in each folder."""
    missing: list[str] = []
    folders: Counter[str] = Counter()
    files: list[dict[str, object]] = []
    depth = len(Path(request.arguments.get("path", "")).parts)
    for seen in tree.files(missing):
        parts = tree.relative(seen).split("/")
        if len(parts) > depth + 1:
            folders["/".join(parts[: depth + 1])] += 1
        else:
            files.append({"file": "/".join(parts), "bytes": seen.status and seen.status.st_size})
    rows = [*({"folder": name, "files": count} for name, count in folders.items()), *files]
    return Observed(rows[request.arguments["offset"] :], missing=missing[:ROWS])


def excerpt(tree: Tree, request: Request) -> Excerpt:
    given = request.arguments
    seen = next(tree.files([]), None)
    if not seen or seen.path != tree.within:
        raise ReadFailed("unavailable", f"{given['path']} is not a file that can be read.")
    try:
        text = tree.text(seen)
    except NotADocument as error:
        raise ReadFailed("forbidden", f"{given['path']} is not read. {error}") from error
    count, start = len(split_lines(text)), given["start_line"]
    wanted = min(given.get("end_line", count), count)
    if start > wanted:
        raise ReadFailed("unavailable", f"{given['path']} has no such lines; it has {count:,}.")
    end = min(wanted, start - 1 + (MOST_LINES if "end_line" in given else LINES))
    missing = [f"Only lines {start}-{end} of {count:,} were read."] * (end < wanted)
    return Excerpt(f"{tree.name}/{tree.relative(seen)}", seen.path, text, start, end, missing)


def search(tree: Tree, request: Request) -> Observed:
    missing: list[str] = []
    texts, sought = _texts(tree, request, missing), request.arguments["text"]
    if not request.arguments["exact"]:
        return Observed(_loosely(texts, content_terms(sought)), missing=missing[:ROWS])
    rows, total, sought = [], 0, sought.casefold()
    for name, text in texts:
        for number, line in enumerate(text.split("\n") if sought in text.casefold() else [], 1):
            total += sought in line.casefold()
            if sought in line.casefold() and total <= ROWS:
                rows.append({"file": name, "line": number, "text": line.strip()})
    return Observed(rows, total, missing=missing[:ROWS])


def _texts(tree: Tree, request: Request, missing: list[str]) -> Iterator[tuple[str, str]]:
    deadline, left, unread = time.monotonic() + 0.8 * request.seconds, request.max_bytes, []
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
        # A line from the middle of a key or a table would not be known for one later.
        yield tree.relative(seen), without_credentials(text)
    missing += unread[:3] + [f"Nor were {len(unread) - 3:,} more."] * (len(unread) > 3)


def _loosely(texts: Iterator[tuple[str, str]], terms: list[str]) -> list[dict[str, object]]:
    """The lines where the most of the rare terms stand close together."""
    files = [(name, text, term_set(f"{name} {text}").intersection(terms)) for name, text in texts]
    having = Counter(term for _, _, found in files for term in found)
    rarity = {term: math.log(1 + len(files) / count) for term, count in having.items()}

    def weight(found: set[str]) -> float:
        return sum(rarity.get(term, 0) for term in sorted(found))

    # A long file has every word somewhere.
    files.sort(key=lambda file: -weight(file[2]) / math.log(2000 + len(file[1])))
    hits = []
    for name, text, _ in files[:BEST_FILES]:
        lines, named = text.split("\n"), term_set(name).intersection(terms)
        own = [term_set(line).intersection(terms) for line in lines]
        scores = {
            at: weight(found) + weight(named.union(*own[max(0, at - NEAR) : at + NEAR + 1]))
            for at, found in enumerate(own)
            if found
        }
        best = sorted(scores, key=lambda at: -scores[at])[:FROM_ONE_FILE]
        hits += [(-scores[at], name, at + 1, lines[at].strip()) for at in best]
    return [{"file": n, "line": line, "text": text} for _, n, line, text in sorted(hits)[:ROWS]]
