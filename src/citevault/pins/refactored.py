"""Find pinned code or settings that were written anew, and still say the same.

Comments, quotation marks, wrapping and the order of constants may differ. So may a name, if the
new one is plainly the old one's. Whatever is in doubt is not found, and so turns stale.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from citevault.evidence.layout import Unit
from citevault.evidence.terms import term_set
from citevault.evidence.version import Version
from citevault.pins import code_tokens
from citevault.pins.checkout import short_hash
from citevault.pins.code_tokens import Line, Tokens
from citevault.pins.lock import Lines

# A larger file is generated, and would take seconds to read.
MOST_CHARS = 500_000

NewNames = dict[str, str]


class Refactored(NamedTuple):
    units: list[Unit]
    new_names: NewNames
    has_other_comments: bool


class _Match(NamedTuple):
    lines: list[Line]
    new_names: NewNames


def refactored(version: Version, lines: Lines, statement: str) -> Refactored | None:
    """Find pinned lines as they are written now. None if they do not surely say the same."""
    read = _read(version, lines)
    if not read:
        return None
    old, new = read
    matches = [_only_match(version, lines, piece, new, statement) for piece in _pieces(old)]
    found = [match for match in matches if match]
    if len(found) < len(matches):
        return None
    # In another file every old name is gone, so that alone shows no renaming.
    if version.source.name != lines.path and all(match.new_names for match in found):
        return None
    matched = [line for match in found for line in match.lines]
    first, last = min(line.first for line in matched), max(line.last for line in matched)
    between = [line for line in new.lines if first <= line.first <= last and line not in matched]
    own_names = {line.set_name for line in matched}
    if any(not line.set_name or line.set_name in own_names for line in between):
        return None
    before = " ".join(" ".join(old.comments.values()).split())
    after = _comments_on(new, first, last)
    # The statement may rest on the comment, as on the unit in `30  # seconds`.
    if term_set(statement) & term_set(before) - term_set(after):
        return None
    layout = version.layout
    return Refactored(
        units=layout.units_in(*layout.span_of_lines(first, last)),
        new_names={old: new for match in found for old, new in match.new_names.items()},
        has_other_comments=before != after,
    )


def lookalikes(version: Version, lines: Lines) -> set[str]:
    """The names that would pass for new names of these lines, were the lines deleted."""
    read = _read(version, lines)
    if not read:
        return set()
    old, new = read
    return {
        name
        for piece in _pieces(old)
        for match in _matches(version, lines, piece, new, statement="")
        for name in match.new_names.values()
    }


def _read(version: Version, lines: Lines) -> tuple[Tokens, Tokens] | None:
    name, text = PurePosixPath(version.source.name).name, version.source.text
    if version.syntax not in ("code", "data") or len(text) > MOST_CHARS:
        return None
    old, new = code_tokens.tokens_of(name, lines.quote), _tokens_of_file(name, text)
    return (old, new) if old and old.lines and new else None


_tokens_of_file = lru_cache(64)(code_tokens.tokens_of)


def _pieces(old: Tokens) -> list[list[Line]]:
    """Split pinned lines into the runs that are sought.

    Constants that stand side by side are sought one by one, and other lines together.
    """
    names = {line.set_name for line in old.lines}
    is_apart = None not in names and len({line.indent for line in old.lines}) == 1
    # One that is worked out from another depends on their order.
    used = [token for line in old.lines for token in line.tokens if token in names]
    if is_apart and len(used) == len(set(used)):
        return [[line] for line in old.lines]
    return [old.lines]


def _only_match(
    version: Version, lines: Lines, piece: list[Line], new: Tokens, statement: str
) -> _Match | None:
    matches = list(_matches(version, lines, piece, new, statement))
    exact = [match for match in matches if not match.new_names]
    if exact:
        # With fewer copies than there were, the one that went may be the one that was cited.
        return exact[0] if len(exact) >= lines.checksums.copies else None
    present = {token for line in new.lines for token in line.tokens}
    renamed = [
        match
        for match in matches
        if present.isdisjoint(match.new_names)
        and not any(short_hash(name) in lines.also_in for name in match.new_names.values())
    ]
    return renamed[0] if len(renamed) == 1 else None


def _matches(
    version: Version, lines: Lines, piece: list[Line], new: Tokens, statement: str
) -> Iterator[_Match]:
    """Yield each run of whole lines that has the piece's tokens, under the same context."""
    wanted = [token for line in piece for token in line.tokens]
    for start in range(len(new.lines)):
        run = _run_like(wanted, new.lines, start)
        if not run or code_tokens.indentation(run) != code_tokens.indentation(piece):
            continue
        layout = version.layout
        units = layout.units_in(*layout.span_of_lines(run[0].first, run[-1].last))
        if not units:
            continue
        before = [*wanted, *code_tokens.context_tokens(lines.context, lines.quote)]
        after = [token for line in run for token in line.tokens]
        cited = version.cite(units)
        after += code_tokens.context_tokens(cited.context, cited.quote)
        pairs = set(zip(before, after, strict=False))
        is_one_to_one = len(pairs) == len(set(before)) == len(set(after))
        if len(before) != len(after) or not is_one_to_one:
            continue
        new_names = {old: name for old, name in sorted(pairs) if old != name}
        if all(_is_renamed(version, old, name, statement) for old, name in new_names.items()):
            yield _Match(run, new_names)


def _run_like(wanted: list[str], lines: list[Line], start: int) -> list[Line]:
    """The lines from `start` on that differ from the wanted tokens in names at most."""
    position = 0
    for end in range(start, len(lines)):
        for token in lines[end].tokens:
            if position == len(wanted):
                return []
            if token != wanted[position] and not _share_a_word(token, wanted[position]):
                return []
            position += 1
        if position == len(wanted):
            return lines[start : end + 1]
    return []


def _share_a_word(one: str, other: str) -> bool:
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", one)
    are_names = one.isidentifier() and other.isidentifier()
    return are_names and any(word.lower() in other.lower() for word in words)


def _is_renamed(version: Version, old: str, new: str, statement: str) -> bool:
    from citevault.pins.names import is_same_thing  # the checker is slow to import

    # A setting's key is what its users write, so another key is another setting.
    return version.layout.has_parser and is_same_thing(old, new, statement)


def _comments_on(tokens: Tokens, first: int, last: int) -> str:
    """The comments on these lines, and those right above them."""
    with_code = {line.first for line in tokens.lines}
    while first - 1 in tokens.comments and first - 1 not in with_code:
        first -= 1
    return " ".join(" ".join(tokens.comments.get(at, "") for at in range(first, last + 1)).split())
