"""A sync's result without the files that are hidden from its reader."""

from collections import Counter
from dataclasses import replace

from citevault.context import Context
from citevault.sources.api import Sync
from citevault.sources.visibility import Hidden


def shown_sync(context: Context, synced: Sync) -> Sync:
    """Whoever may not see the skipped files is told how many there are, and why."""
    with context.db.read() as tx:
        hidden = Hidden(tx, context.principal.visibilities)
        known = hidden.known_names(file.source for file in synced.files)
        left_out = [file for file in synced.files if file.source not in known]
        reasons = Counter(file.reason for file in left_out if file.status == "skipped")
        skips = [
            f"{count:,} skipped, which only the vault's owner sees by name: {reason}"
            for reason, count in reasons.items()
        ]
        return replace(
            synced,
            files=[file for file in synced.files if file.source in known],
            warnings=hidden.without([*synced.warnings, *skips]),
        )
