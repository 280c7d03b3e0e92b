"""The pages of jobs and of calls to models."""

from citevault.jobs.kinds import KINDS
from citevault.server.web.routing import Pages, Redirect, View, Visit

pages = Pages()
JOBS = 15
CALLS = 25
MOST = 1000


@pages.get("/activity")
def activity(visit: Visit, job: str = "") -> View:
    vault = visit.vault
    scopes = visit.context.principal.scopes
    more = min(visit.number("more") or 0, MOST)
    jobs = vault.jobs.list(limit=JOBS + more)
    log = vault.log(limit=CALLS + more) if "read" in scopes else None
    is_cut = len(jobs.jobs) == JOBS + more or bool(log and log.totals.calls > CALLS + more)
    further = more + 100 if is_cut and more < MOST else None
    return View("activity", {"jobs": jobs, "log": log, "kinds": KINDS, "further": further})


@pages.get("/activity/jobs/{job}")
def receipt(visit: Visit, job: str) -> View:
    return View("job", {"job": visit.vault.jobs.show(job), "most": MOST})


@pages.get("/activity/calls/{call:int}")
def call(visit: Visit, call: int) -> View:
    return View("call", {"record": visit.vault.call_record(call)})


@pages.post("/activity/jobs/{job}/cancel", activity)
def cancel(visit: Visit, job: str) -> Redirect:
    visit.vault.jobs.cancel(job)
    return Redirect("/activity", "Cancelled. What it had committed stays.")


@pages.post("/activity/jobs/{job}/retry", activity)
def retry(visit: Visit, job: str) -> Redirect:
    visit.vault.jobs.retry(job)
    return Redirect("/activity", "Queued again.")
