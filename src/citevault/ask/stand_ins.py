"""Put a model's claims in the order of an answer, with quotes in place of those that failed."""

from collections.abc import Sequence

from citevault.ask.runs import Run
from citevault.evidence.source import Citation, Claim, covers
from citevault.evidence.statements import Statement, is_row
from citevault.store import live_reads


def with_quotes(claims: Sequence[Claim], quoted: Sequence[Sequence[Statement]]) -> list[Claim]:
    """Return what is shown of the claims, given the statements that each one quotes.

    A claim that failed gives way to its own quotes. Inference and advice are followed by theirs,
    unless they read a table: its rows would only repeat the figures.
    Nothing is quoted that the answer says elsewhere.
    """
    observations = [claim for claim in claims if claim.holds and claim.kind == "observation"]
    said = [citation for claim in observations for citation in claim.citations]
    shown = []
    for claim, statements in zip(claims, quoted, strict=True):
        if claim.holds:
            shown.append(claim)
        reads_table = claim.holds and any(map(is_row, statements))
        if claim not in observations and not reads_table:
            quotes = _quotes(statements, said)
            said += [citation for quote in quotes for citation in quote.citations]
            shown += quotes
    return shown


def _quotes(statements: Sequence[Statement], said: Sequence[Citation]) -> list[Claim]:
    """Quote the statements that are not yet said, with the neighbours that they need."""

    def is_said(statement: Statement) -> bool:
        return any(covers(citation, statement.citation) for citation in said)

    runs: list[Run] = []
    for statement in statements:
        # A report shows the rows of a live read anyway.
        if is_said(statement) or statement.evidence.kind == live_reads.KIND:
            continue
        run = Run.around(statement)
        at = run.passage.index(statement)
        said_at = [n for n in range(run.first, run.last + 1) if is_said(run.passage[n])]
        run.first = max([run.first, *(n + 1 for n in said_at if n < at)])
        run.last = min([run.last, *(n - 1 for n in said_at if n > at)])
        if not any(_touch(earlier, run) and earlier.absorbs(run) for earlier in runs):
            runs.append(run)
    return [run.claim() for run in runs]


def _touch(one: Run, other: Run) -> bool:
    """Whether no statement stands between them."""
    return one.first <= other.last + 1 and other.first <= one.last + 1
