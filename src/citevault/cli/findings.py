"""Show claims, findings and diffs to a person."""

from collections.abc import Sequence

from citevault.cli.terminal import say, say_quote, say_reference, say_wrapped
from citevault.evidence.findings import Finding
from citevault.evidence.source import Claim, verdict_of, with_calculation

# A source that is gone, or a new heading, makes many claims stale for one reason.
MOST_CLAIMS = 5
_SUPPORT_COLOURS = {"quoted": "green", "supported": "green", "contradicted": "red"}
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def say_claim(claim: Claim, prefix: str = "") -> None:
    say(prefix + verdict_of(claim), fg=_SUPPORT_COLOURS.get(claim.support, "yellow"), bold=True)
    say_wrapped(with_calculation(claim), "  ")
    if claim.reason:
        say_wrapped(claim.reason, "  ", fg="yellow")
    for citation in claim.citations:
        say_reference(citation, "    ", beside=claim.text if claim.support == "quoted" else "")
        if claim.support != "quoted":
            say_quote(citation, "    ")


def say_findings(findings: Sequence[Finding], *, with_page: bool = True) -> None:
    for finding in findings:
        names = [finding.page if with_page else None, finding.code, finding.id]
        head = f"{finding.severity}: {' · '.join(filter(None, names))}"
        say(head, fg="red" if finding.blocks else "yellow", bold=True)
        if finding.claim:
            say_wrapped(f"“{finding.claim}”", "  ")
        say_wrapped(finding.message, "  ")
        for label, cited in (("was", finding.old), ("now", finding.new)):
            if cited:
                say_reference(cited, f"    {label} " if finding.code == "stale" else "    ")
                say_quote(cited, "    ")


def say_changes(findings: Sequence[Finding]) -> None:
    """Print each change to a source once, with the claims that it touches."""
    by_change: dict[object, list[Finding]] = {}
    for finding in sorted(findings, key=lambda finding: not finding.blocks):
        by_change.setdefault(_change_of(finding), []).append(finding)
    for touched in by_change.values():
        first = touched[0]
        say_wrapped(first.message, "", fg="red" if first.blocks else "yellow", bold=True)
        if first.new and first.change != "context":
            if first.old and first.blocks:
                say_reference(first.old, "  was ")
                say_quote(first.old, "    ")
            say_reference(first.new, "  now ")
            say_quote(first.new, "    ")
        for finding in touched[:MOST_CLAIMS]:
            grade = "stale" if finding.blocks else "beside it"
            say_wrapped(f"{grade}: {finding.page} · “{finding.claim}”", "  ")
        if len(touched) > MOST_CLAIMS:
            say(f"  And {len(touched) - MOST_CLAIMS:,} more claims, which --json lists.", dim=True)


def _change_of(finding: Finding) -> object:
    """What the findings of one change have in common."""
    if finding.new and finding.change != "context":
        return finding.new.reference
    return finding.message


def tally(findings: Sequence[Finding]) -> str:
    """Count findings in words, as in "2 blocking, 1 to note"."""
    blocking = sum(finding.blocks for finding in findings)
    counts = ((blocking, "blocking"), (len(findings) - blocking, "to note"))
    return ", ".join(f"{count} {what}" for count, what in counts if count)


def say_diff(diff: str) -> None:
    for line in (diff or "No difference.").split("\n"):
        say(line, fg=_DIFF_COLOURS.get(line[:1]))
