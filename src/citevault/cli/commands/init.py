import click

from citevault import home
from citevault.cli.options import invocation, shared_options
from citevault.cli.terminal import finish, say
from citevault.settings import absolute
from citevault.store.git import enable
from citevault.vault import Vault


@click.command("init")
@click.argument("folder", metavar="[DIR]", type=click.Path(), required=False)
@click.option("--git", is_flag=True, help="Make it a git repository, and commit each publication.")
@click.option("--database", metavar="URL", help="Keep the database here: a path or sqlite:///PATH.")
@shared_options
def command(folder: str | None, git: bool, database: str | None) -> int:
    """Make a folder a vault. Files already in it are kept."""
    path = absolute(folder or invocation().vault or ".")
    home.initialise(path, database)
    Vault.open(path, config=invocation().config).close()
    if git:
        enable(path)
    next_step = "Next, from inside it or with --vault: citevault add FOLDER"
    return finish({"path": str(path)}, lambda _: say(f"{path} is a vault.\n{next_step}"))
