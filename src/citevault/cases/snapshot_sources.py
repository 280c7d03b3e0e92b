"""Freeze a request by copying its sources: files, texts, a diff, or an answer's evidence."""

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
from citevault.cases.request_limits import NARROW, refuse_before_masking
from citevault.cases.whole_patch import WholePatch
from citevault.context import Context
from citevault.errors import Forbidden, InvalidInput, UnreadableFile
from citevault.evidence.escaping import printable
from citevault.evidence.lines import parse_range, split_lines
from citevault.evidence.secrets import mask, without_credentials
from citevault.evidence.secrets.typed import masked_path
from citevault.evidence.source import Citation, Source
from citevault.settings import absolute
from citevault.sources import add, credential_files, skips
from citevault.sources.formats.decoding import literal
from citevault.store import Transaction, versions

FILE_BYTES = 16_000_000
"""The largest file that a range of lines may be taken from."""
MOST_CITATIONS = 500
_RANGED = re.compile(r"(.+):(\d{1,12}(?:[-–]\d{0,12})?)", re.DOTALL)


@dataclass(frozen=True)
class SourceCopy:
    """A copied source and its origin, which a purge and a proposed page need to trace it."""

    source: CaseSource
    path: str | None = None
    origin_id: int | None = None
    patch: WholePatch | None = None
    """All that a diff could show of the file. `fit_diff` chooses the lines of the source."""
    for_operators: bool = False
    was_patch: bool = False
    """It is a patch that an earlier case took."""


@dataclass(frozen=True)
class Snapshot:
    request: FrozenRequest
    copies: list[SourceCopy]
    left_out: dict[str, list[str]]
    """The files that its diff leaves out, by the reason."""

    @property
    def patches(self) -> list[WholePatch]:
        return [copy.patch for copy in self.copies if copy.patch]


def take(context: Context, form: CaseRequest, profile: str) -> Snapshot:
    """Copy a request's sources as they are now, and mask the credentials in all its text."""
    limits = limits_of(profile)
    if limits.guarded:
        context.principal.require_operator(f"open a {profile} case")
    if isinstance(form.sources, str):
        raise InvalidInput("The sources must be a list.")
    refuse_before_masking(form, limits)
    validate_count(form.evidence, "citations", MOST_CITATIONS)
    texts = [source for source in form.sources if isinstance(source, SourceText)]
    paths = [os.fspath(source) for source in form.sources if not isinstance(source, SourceText)]
    with context.db.read() as tx:
        files = [_resolve_file(tx, context, path) for path in paths]
        cited = _copy_cited(tx, context, form.evidence)
    copies = _with_distinct_names(_copy_files(context, files, limits) + cited)
    copies += [_copy_text(text) for text in texts]
    left_out = {}
    if form.diff is not None:
        # A repository's history holds what its folder may hide from others.
        context.principal.require_owner("take a diff")
        diff = diffs.take(absolute("."), form.diff, limits, [path for path, _ in files])
        copies += [_copy_patch(file) for file in diff.files]
        form = replace(form, base=form.base or diff.base, patch=form.patch or diff.revisions)
        left_out = diff.left_out
    return Snapshot(_freeze(form, profile, copies), copies, left_out)


def _freeze(form: CaseRequest, profile: str, copies: list[SourceCopy]) -> FrozenRequest:
    question = without_credentials(form.question)
    criteria = [
        Criterion(masked_path(name), without_credentials(text))
        for name, text in form.criteria.items()
    ]
    return FrozenRequest(
        question=question,
        criteria=criteria or [Criterion("question", question)],
        non_goals=[without_credentials(text) for text in form.non_goals],
        omissions=[without_credentials(text) for text in form.omissions],
        acceptance=None if form.acceptance is None else without_credentials(form.acceptance),
        base=form.base and without_credentials(form.base),
        patch=form.patch and without_credentials(form.patch),
        profile=profile,
        public=form.public,
        sources=[copy.source for copy in copies],
    )


def _mask_or_refuse(name: str, text: str) -> str:
    """Mask the credentials in a source's text. Refuse a file that exists to hold them."""
    masked = mask(text)
    has_secret_name = skips.by_name(name.rpartition("/")[2], is_folder=False, named=True)
    if has_secret_name or credential_files.is_one(name, text, masked):
        raise Forbidden(f"{printable(name)[:NAME_BYTES]} is not taken. {skips.SECRET}")
    return masked.text


def _copy_text(source: SourceText) -> SourceCopy:
    text = _mask_or_refuse(source.name, source.text)
    return SourceCopy(CaseSource.of(masked_path(source.name), text, source.first_line))


def _copy_patch(file: diffs.FilePatch) -> SourceCopy:
    patch = WholePatch(file)
    source = CaseSource.of(f"{masked_path(file.name)}.diff", patch.write(patch.essential))
    return SourceCopy(source, path=file.path, patch=patch)


def _resolve_file(tx: Transaction, context: Context, argument: str) -> tuple[Path, str | None]:
    """Split FILE or FILE:RANGE into a path that the principal may read, and its range if any."""
    name = argument
    lines = None
    ranged = _RANGED.fullmatch(argument)
    # A file may really be called "a:1". Only the owner may learn whether such a file exists.
    if ranged and not (context.principal.owner and os.path.exists(argument)):  # noqa: PTH110
        name, lines = ranged.groups()
    path = Path(add.validate_path(tx, context.settings, context.principal, name))
    if not path.is_file():
        raise InvalidInput(f"{path} is not a regular file.", "Name each file by itself.")
    # The two names differ if the file is reached through a link.
    for file_name in (path.name, Path(name).name):
        if skips.by_name(file_name, is_folder=False, named=True):
            raise Forbidden(f"{name} is not taken. {skips.SECRET}")
    return path, lines


def _copy_files(
    context: Context, files: list[tuple[Path, str | None]], limits: Limits
) -> list[SourceCopy]:
    """Copy files, naming them relative to the working folder or else to their common folder."""
    base = absolute(".")
    all_below = all(path.is_relative_to(base) for path, _ in files)
    if files and not (context.principal.owner and all_below):
        base = Path(os.path.commonpath([path.parent for path, _ in files]))
    copies = []
    for path, lines in files:
        name = printable(path.relative_to(base).as_posix())
        data = _read(path, name, FILE_BYTES if lines else limits.source_bytes)
        # Mask the whole file: a range may show a key's middle, or a table without its headings.
        masked = _mask_or_refuse(name, data.decode(errors="surrogateescape"))
        data = masked.encode(errors="surrogateescape")
        first_line = None
        if lines:
            first_line, data = _take_lines(name, data, lines)
            validate_bytes(len(data), f"{name}:{lines}", limits.source_bytes, NARROW)
        source = CaseSource.of(masked_path(name), literal(name, data), first_line)
        copies.append(SourceCopy(source, path=str(path)))
    return copies


def _read(path: Path, name: str, limit: int) -> bytes:
    try:
        validate_bytes(path.stat().st_size, name, limit, NARROW)
        with path.open("rb") as stream:
            data = stream.read(limit + 1)
    except OSError as error:
        raise UnreadableFile(f"{name} cannot be read: {error.strerror}.") from error
    validate_bytes(len(data), name, limit, NARROW)
    return data


def _take_lines(name: str, data: bytes, line_range: str) -> tuple[int, bytes]:
    """Return the number of a range's first line, and the range's bytes."""
    lines = data.splitlines(keepends=True)
    first, last = parse_range(line_range)
    if last is None:
        last = len(lines)
    if not 1 <= first <= last <= len(lines):
        raise InvalidInput(f"{name} has no lines {line_range}.", f"Its lines are 1-{len(lines)}.")
    return first, b"".join(lines[first - 1 : last])


def _copy_cited(
    tx: Transaction, context: Context, citations: Sequence[Citation]
) -> list[SourceCopy]:
    """Copy the cited lines from the cited versions of the vault's sources."""
    by_version: dict[tuple[str, str], list[Citation]] = {}
    for citation in citations:
        key = printable(citation.source), printable(citation.digest)
        by_version.setdefault(key, []).append(citation)
    copies = []
    for (name, digest), cited in by_version.items():
        context.principal.require("read")
        row = versions.source_of(tx, name, digest)
        text = versions.text_of(tx, row["id"], digest) if row else None
        if not row or not text or row["visibility"] not in context.principal.visibilities:
            raise InvalidInput(f"The cited version of {name[:200]} is not retained.")
        if row["visibility"] == context.principal.private:
            raise Forbidden(f"{name} is private, and operators see every case.", "Give its text.")
        source = Source(name, text)
        for start, end in _cited_ranges(source, cited):
            copies.append(
                SourceCopy(
                    source=CaseSource.of(name, source.between(start, end), start),
                    path=row["path"],
                    origin_id=row["id"],
                    for_operators=row["visibility"] != "shared",
                )
            )
    return copies


def _cited_ranges(source: Source, citations: list[Citation]) -> list[tuple[int, int]]:
    """Check that the citations resolve, and join their line ranges where those touch."""
    ranges: list[tuple[int, int]] = []
    for citation in sorted(citations, key=lambda citation: citation.start_line):
        source.resolve(citation)
        if ranges and citation.start_line <= ranges[-1][1] + 1:
            start, end = ranges[-1]
            ranges[-1] = (start, max(end, citation.end_line))
        else:
            ranges.append((citation.start_line, citation.end_line))
    return ranges


def _with_distinct_names(copies: list[SourceCopy]) -> list[SourceCopy]:
    """Where several parts come from one file, add each part's range to its name."""
    counts = Counter(copy.source.name for copy in copies)
    distinct = []
    for copy in copies:
        source = copy.source
        if source.first_line and counts[source.name] > 1:
            last_line = source.first_line + len(split_lines(source.text)) - 1
            source = replace(source, name=f"{source.name}#L{source.first_line}-L{last_line}")
        distinct.append(replace(copy, source=source))
    return distinct
