"""Leave what is hidden from a reader out of a sync's result, the activity and the model log."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from citevault.context import Context
from citevault.sources.visibility import WITHHELD, Hidden

if TYPE_CHECKING:
    from citevault.llm.log import CallRecord, Log
    from citevault.sources.api import Sync
    from citevault.store.activity_log import Activity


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


def shown_activity(context: Context, activity: Activity) -> Activity:
    """An act on a hidden source stays in the list, without its subject."""
    with context.db.read() as tx:
        hidden = Hidden(tx, context.principal.visibilities).acts(activity.acts)
    acts = [
        replace(act, subject=WITHHELD, digest=None) if act in hidden else act
        for act in activity.acts
    ]
    return replace(activity, acts=acts)


def shown_log(context: Context, log: Log) -> Log:
    """A server's message may repeat the request, so it is withheld where that is."""
    with context.db.read() as tx:
        hidden = Hidden(tx, context.principal.visibilities)
        calls = [
            replace(call, message=WITHHELD) if call.message and hidden.call(call.id) else call
            for call in log.calls
        ]
    return replace(log, calls=calls)


def shown_call(context: Context, record: CallRecord) -> CallRecord:
    """A call that was shown a hidden source keeps only its figures."""
    with context.db.read() as tx:
        if not Hidden(tx, context.principal.visibilities).call(record.call.id):
            return record
    return replace(
        record,
        call=replace(record.call, message=record.call.message and WITHHELD),
        sources=[],
        request=record.request and WITHHELD,
        response=record.response and WITHHELD,
    )
