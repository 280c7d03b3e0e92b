"""Submit the jobs that the vault starts by itself."""

from citevault.access import CARETAKER
from citevault.index import embedding
from citevault.jobs import records
from citevault.vault import Vault, acting, context_of

# After an embed job is cancelled or fails, another one started at once would fare no better.
PAUSE_SECONDS = 600


def embed_soon(vault: Vault) -> None:
    """Submit an embed job if vectors are missing, unless one is queued or has just failed."""
    context = context_of(vault)
    with context.db.read() as tx:
        queued_or_failed = (
            "kind = 'embed' AND (state = 'queued' OR (error IS NOT NULL AND ended_at > ?))"
        )
        if records.first(tx, queued_or_failed, tx.now() - PAUSE_SECONDS):
            return
        missing = embedding.pending(tx, embedding.model_key(context.encoders))
    if missing:
        acting(vault, CARETAKER).jobs.embed()


def compile_soon(vault: Vault) -> None:
    """Submit a compile job at low priority."""
    acting(vault, CARETAKER).jobs.compile(priority="low")
