"""`citevault activity`: list who did what."""

import click

from citevault.cli.options import open_vault, shared_options
from citevault.cli.terminal import finish, local_time, say
from citevault.store.activity_log import Activity


@click.command("activity")
@click.option("--limit", type=int, default=20, show_default=True, help="How many actions to list.")
@shared_options
def command(limit: int) -> int:
    """List who did what, with which token or in which job."""
    with open_vault() as vault:
        return finish(vault.activity(limit=limit), _show)


def _show(found: Activity) -> None:
    for act in reversed(found.acts):
        means = []
        if act.generation:
            means.append(f"token {act.generation}")
        if act.job:
            means.append(act.job)
        who = f"{act.principal} ({', '.join(means)})"
        say(f"{local_time(act.time)}  {who}: {act.action} {act.subject}")
    if not found.acts:
        say("Nothing has been done with a token or in a job.")
