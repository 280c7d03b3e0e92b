"""What is put right each time a vault is opened, before anything reads from it."""

from citevault.context import Context
from citevault.memory import recall


def prepare(context: Context) -> None:
    """Bring a vault up to date with this release. With nothing to do, it costs a few queries."""
    with context.db.read() as tx:
        has_old_secrets = tx.value("SELECT 1 FROM upkeep WHERE task LIKE ?", "%_secrets%")
    if has_old_secrets:
        from citevault.maintenance.old_secrets import task

        task.run(context)
    recall.recover(context)
