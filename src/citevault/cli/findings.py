"""Show claims, findings and diffs to a person."""

from collections.abc import Sequence
from itertools import groupby

from citevault.cli.terminal import say, say_quote, say_reference, say_wrapped
from citevault.evidence.findings import Finding
from citevault.evidence.source import Claim, verdict_of, with_calculation

# A source that is gone makes every claim of its page stale, all for one reason.
MOST_ALIKE = 3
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


def say_findings_briefly(findings: Sequence[Finding]) -> None:
    """Print findings, but only the first of many stale claims with one cause and no new lines."""
    for _, group in groupby(findings, lambda f: (f.page, f.code, f.message, f.new)):
        alike = list(group)
        first = alike[0]
        if first.code == "stale" and not first.new and len(alike) > MOST_ALIKE:
            say_findings([first])
            say(f"  And {len(alike) - 1:,} more of its claims, which --json lists.", dim=True)
        else:
            say_findings(alike)


def tally(findings: Sequence[Finding]) -> str:
    """Count findings in words, as in "2 blocking, 1 to note"."""
    blocking = sum(finding.blocks for finding in findings)
    counts = ((blocking, "blocking"), (len(findings) - blocking, "to note"))
    return ", ".join(f"{count} {what}" for count, what in counts if count)


def say_diff(diff: str) -> None:
    for line in (diff or "No difference.").split("\n"):
        say(line, fg=_DIFF_COLOURS.get(line[:1]))
