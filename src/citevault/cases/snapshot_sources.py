"""Take a request's sources as they are now: from files, texts, a diff or an answer's evidence."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from citevault.cases import diffs
from citevault.cases.canonical import validate_bytes, validate_count
from citevault.cases.inputs import CaseRequest, SourceText
from citevault.cases.profiles import Limits, limits_of
from citevault.cases.request import NAME_BYTES, CaseSource, Criterion, FrozenRequest
from citevault.cases.request_limits import NARROW
from citevault.context import Context
from citevault.errors import Forbidden, InvalidInput, UnreadableFile
from citevault.evidence.escaping import printable
from citevault.evidence.lines import parse_range, split_lines
from citevault.evidence.secrets import mask, without_credentials
from citevault.evidence.source import Citation, Source
from citevault.settings import absolute
from citevault.sources import add, credential_files, skips
from citevault.sources.formats.decoding import literal
from citevault.store import Transaction, versions

FILE_BYTES = 16_000_000
"""Of a file that a range is taken from."""
MOST_CITATIONS = 500
_RANGED = re.compile(r"(.+):(\d{1,12}(?:[-–]\d{0,12})?)", re.DOTALL)


@dataclass(frozen=True)
class Taken:
    """A source and where it came from, for a purge and a proposal to follow."""

    source: CaseSource
    path: str | None = None
    origin_id: int | None = None
    is_patch: bool = False
    for_operators: bool = False


@dataclass(frozen=True)
class Intake:
    request: FrozenRequest
    taken: list[Taken]


def take(context: Context, form: CaseRequest, profile: str) -> Intake:
    limits = limits_of(profile)
    if limits.guarded:
        context.principal.require_operator(f"open a {profile} case")
    if isinstance(form.sources, str):
        raise InvalidInput("The sources must be a list.")
    validate_count(form.sources, "sources", limits.sources)
    validate_count(form.criteria, "criteria", limits.criteria)
    validate_count(form.evidence, "citations", MOST_CITATIONS)
    texts = [given for given in form.sources if isinstance(given, SourceText)]
    paths = [os.fspath(given) for given in form.sources if not isinstance(given, SourceText)]
    with context.db.read() as tx:
        files = [_admitted(tx, context, typed) for typed in paths]
        cited = _cited(tx, context, form.evidence)
    taken = _told_apart([*_files(context, files, limits), *cited])
    taken += [
        Taken(CaseSource.of(given.name, _masked(given.name, given.text), given.first_line))
        for given in texts
    ]
    base, patch, omissions = form.base, form.patch, [*form.omissions]
    if form.diff is not None:
        # A repository's history holds what its folder may hide from others.
        context.principal.require_owner("take a diff")
        diff = diffs.take(absolute("."), form.diff, limits, [path for path, _ in files])
        taken += [
            Taken(CaseSource.of(f"{name}.diff", _patch(name, data)), path, is_patch=True)
            for name, path, data in diff.files
        ]
        base, patch, omissions = base or diff.base, patch or diff.patch, omissions + diff.omissions
    question = without_credentials(form.question)
    criteria = [Criterion(name, without_credentials(text)) for name, text in form.criteria.items()]
    request = FrozenRequest(
        question=question,
        criteria=criteria or [Criterion("question", question)],
        non_goals=[*map(without_credentials, form.non_goals)],
        omissions=[*map(without_credentials, omissions)],
        acceptance=form.acceptance and without_credentials(form.acceptance),
        base=base,
        patch=patch,
        profile=profile,
        public=form.public,
        sources=[one.source for one in taken],
    )
    return Intake(request, taken)


def _masked(name: str, text: str) -> str:
    """A source's text with its credentials masked. A file of credentials is refused."""
    masked = mask(text)
    is_named = skips.by_name(name.rpartition("/")[2], is_folder=False, named=True)
    if is_named or credential_files.is_one(name, text, masked):
        raise Forbidden(f"{printable(name)[:NAME_BYTES]} is not taken. {skips.SECRET}")
    return masked.text


def _patch(name: str, data: bytes) -> str:
    return without_credentials(literal(f"The patch of {name}", data))


def _admitted(tx: Transaction, context: Context, typed: str) -> tuple[Path, str | None]:
    ranged = _RANGED.fullmatch(typed)
    whole = not ranged or (context.principal.owner and os.path.exists(typed))  # noqa: PTH110
    named, lines = (ranged[1], ranged[2]) if ranged and not whole else (typed, None)
    path = Path(add.validate_path(tx, context.settings, context.principal, named))
    if not path.is_file():
        raise InvalidInput(f"{path} is not a regular file.", "Name each file by itself.")
    if any(skips.by_name(p.name, is_folder=False, named=True) for p in (path, Path(named))):
        raise Forbidden(f"{named} is not taken. {skips.SECRET}")
    return path, lines


def _files(context: Context, files: list[tuple[Path, str | None]], limits: Limits) -> list[Taken]:
    """Named from the working folder if all lie below it, and else from the one that they share."""
    base = absolute(".")
    if files and not (context.principal.owner and all(p.is_relative_to(base) for p, _ in files)):
        base = Path(os.path.commonpath([path.parent for path, _ in files]))
    taken = []
    for path, lines in files:
        name = printable(path.relative_to(base).as_posix())
        data = _read(path, name, FILE_BYTES if lines else limits.source_bytes)
        # Masked whole: a range may show a key's middle, or a table without its headings.
        text = _masked(name, data.decode(errors="surrogateescape"))
        first, data = None, text.encode(errors="surrogateescape")
        if lines:
            first, data = _range(name, data, lines)
            validate_bytes(len(data), f"{name}:{lines}", limits.source_bytes, NARROW)
        taken.append(Taken(CaseSource.of(name, literal(name, data), first), str(path)))
    return taken


def _read(path: Path, name: str, most: int) -> bytes:
    try:
        validate_bytes(path.stat().st_size, name, most, NARROW)
        with path.open("rb") as stream:
            data = stream.read(most + 1)
    except OSError as error:
        raise UnreadableFile(f"{name} cannot be read: {error.strerror}.") from error
    validate_bytes(len(data), name, most, NARROW)
    return data


def _range(name: str, data: bytes, typed: str) -> tuple[int, bytes]:
    lines, (first, last) = data.splitlines(keepends=True), parse_range(typed)
    last = len(lines) if last is None else last
    if not 1 <= first <= last <= len(lines):
        raise InvalidInput(f"{name} has no lines {typed}.", f"Its lines are 1-{len(lines)}.")
    return first, b"".join(lines[first - 1 : last])


def _cited(tx: Transaction, context: Context, citations: Sequence[Citation]) -> list[Taken]:
    """The cited lines of the cited versions. Ranges that touch are joined."""
    by_version: dict[tuple[str, str], list[Citation]] = {}
    for citation in citations:
        key = printable(citation.source), printable(citation.digest)
        by_version.setdefault(key, []).append(citation)
    taken = []
    for (name, digest), cited in by_version.items():
        context.principal.require("read")
        row = versions.source_of(tx, name, digest)
        text = row and versions.text_of(tx, row["id"], digest)
        if not row or not text or row["visibility"] not in context.principal.visibilities:
            raise InvalidInput(f"The cited version of {name[:200]} is not retained.")
        if row["visibility"] == context.principal.private:
            raise Forbidden(f"{name} is private, and operators see every case.", "Give its text.")
        source, spans = Source(name, text), list[list[int]]()
        for citation in sorted(cited, key=lambda citation: citation.start_line):
            source.resolve(citation)
            if spans and citation.start_line <= spans[-1][1] + 1:
                spans[-1][1] = max(spans[-1][1], citation.end_line)
            else:
                spans.append([citation.start_line, citation.end_line])
        closed = row["visibility"] != "shared"
        parts = [CaseSource.of(name, source.between(*span), span[0]) for span in spans]
        taken += [Taken(part, row["path"], row["id"], for_operators=closed) for part in parts]
    return taken


def _told_apart(taken: list[Taken]) -> list[Taken]:
    """Several parts of one file get their ranges in their names."""
    names = Counter(one.source.name for one in taken)
    for at, one in enumerate(taken):
        name, first = one.source.name, one.source.first_line
        if first and names[name] > 1:
            last = first + len(split_lines(one.source.text)) - 1
            taken[at] = replace(one, source=replace(one.source, name=f"{name}#L{first}-L{last}"))
    return taken
