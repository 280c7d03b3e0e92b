"""`citevault jobs`: follow, cancel and retry background jobs."""

from functools import partial
from typing import get_args

import click

from citevault.cli.options import open_vault, shared_options
from citevault.cli.terminal import finish, local_time, say, say_wrapped
from citevault.jobs.records import State
from citevault.jobs.views import JobEntry, JobList, Receipt

LISTED_OUTPUTS = 20
_COLOURS = {"failed": "red", "cancelled": "yellow", "running": "cyan"}


@click.group("jobs", invoke_without_command=True)
@shared_options
@click.pass_context
def command(context: click.Context) -> object:
    """Follow, cancel and retry background work."""
    return None if context.invoked_subcommand else context.invoke(listing)


@command.command("list")
@click.option(
    "--state",
    type=click.Choice(["all", *get_args(State)]),
    default="all",
    help="Only those in this state.",
)
@click.option("--limit", type=int, default=20, show_default=True, help="How many, newest first.")
@shared_options
def listing(state: str, limit: int) -> int:
    """List the latest jobs."""
    with open_vault() as vault:
        return finish(vault.jobs.list(state=state, limit=limit), partial(_show_list, limit))


@command.command()
@click.argument("job")
@shared_options
def show(job: str) -> int:
    """Show its receipt."""
    with open_vault() as vault:
        return finish(vault.jobs.show(job), _show_receipt)


@command.command()
@click.argument("job")
@shared_options
def cancel(job: str) -> int:
    """Stop it. What it has committed stays."""
    with open_vault() as vault:
        return finish(vault.jobs.cancel(job), _show_entry)


@command.command()
@click.argument("job")
@shared_options
def retry(job: str) -> int:
    """Queue a failed or cancelled job again, under a new id."""
    with open_vault() as vault:
        return finish(vault.jobs.retry(job), _show_entry)


def _show_list(limit: int, found: JobList) -> None:
    if len(found.jobs) == limit:
        say(f"The latest {limit:,}. `citevault jobs list --limit N` goes further back.", dim=True)
    for job in reversed(found.jobs):
        _show_entry(job)
    if not found.jobs:
        say("No jobs.")


def _show_entry(job: JobEntry) -> None:
    line = f"{job.id}  {local_time(job.created)}  {job.state:<9}  {job.kind} for {job.principal}"
    if job.state == "running" and job.phases:
        phase = job.phases[-1]
        line += f": {phase.name}, {phase.done:,} of {phase.total:,}"
    say(line, fg=_COLOURS.get(job.state))
    if job.error:
        say_wrapped(f"{job.error.message} {job.error.hint}", "  ", dim=True)


def _show_receipt(job: Receipt) -> None:
    _show_entry(job)
    details = job.arguments | {
        "priority": job.priority,
        "token generation": job.generation,
        "retry of": job.retry_of,
        "ended": local_time(job.ended) if job.ended else None,
    }
    for name, value in details.items():
        if value:
            text = ", ".join(value) if isinstance(value, dict | list) else value
            say_wrapped(f"{name}: {text}", "  ")
    if case := job.case:
        verdict = f"the verdict {case.verdict}" if case.verdict else "no verdict"
        say(f"  Its case is {case.status}, with {verdict}: citevault cases show {case.case}")
    for phase in job.phases:
        again = f" (attempt {phase.attempt})" if job.attempts > 1 else ""
        say(f"  {phase.name}{again}: {phase.done:,} of {phase.total:,} in {phase.seconds:.1f} s")
    for output in job.outputs[:LISTED_OUTPUTS]:
        say(f"  {output.action} {output.subject}  {(output.digest or '')[:19]}")
    if (more := len(job.outputs) - LISTED_OUTPUTS) > 0:
        say(f"  And {more:,} more outputs, which --json lists.", dim=True)
