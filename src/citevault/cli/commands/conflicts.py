"""`citevault conflicts`: find where the sources disagree."""

import click

from citevault.cli.options import complete_source, open_vault, shared_options
from citevault.cli.terminal import finish, progress_bars, say, say_reference, say_wrapped
from citevault.conflicts.api import ConflictChanged, ConflictList
from citevault.conflicts.listing import SourceConflict


@click.command("conflicts")
@click.option(
    "--path", shell_complete=complete_source, help="List only those of this source or folder."
)
@click.option("--all", "closed", is_flag=True, help="List those that were decided too.")
@click.option("--reviewer", is_flag=True, help="Let the reviewer's model clear false alarms.")
@click.option("--dismiss", metavar="ID", help="Instead, say that this is no conflict.")
@click.option("--resolve", metavar="ID", help="Instead, record which side stands.")
@click.option("--reopen", metavar="ID", help="Instead, take back a decision.")
@click.option("--stands", metavar="SIDE", help="With --resolve: first, second, or its source.")
@click.option("--reason", help="Why, with --resolve or --dismiss.")
@shared_options
def command(
    *,
    path: str | None,
    closed: bool,
    reviewer: bool,
    dismiss: str | None,
    resolve: str | None,
    reopen: str | None,
    stands: str | None,
    reason: str | None,
) -> int:
    """Find statements in the sources that disagree.

    It needs no wiki and no language model. After the first run, only what changed is compared.
    """
    if sum(conflict is not None for conflict in (dismiss, resolve, reopen)) > 1:
        raise click.UsageError("Give only one of --dismiss, --resolve and --reopen.")
    if (resolve is None) != (stands is None) or (resolve is not None and reason is None):
        raise click.UsageError("--resolve, --stands and --reason go together.")
    if reason is not None and dismiss is None and resolve is None:
        raise click.UsageError("--reason goes with --resolve or --dismiss.")
    with open_vault() as vault:
        conflicts = vault.conflicts
        if dismiss is not None:
            return finish(conflicts.dismiss(dismiss, reason), _show_changed)
        if resolve is not None and stands is not None and reason is not None:
            return finish(conflicts.resolve(resolve, reason, stands=stands), _show_changed)
        if reopen is not None:
            return finish(conflicts.reopen(reopen), _show_changed)
        with progress_bars() as progress:
            found = conflicts.find(path=path, closed=closed, reviewer=reviewer, progress=progress)
    return finish(found, _show, ok=not any(map(_is_open_and_sure, found.findings)))


def _is_open_and_sure(finding: SourceConflict) -> bool:
    return finding.state == "open" and not finding.doubtful


def _show(found: ConflictList) -> None:
    for finding in found.findings:
        _show_conflict(finding)
        say("")
    still_open = sum(finding.state == "open" for finding in found.findings)
    sure = sum(map(_is_open_and_sure, found.findings))
    summary = f"Open conflicts: {sure or 'none'}."
    if still_open > sure:
        summary += f" Doubtful: {still_open - sure}."
    if found.closed:
        summary += f" Closed: {found.closed}, which --all lists."
    say(summary, bold=True)
    if still_open:
        say("Mend a source, or use --dismiss ID if both are right.", dim=True)


def _show_changed(changed: ConflictChanged) -> None:
    _show_conflict(changed.finding)


def _show_conflict(finding: SourceConflict) -> None:
    is_open = finding.state == "open"
    head = f"{finding.id}  {finding.message}" + ("" if is_open else f" ({finding.state})")
    say_wrapped(head, "", fg="yellow" if _is_open_and_sure(finding) else None, bold=True)
    for side in finding.sides:
        say_reference(side.claim.citations[0], "  ")
        say_wrapped(side.claim.text, "    ")
    if finding.decision:
        say_wrapped(str(finding.decision), "  ", dim=True)
