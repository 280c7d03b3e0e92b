"""The pages of jobs and of calls to models."""

from citevault.errors import Conflict
from citevault.jobs import next_steps
from citevault.jobs.api import without_routine
from citevault.server.web import readable
from citevault.server.web.routing import Pages, Redirect, View, Visit

pages = Pages()
JOBS = 15
CALLS = 25
MOST = 1000


@pages.get("/activity")
def activity(visit: Visit) -> View:
    scopes = visit.context.principal.scopes
    more = min(visit.number("more") or 0, MOST)
    jobs = without_routine(visit.context, limit=JOBS + more)
    log = visit.vault.log(limit=CALLS + more) if "read" in scopes else None
    is_cut = len(jobs.jobs) == JOBS + more or bool(log and log.totals.calls > CALLS + more)
    further = more + 100 if is_cut and more < MOST else None
    steps = next_steps.of(visit.context, jobs.jobs)
    return View("activity", {"jobs": jobs, "log": log, "steps": steps, "further": further})


@pages.get("/activity/jobs/{job}")
def receipt(visit: Visit, job: str) -> View:
    shown = visit.vault.jobs.show(job)
    step = next_steps.of(visit.context, [shown])[shown.id]
    return View("job", {"job": shown, "step": step, "most": MOST})


@pages.get("/activity/calls/{call:int}")
def call(visit: Visit, call: int) -> View:
    return View("call", {"record": visit.vault.call_record(call), "parts_of": readable.call_parts})


def _screen(visit: Visit, job: str) -> View:
    """Show the screen that a job's form was on."""
    return activity(visit) if visit.query("on") == "list" else receipt(visit, job)


@pages.post("/activity/jobs/{job}/cancel", _screen)
def cancel(visit: Visit, job: str) -> Redirect:
    before = visit.vault.jobs.show(job)
    if before.ended:
        outcome = before.error.message if before.error else "It succeeded."
        raise Conflict(f"The job had already ended. {outcome}", "Nothing was changed.")
    visit.vault.jobs.cancel(job)
    path = "/activity" if visit.query("on") == "list" else f"/activity/jobs/{before.id}"
    return Redirect(path, "Cancelled. What it had committed stays.")


@pages.post("/activity/jobs/{job}/retry", _screen)
def retry(visit: Visit, job: str) -> Redirect:
    before = visit.vault.jobs.show(job)
    was_retried = next_steps.of(visit.context, [before])[before.id].retried_as
    again = visit.vault.jobs.retry(job)
    notice = "It had already been retried, as this job." if was_retried else "Queued again."
    return Redirect(f"/activity/jobs/{again.id}", notice)
