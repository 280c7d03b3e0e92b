"""Check an export by itself, whether it is of the wiki or of a case."""

from dataclasses import dataclass

from citevault.cases import bundle as cases
from citevault.evidence.findings import Finding
from citevault.settings import StrPath, absolute
from citevault.store.bundles import Bundle
from citevault.wiki.packs import verify as wiki


@dataclass(frozen=True)
class PackCheck:
    pages: int
    citations: int
    findings: list[Finding]
    case: str | None = None


def verify_pack(path: StrPath) -> PackCheck:
    """Check an export's files and citations, with no vault and no model.

    It shows that the export is consistent, not who made it.
    """
    bundle = Bundle(absolute(path))
    faults = [*bundle.faults()]
    if cases.RECORD in bundle.manifest.files:
        case, citations, findings = cases.check(bundle)
        return PackCheck(pages=0, citations=citations, findings=faults + findings, case=case)
    pages, citations, findings = wiki.check(bundle)
    return PackCheck(pages=pages, citations=citations, findings=faults + findings)
