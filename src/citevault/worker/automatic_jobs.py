"""The jobs that the vault asks for by itself."""

from citevault.access import CARETAKER
from citevault.index import embedding
from citevault.jobs import records
from citevault.vault import Vault, acting, context_of

# After one was cancelled, or failed for want of a model, the next would be no more welcome.
PAUSE_SECONDS = 600


def embed_soon(vault: Vault) -> None:
    context = context_of(vault)
    with context.db.read() as tx:
        needless = "kind = 'embed' AND (state = 'queued' OR (error IS NOT NULL AND ended_at > ?))"
        if records.first(tx, needless, tx.now() - PAUSE_SECONDS):
            return
        missing = embedding.pending(tx, embedding.model_key(context.encoders))
    if missing:
        acting(vault, CARETAKER).jobs.embed()


def compile_soon(vault: Vault) -> None:
    acting(vault, CARETAKER).jobs.compile(priority="low")
