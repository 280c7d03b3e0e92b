"""Show claims, findings and diffs to a person."""

from collections.abc import Sequence
from itertools import groupby

import click

from citevault.cli.terminal import say, say_quote, say_reference, say_wrapped, styled
from citevault.evidence.findings import Finding
from citevault.evidence.source import Claim

# A source that is gone makes every claim of its page stale, all for one reason.
ALIKE = 3
_SUPPORT = {"quoted": "green", "supported": "green", "contradicted": "red"}
_DIFF = {"+": "green", "-": "red", "@": "cyan"}


def say_claim(claim: Claim) -> None:
    click.echo(styled(claim.support, fg=_SUPPORT.get(claim.support, "yellow"), bold=True))
    say_wrapped(claim.text, "  ")
    if claim.reason:
        say_wrapped(claim.reason, "  ", fg="yellow")
    for citation in claim.citations:
        say_reference(citation, "    ")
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
    """Of many stale claims in a row that have one cause and no new lines, only the first."""
    for (_, code, _, new), run in groupby(findings, lambda f: (f.page, f.code, f.message, f.new)):
        alike = [*run]
        many = code == "stale" and not new and len(alike) > ALIKE
        say_findings(alike[:1] if many else alike)
        if many:
            say(f"  And {len(alike) - 1:,} more of its claims, which --json lists.", dim=True)


def tally(findings: Sequence[Finding]) -> str:
    blocking = sum(finding.blocks for finding in findings)
    counts = ((blocking, "blocking"), (len(findings) - blocking, "to note"))
    return ", ".join(f"{count} {what}" for count, what in counts if count)


def say_diff(diff: str) -> None:
    for line in diff.split("\n") if diff else ["No difference."]:
        say(line, fg=_DIFF.get(line[:1]))
