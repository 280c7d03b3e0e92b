"""Erase the text of cases that hold part of a purged source. Their ids and digests stay."""

import json
from collections.abc import Collection

from citevault.cases import records
from citevault.errors import Purged
from citevault.evidence.source import TOMBSTONE
from citevault.jobs import records as jobs
from citevault.llm import ledger
from citevault.store import Transaction, marks, versions


def erase(tx: Transaction, source_ids: Collection[int]) -> None:
    """Erase all the text of every case that holds one of these sources, or a copy of one."""
    ids = f"({marks(source_ids)})"
    holding = f"SELECT case_id FROM case_sources WHERE source_id IN {ids} OR origin_id IN {ids}"
    for record in records.where(tx, f"NOT purged AND id IN ({holding})", *source_ids, *source_ids):
        copies = [row["source_id"] for row in records.sources(tx, record)]
        for source_id in copies:
            versions.erase(tx, source_id)
            ledger.erase(tx, source_id)
            tx.run("UPDATE sources SET state = 'purged' WHERE id = ?", source_id)
        _erase_rows(tx, record)
        erase(tx, copies)  # another case may have taken these as evidence


def _erase_rows(tx: Transaction, record: records.Record) -> None:
    tx.run("DELETE FROM case_bodies WHERE case_id = ? AND part != 'profile'", record.id)
    tx.run("UPDATE cases SET purged = TRUE, question = NULL WHERE id = ?", record.id)
    tx.run("UPDATE case_feedback SET body = NULL WHERE case_id = ?", record.id)
    tx.run("UPDATE case_lineage SET hypothesis = NULL WHERE ? IN (parent, child)", record.id)
    for run in record.runs:
        if run.job.is_open:
            jobs.end(tx, run.job, "failed", Purged("A source of it was purged."))
        if run.noncompletion:  # a server's message may repeat the request
            erased = json.dumps(run.noncompletion | {"message": TOMBSTONE})
            tx.run("UPDATE case_runs SET noncompletion = ? WHERE job = ?", erased, run.job.id)
