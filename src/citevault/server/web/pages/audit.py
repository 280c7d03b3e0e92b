"""The page that starts an audit of the wiki, and shows what the latest one found."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from citevault.errors import NotFound
from citevault.evidence.findings import Finding, finding_from_json
from citevault.server.web.routing import Pages, Redirect, View, Visit

pages = Pages()
PAGES_SHOWN = 20


@dataclass(frozen=True)
class AuditedPage:
    id: str
    title: str
    findings: list[Finding] = field(default_factory=list)


@dataclass(frozen=True)
class Report:
    audited: int
    with_findings: list[AuditedPage]
    """Those with a blocking finding come first."""
    orphans: list[AuditedPage]
    passes: dict[str, Counter[str]]
    """For each pass, how many pages had each outcome."""


@pages.get("/audit")
def show(visit: Visit) -> View:
    visit.context.principal.require("read")
    jobs = visit.vault.jobs
    job = jobs.show(visit.query("job")) if visit.query("job") else jobs.latest("audit")
    if job and job.kind != "audit":
        raise NotFound("That job is no audit.")
    report = _report(job.result) if job and job.result else None
    return View("audit", {"job": job, "report": report, "size": PAGES_SHOWN})


@pages.post("/audit", show)
def start(visit: Visit) -> Redirect:
    return Redirect(f"/audit?job={visit.vault.jobs.audit().id}")


def _report(result: dict[str, Any]) -> Report:
    # A finding names its page by title, which pages of two namespaces may share.
    namesakes = Counter(page["title"] for page in result["pages"])
    by_title = {}
    passes: dict[str, Counter[str]] = {}
    for page in result["pages"]:
        page_id = page["id"] if namesakes[page["title"]] == 1 else ""
        by_title[page["title"]] = AuditedPage(page_id, page["title"])
        for name, outcome in page["passes"].items():
            passes.setdefault(name, Counter())[outcome] += 1
    orphans = []
    for finding in map(finding_from_json, result["findings"]):
        title = finding.page or ""
        audited = by_title.setdefault(title, AuditedPage("", title))
        if finding.code == "orphan":
            orphans.append(audited)
        else:
            audited.findings.append(finding)
    faulty = [page for page in by_title.values() if page.findings]
    faulty.sort(key=lambda page: not any(finding.blocks for finding in page.findings))
    return Report(
        audited=len(result["pages"]), with_findings=faulty, orphans=orphans, passes=passes
    )
