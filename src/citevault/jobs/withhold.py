"""Remove from a job's record whatever is hidden from its reader.

This is done when the job is looked at, since a source may be taken out long after the job ran.
"""

from dataclasses import replace

from citevault.context import Context
from citevault.jobs.records import Job, Json
from citevault.sources.visibility import WITHHELD, Hidden
from citevault.store import Transaction


class ShownJobs:
    """Gives jobs as the context's principal may see them. It lasts for one transaction."""

    def __init__(self, tx: Transaction, context: Context) -> None:
        self._tx = tx
        self._keep_versions_days = context.settings.store.keep_versions_days
        self.hidden = Hidden(tx, context.principal.visibilities)

    def shown(self, job: Job) -> Job:
        """Return the job without the names and text of sources that the reader may not see."""
        if not self.hidden.applies:
            return job
        if job.kind == "pin":  # the owner may pin a file that is no source
            error = job.error and job.error | {"message": WITHHELD, "hint": ""}
            return replace(job, arguments={}, result=None, error=error)
        shown = replace(job, arguments=self._arguments(job), result=self._result(job))
        if job.error and self._error_reveals_hidden(job):
            return replace(shown, error=job.error | {"message": WITHHELD, "hint": ""})
        return shown

    def _arguments(self, job: Job) -> Json:
        arguments = dict(job.arguments)
        if "path" in arguments and self.hidden.path(arguments["path"]):
            arguments["path"] = WITHHELD
        arguments.pop("exclude", None)  # its patterns name what is ignored
        for key in arguments.keys() & {"uploads", "sent_as"}:
            arguments[key] = self._by_shown_name(arguments[key])
        return arguments

    def _result(self, job: Job) -> Json | None:
        if not job.result:
            return job.result
        result = dict(job.result)
        for key, value in job.result.items():
            if key == "files":
                result[key] = self._files(job, value)
            elif isinstance(value, list):
                result[key] = self.hidden.without(value)
        if job.kind == "compile" and self._was_a_source_taken_out_since(job):
            # These give titles, with no record of the sources that they were taken from.
            for key in ("skipped", "failed"):
                result[key] = [{"title": WITHHELD, "reason": ""} for _ in result.get(key, [])]
            result["planned"] = [page["title"] for page in result["drafts"] + result["published"]]
            result["warnings"] = []
        if job.kind == "audit":
            titles = self._outdated_titles(job.result)
            result["findings"] = [
                finding for finding in result["findings"] if finding["page"] not in titles
            ]
            result["warnings"] = [
                text for text in result["warnings"] if not any(title in text for title in titles)
            ]
        return result

    def _files(self, job: Job, files: list[Json]) -> list[Json]:
        if "uploads" in job.arguments:  # a file that could not be read was never in the vault
            return [file for file in files if not self.hidden.name(file["source"])]
        known = self.hidden.known_names(file["source"] for file in files)
        return [file for file in files if file["source"] in known]

    def _outdated_titles(self, audit: Json) -> set[str]:
        """Return the titles of audited pages whose earlier revisions drew on a hidden source."""
        return {
            page["title"] for page in audit["pages"] if self.hidden.holder(f"history:{page['id']}")
        }

    def _by_shown_name(self, values: Json) -> Json:
        return {name: value for name, value in values.items() if not self.hidden.name(name)}

    def _error_reveals_hidden(self, job: Job) -> bool:
        if job.kind == "investigate":
            case = self._tx.value("SELECT case_id FROM case_runs WHERE job = ?", job.id)
            return self.hidden.case(case)
        if job.kind == "compile" and self._was_a_source_taken_out_since(job):
            return bool(job.error and job.error["code"] == "incomplete")
        return self.hidden.is_told_by(job.error)

    def _was_a_source_taken_out_since(self, job: Job) -> bool:
        """Whether any file may have been taken out after the job ended.

        A source's last version says when. If that version was pruned, assume the latest time
        at which it could have been retired.
        """
        if not job.ended_at:
            return False
        pruned_before = self._tx.now() - self._keep_versions_days * 86_400
        return bool(
            self._tx.value(
                "SELECT 1 FROM sources s LEFT JOIN versions v ON v.source_id = s.id"
                " WHERE kind = 'file' AND state != 'current' AND coalesce(retired_at, ?) >= ?"
                " LIMIT 1",
                pruned_before,
                job.ended_at,
            )
        )
