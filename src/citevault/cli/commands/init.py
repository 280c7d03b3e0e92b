"""`citevault init`: make a folder a vault."""

import os
import re
from dataclasses import dataclass

import click

from citevault.cli.options import invocation, shared_options
from citevault.cli.terminal import finish, say
from citevault.maintenance import vault_folder
from citevault.settings import absolute
from citevault.settings.loading import DATABASE_VARIABLE
from citevault.store.git import enable
from citevault.vault import Vault

_VARIABLE_WINS = f"{DATABASE_VARIABLE} is set, and counts instead of the file."
_PASSWORD_IN_FILE = (
    "The password is now in citevault.toml. CITEVAULT_DATABASE_URL keeps it out of there."
)


@dataclass(frozen=True)
class NewVault:
    path: str
    warnings: list[str]


@click.command("init")
@click.argument("folder", metavar="[DIR]", type=click.Path(), required=False)
@click.option("--git", is_flag=True, help="Make it a git repository, and commit each publication.")
@click.option("--database", metavar="URL", help="A path, sqlite:///PATH or postgresql://….")
@shared_options
def command(folder: str | None, git: bool, database: str | None) -> int:
    """Make a folder a vault. Files already in it are kept."""
    path = absolute(folder or invocation().vault or ".")
    vault_folder.initialise(path, database)
    Vault.open(path, config=invocation().config).close()
    if git:
        enable(path)
    next_step = "Next, from inside it or with --vault: citevault add FOLDER"
    warnings = []
    if database and re.search(r"://[^/]*:[^/]*@|password=", database):
        warnings.append(_PASSWORD_IN_FILE)
    if database and os.environ.get(DATABASE_VARIABLE):
        warnings.append(_VARIABLE_WINS)
    return finish(NewVault(str(path), warnings), lambda _: say(f"{path} is a vault.\n{next_step}"))
