"""Tell a person why a search or a question may have found nothing."""

from citevault.cli.options import invocation
from citevault.cli.terminal import say
from citevault.vault import Vault


def say_why_not(vault: Vault) -> None:
    """Hint at the usual causes: the wrong vault, or a file that is not synced yet."""
    if invocation().json:
        return
    status = vault.status()
    if status.added:
        hint = "New files and new words are found after `citevault sync`."
    elif not status.files and not status.memories:
        hint = f"The vault {status.path} is empty. Next: citevault add FOLDER, or give --vault."
    else:
        return
    say(hint, err=True, dim=True)
