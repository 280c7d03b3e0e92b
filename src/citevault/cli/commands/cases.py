"""`citevault cases`: read, assess and decide on investigations."""

from typing import Any, TypeVar, get_args

import click

from citevault.cases import feedback
from citevault.cases.inputs import (
    Annotation,
    Assessed,
    Assessment,
    CaseRequest,
    Decision,
    Successor,
    parse_as,
)
from citevault.cases.views import AssessmentEntry, CaseList, DecisionEntry, Lineage
from citevault.cli.cases import background, case_progress, finish_case, request_options, say_case
from citevault.cli.findings import say_findings
from citevault.cli.options import open_vault, shared_options
from citevault.cli.read_input import read_json, read_text
from citevault.cli.terminal import finish, local_time, say, say_wrapped
from citevault.errors import Conflict, InvalidInput
from citevault.evidence.source import TOMBSTONE
from citevault.wiki.proposals import Proposal

Entry = TypeVar("Entry", AssessmentEntry, DecisionEntry)
_case = click.argument("case")
_id = click.option("--id", metavar="UUID", help="With the same id, a repeat adds nothing.")


@click.group("cases", invoke_without_command=True)
@shared_options
@click.pass_context
def command(context: click.Context) -> object:
    """Read, assess and decide on investigations. Eight characters of an id are enough."""
    return None if context.invoked_subcommand else context.invoke(listing)


@command.command("list")
@click.option("--limit", type=int, default=20, show_default=True, help="How many, newest first.")
@shared_options
def listing(limit: int) -> int:
    """List the latest cases."""
    with open_vault() as vault:
        return finish(vault.cases.list(limit=limit), _show_list)


@command.command()
@_case
@shared_options
def show(case: str) -> int:
    """Show its whole record."""
    with open_vault() as vault:
        return finish(vault.cases.show(case), say_case)


@command.command()
@_case
@shared_options
def cancel(case: str) -> int:
    """Stop a case. No later reply from a model is used."""
    with open_vault() as vault:
        cancelled = vault.cases.cancel(case)
    return finish(cancelled, lambda _: say(f"Case {cancelled.case} is {cancelled.status}."))


@command.command("continue")
@_case
@background
@shared_options
def resume(case: str, background: bool) -> int:
    """Send a retained candidate to a verifier that was never called."""
    with open_vault() as vault, case_progress() as progress:
        continued = vault.cases.resume(case, background=background, progress=progress)
    return finish_case(continued)


@command.command()
@_case
@click.option("--reason", required=True, help="How you know that the model has stopped.")
@shared_options
def release(case: str, reason: str) -> int:
    """Free the slot that a stopped case still holds."""
    with open_vault() as vault:
        released = vault.cases.release(case, reason)
    message = f"The slot is free. Case {released.case} is {released.status}."
    return finish(released, lambda _: say(message))


@command.command()
@_case
@click.argument("disposition", type=click.Choice(get_args(Assessed)), metavar="DISPOSITION")
@click.option("--report", required=True, metavar="FILE", help="The reviewer's; - is stdin.")
@click.option("--reviewer", required=True, help="Who or what made it.")
@click.option("--revision", required=True, help="That reviewer's version, or the review's.")
@click.option("--exposure", "exposures", multiple=True, help="What it had seen. Repeatable.")
@click.option("--limitation", "limitations", multiple=True, help="Repeatable.")
@click.option("--annotations", metavar="FILE", help="A JSON list, with one for each criterion.")
@_id
@shared_options
def assess(case: str, report: str, annotations: str | None, **fields: Any) -> int:
    """Add an assessment.

    It is accepted, rejected, partial, incomplete or not_assessed.
    """
    text = read_text(report, feedback.BODY_BYTES, literally=True)
    listed = read_json(annotations, feedback.BODY_BYTES) if annotations else []
    fields["annotations"] = parse_as(list[Annotation], listed, "The annotations")
    with open_vault() as vault:
        digests = vault.cases.show(case).digests
        added = vault.cases.assess(case, Assessment(digests, report=text, **fields))
    return finish(added, lambda _: say(f"Assessment {added.sequence} is recorded as {added.id}."))


@command.command()
@_case
@click.argument("action", type=click.Choice(["hold", "reject"]))
@click.option("--reason", required=True, help="Why; it is kept with the case.")
@click.option("--observation", help="What you saw yourself.")
@click.option("--assessment", metavar="ID", help="The one that you read, if there are several.")
@_id
@shared_options
def decide(case: str, assessment: str | None, **fields: Any) -> int:
    """Hold or reject, on the latest assessment."""
    with open_vault() as vault:
        shown = vault.cases.show(case)
        # A repeat means the assessment that it meant at first, whatever has been added since.
        repeated = (entry.assessment for entry in shown.decisions if entry.id == fields["id"])
        assessed = _choose(shown.assessments, assessment or next(repeated, None), "assessment")
        added = vault.cases.decide(case, Decision(assessed.id, assessed.digest, **fields))
    return finish(added, lambda _: say(f"Decision {added.sequence} is recorded as {added.id}."))


@command.command()
@_case
@request_options
@click.option("--hypothesis", required=True, help="What is different this time.")
@click.option("--decision", metavar="ID", help="The one that you act on, if there are several.")
@background
@shared_options
def successor(
    case: str, request: CaseRequest, hypothesis: str, decision: str | None, background: bool
) -> int:
    """Authorise its one successor, with a complete new request."""
    with open_vault() as vault, case_progress() as progress:
        parent = vault.cases.show(case)
        if parent.lineage and parent.lineage.parent == parent.case:  # this may be a repeat
            decision = decision or parent.lineage.decision
        decided = _choose(parent.decisions, decision, "decision")
        assessed = _choose(parent.assessments, decided.assessment, "assessment")
        form = Successor(
            digests=parent.digests,
            assessment=assessed.id,
            assessment_digest=assessed.digest,
            decision=decided.id,
            decision_digest=decided.digest,
            hypothesis=hypothesis,
            request=request,
        )
        child = vault.cases.successor(case, form, background=background, progress=progress)
    return finish_case(child)


@command.command()
@_case
@shared_options
def lineage(case: str) -> int:
    """Show its parent or its successor."""
    with open_vault() as vault:
        found = vault.cases.lineage(case)
    return finish(found, lambda _: _show_lineage(found.lineage))


@command.command()
@_case
@click.argument("folder", metavar="[DIR]", type=click.Path(), required=False)
@shared_options
def export(case: str, folder: str | None) -> int:
    """Print a Markdown report.

    With DIR, it is written there, in a bundle that `pack verify` checks.
    """
    with open_vault() as vault:
        exported = vault.cases.export(case, folder)
    return finish(exported, lambda _: say(exported.path or exported.report.rstrip()))


@command.command()
@_case
@click.option("--title", help="The page's. Without it, the question.")
@shared_options
def propose(case: str, title: str | None) -> int:
    """Offer an accepted answer to the wiki's review."""
    with open_vault() as vault:
        return finish(vault.cases.propose(case, title=title), _show_proposal)


def _choose(entries: list[Entry], typed: str | None, what: str) -> Entry:
    """Return the only entry, or the one whose id starts with `typed`.

    The latest is no default, since the person may not have seen it.
    """
    if not entries:
        raise Conflict(f"The case has no {what}.", "It is assessed first, and then decided on.")
    found = [entry for entry in entries if entry.id.startswith(typed or "")]
    if len(found) != 1:
        hint = f"The latest is {entries[-1].id}; `citevault cases show` has it."
        raise InvalidInput(f"Name one of its {what}s with --{what}.", hint)
    return found[0]


def _show_list(found: CaseList) -> None:
    for case in reversed(found.cases):
        notes = [case.outcome]
        if case.review != "unassessed":
            notes.append(case.review)
        if case.holds_slot:
            notes.append("holds the slot")
        say(f"{case.case}  {local_time(case.created)}  {case.principal}: {', '.join(notes)}")
        say_wrapped(" ".join((case.question or TOMBSTONE).split()), "  ", dim=True)
    if not found.cases:
        say("No cases. `citevault investigate` opens one.")


def _show_lineage(link: Lineage | None) -> None:
    if not link:
        say("It has no parent and no successor.")
        return
    say(f"{link.parent} → {link.child}" + ("" if link.current else " (historical)"))
    say_wrapped(f"{link.by}, {local_time(link.time)}: {link.hypothesis or TOMBSTONE}", "  ")


def _show_proposal(proposal: Proposal) -> None:
    say_findings(proposal.findings, with_page=False)
    say(f"Proposed as {proposal.id}. Next: citevault review", bold=True)
