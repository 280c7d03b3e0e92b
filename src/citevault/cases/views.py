"""The results that callers get from `vault.cases`."""

from dataclasses import dataclass

from citevault.cases.check_citations import Opinion
from citevault.cases.inputs import Annotation, Assessed, Digests
from citevault.cases.outputs import Conclusion, Disposition
from citevault.cases.profiles import CaseRole
from citevault.cases.request import FrozenRequest
from citevault.cases.role_models import Binding
from citevault.cases.status import Noncompletion, Review, Status
from citevault.evidence.source import Citation


@dataclass(frozen=True)
class Point:
    criterion: str
    text: str
    citations: list[Citation]
    """These cite the case's own copies of its sources."""


@dataclass(frozen=True)
class Candidate:
    answer: str
    conclusion: Conclusion
    claims: list[Point]
    unknowns: list[Point]


@dataclass(frozen=True)
class Verdict:
    disposition: Disposition
    """The judgement of the candidate's answer. An accepted answer may itself be "no"."""
    findings: list[Point]
    contradictions: list[Point]
    unknowns: list[Point]
    independent: bool
    """False if the agent that gave it also wrote the candidate."""


@dataclass(frozen=True)
class RoleCall:
    role: CaseRole
    call: int
    state: str
    counted_tokens: int | None
    """The input's tokens, counted before the call. None if the server has no tokenizer."""
    input_tokens: int | None
    output_tokens: int | None
    seconds: float | None
    adopted: bool
    response: str | None
    """The raw response, given only if it was not adopted."""


@dataclass(frozen=True)
class RunEntry:
    job: str
    state: str
    principal: str
    deadline: str
    noncompletion: Noncompletion | None


@dataclass(frozen=True)
class Mark:
    by: str
    time: str
    reason: str | None


@dataclass(frozen=True)
class _Feedback:
    id: str
    sequence: int
    digest: str
    submitter: str
    time: str
    current: bool
    warnings: list[str]


@dataclass(frozen=True)
class AssessmentEntry(_Feedback):
    disposition: Assessed
    report: str | None
    """This and the other texts are empty once the case is purged."""
    reviewer: str | None
    revision: str | None
    exposures: list[str]
    limitations: list[str]
    annotations: list[Annotation]
    criteria: dict[str, Assessed]


@dataclass(frozen=True)
class DecisionEntry(_Feedback):
    assessment: str
    action: str
    reason: str | None
    observation: str | None


@dataclass(frozen=True)
class Lineage:
    parent: str
    child: str
    hypothesis: str | None
    assessment: str
    decision: str
    by: str
    time: str
    current: bool
    """False once the parent has newer feedback."""


@dataclass(frozen=True)
class CaseLineage:
    case: str
    lineage: Lineage | None


@dataclass(frozen=True)
class CaseEntry:
    case: str
    status: Status
    question: str | None
    profile: str
    principal: str
    created: str
    deadline: str
    conclusion: Conclusion | None
    """The candidate's conclusion."""
    disposition: Disposition | None
    review: Review
    holds_slot: bool
    noncompletion: Noncompletion | None

    @property
    def outcome(self) -> str:
        """The verdict in words. It includes the answer, since "accepted" alone reads as yes."""
        if not self.disposition:
            return self.status
        if self.conclusion == "other":
            return f"verdict {self.disposition}"
        return f"answer {self.conclusion}, verdict {self.disposition}"


@dataclass(frozen=True)
class Case(CaseEntry):
    request: FrozenRequest | None
    """The request, the candidate and the verdict are None once the case is purged."""
    candidate: Candidate | None
    verdict: Verdict | None
    advice: list[Opinion]
    digests: Digests
    bindings: dict[CaseRole, Binding]
    shared_model: bool
    calls: list[RoleCall]
    runs: list[RunEntry]
    can_continue: bool
    cancelled: Mark | None
    released: Mark | None
    assessments: list[AssessmentEntry]
    decisions: list[DecisionEntry]
    lineage: Lineage | None
    warnings: list[str]


@dataclass(frozen=True)
class CaseList:
    cases: list[CaseEntry]
    """Newest first."""
