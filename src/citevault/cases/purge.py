"""A case that holds any of a purged source loses all its text. Its ids and digests stay."""

import json
from collections.abc import Collection

from citevault.cases import records
from citevault.errors import Purged
from citevault.evidence.source import TOMBSTONE
from citevault.jobs import records as jobs
from citevault.llm import ledger
from citevault.store import Transaction, marks, versions


def erase(tx: Transaction, source_ids: Collection[int]) -> None:
    ids = f"({marks(source_ids)})"
    holding = f"SELECT case_id FROM case_sources WHERE source_id IN {ids} OR origin_id IN {ids}"
    found = records.where(tx, f"NOT purged AND id IN ({holding})", *source_ids, *source_ids)
    for record in found:
        case, derived = record.id, [row["source_id"] for row in records.sources(tx, record)]
        for source_id in derived:
            versions.erase(tx, source_id)
            ledger.erase(tx, source_id)
            tx.run("UPDATE sources SET state = 'purged' WHERE id = ?", source_id)
        tx.run("DELETE FROM case_bodies WHERE case_id = ? AND part != 'profile'", case)
        tx.run("UPDATE cases SET purged = TRUE, question = NULL WHERE id = ?", case)
        tx.run("UPDATE case_feedback SET body = NULL WHERE case_id = ?", case)
        tx.run("UPDATE case_lineage SET hypothesis = NULL WHERE ? IN (parent, child)", case)
        for run in record.runs:
            if run.job.is_open:
                jobs.end(tx, run.job, "failed", Purged("A source of it was purged."))
            if run.noncompletion:  # a server's message may repeat the request
                bare = json.dumps(run.noncompletion | {"message": TOMBSTONE})
                tx.run("UPDATE case_runs SET noncompletion = ? WHERE job = ?", bare, run.job.id)
        erase(tx, derived)  # another case may have taken these as evidence
