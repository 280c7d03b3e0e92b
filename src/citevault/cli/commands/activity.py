import click

from citevault.cli.options import open_vault, shared_options
from citevault.cli.terminal import finish, local_time, say
from citevault.store.activity_log import Activity


@click.command("activity")
@click.option("--limit", type=int, default=20, show_default=True, help="How many acts to list.")
@shared_options
def command(limit: int) -> int:
    """List who did what, with which token or in which job."""
    with open_vault() as vault:
        return finish(vault.activity(limit=limit), _show)


def _show(found: Activity) -> None:
    for act in reversed(found.acts):
        how = ", ".join(
            filter(None, [f"token {act.generation}" if act.generation else "", act.job])
        )
        say(f"{local_time(act.time)}  {act.principal} ({how}): {act.action} {act.subject}")
    if not found.acts:
        say("Nothing has been done with a token or in a job.")
