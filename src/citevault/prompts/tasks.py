"""For each template: who is called with it, what must come back, and how that is judged."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

from citevault.ask import compose_llm, yes_or_no
from citevault.ask.inquiry import next_by_model, plans
from citevault.cases import outputs, validate_output
from citevault.cases.request import FrozenRequest
from citevault.cases.role_models import Binding
from citevault.checker import check_generated, second_opinion
from citevault.encoders import Encoders
from citevault.errors import InvalidInput
from citevault.evidence.passage import Evidence
from citevault.llm.prompt import Output
from citevault.llm.templates import Template
from citevault.memory import from_conversation
from citevault.readers.operation import MOST_READS
from citevault.readers.routing import by_model
from citevault.settings import Role
from citevault.wiki.audit import llm_review
from citevault.wiki.compile import concepts_by_model, page_by_model


@dataclass(frozen=True, kw_only=True)
class Input:
    """What a model is shown after its instructions, and what is needed to judge its reply."""

    name: str
    material: str
    sources: Sequence[tuple[str, str]] = ()
    evidence: Mapping[str, Evidence] = field(default_factory=dict)
    """The passages in the material, by their labels."""
    question: str = ""
    request: FrozenRequest | None = None
    """For a role of an investigation, with the limits that the role had."""
    binding: Binding | None = None
    expected: Sequence[str] | None = None
    label: str | None = None


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What is left of a reply once it is checked."""

    said: Sequence[str] = ()
    """The claims that were kept or, where the checker has no part, the reply's entries."""
    withheld: Sequence[str] = ()
    """Each claim that was not kept, with the reason."""
    verdict: str | None = None


class Rewritten(Output):
    """The reply to the template `tune`."""

    template: str


@dataclass(frozen=True)
class Checker:
    encoders: Encoders
    reviewer: second_opinion.Reviewer | None
    warnings: list[str]


@dataclass(frozen=True, kw_only=True)
class Task:
    purpose: str
    """What the ledger calls its calls."""
    role: Role
    shape: type[Output]
    read: Callable[[Any, Input, Checker], Reading]
    values: Mapping[str, int] = field(default_factory=dict)
    fields: Sequence[str] = ()
    """What a case gives, unless it names a recorded call."""
    labels: Sequence[str] = ()
    writes_claims: bool = False


def _read_answer(draft: compose_llm.Draft, given: Input, checker: Checker) -> Reading:
    _, claims = yes_or_no.split_off(draft.claims)
    return _checked([claims], given, checker)


def _read_page(page: page_by_model.WrittenPage, given: Input, checker: Checker) -> Reading:
    return _checked([section.claims for section in page.sections], given, checker)


def _checked(
    groups: Sequence[Sequence[check_generated.Written]], given: Input, checker: Checker
) -> Reading:
    checked = []
    for claims in groups:
        checked += check_generated.check_in_order(
            checker.encoders, claims, given.evidence, checker.warnings, given.question
        )
    settled = [judgement.claim for judgement, _ in checked]
    if checker.reviewer:
        settled = checker.reviewer.settle(checked, checker.warnings, given.question or None)
    # Saying a thing twice earns nothing.
    kept = dict.fromkeys(claim.text for claim in settled if claim.holds)
    withheld = [f"“{claim.text}” {claim.reason}" for claim in settled if not claim.holds]
    return Reading(said=list(kept), withheld=withheld)


def _read_verdicts(
    reply: second_opinion.Verdicts | llm_review.Readings, given: Input, checker: Checker
) -> Reading:
    """Take the verdict on the first claim, which is the one that a label speaks of."""
    first = [each.verdict for each in reply.verdicts if each.id == "C1"]
    if len(first) != 1:
        raise validate_output.Unfinished("invalid_output", "It must give C1 exactly one verdict.")
    return Reading(verdict=first[0])


def _read_challenge(reply: plans.Challenge, given: Input, checker: Checker) -> Reading:
    return Reading(verdict=reply.verdict)


def _read_role(
    reply: outputs.Constructed | outputs.Verified, given: Input, checker: Checker
) -> Reading:
    assert given.request and given.binding
    validate_output.body_of(reply, given.request, given.binding)
    if isinstance(reply, outputs.Constructed):
        return Reading(verdict=reply.conclusion)
    return Reading(verdict=reply.disposition)


def _read_entries(reply: Output, given: Input, checker: Checker) -> Reading:
    """Read a reply whose only field is a list."""
    [entries] = dict(reply).values()
    return Reading(said=[entry.model_dump_json() for entry in entries])


_TASKS = {
    "answer": Task(
        purpose="answer",
        role="chat",
        shape=compose_llm.Draft,
        read=_read_answer,
        values=compose_llm.LIMITS,
        fields=["question"],
        writes_claims=True,
    ),
    "page": Task(
        purpose="page",
        role="heavy",
        shape=page_by_model.WrittenPage,
        read=_read_page,
        values=page_by_model.LIMITS,
        fields=["subject"],
        writes_claims=True,
    ),
    "second_opinion": Task(
        purpose="second_opinion",
        role="reviewer",
        shape=second_opinion.Verdicts,
        read=_read_verdicts,
        fields=["claim", "evidence"],
        labels=get_args(second_opinion.Ruling),
    ),
    "audit": Task(
        purpose="audit",
        role="reviewer",
        shape=llm_review.Readings,
        read=_read_verdicts,
        fields=["claim", "evidence"],
        labels=get_args(llm_review.Ruling),
    ),
    "construct": Task(
        purpose="constructor",
        role="heavy",
        shape=outputs.Constructed,
        read=_read_role,
        labels=get_args(outputs.Conclusion),
    ),
    "verify": Task(
        purpose="verifier",
        role="reviewer",
        shape=outputs.Verified,
        read=_read_role,
        labels=get_args(outputs.Disposition),
    ),
    "challenge": Task(
        purpose="challenge",
        role="reviewer",
        shape=plans.Challenge,
        read=_read_challenge,
        labels=get_args(plans.Challenge.model_fields["verdict"].annotation),
    ),
    "plan": Task(
        purpose="plan",
        role="heavy",
        shape=plans.WrittenPlan,
        read=_read_entries,
        values={"most_steps": plans.MOST_STEPS},
    ),
    "concepts": Task(
        purpose="concepts",
        role="fast",
        shape=concepts_by_model.Concepts,
        read=_read_entries,
        values={"most_concepts": concepts_by_model.ASKED_CONCEPTS},
    ),
    "learn": Task(
        purpose="learn",
        role="fast",
        shape=from_conversation.Facts,
        read=_read_entries,
        values={"most_facts": from_conversation.MOST_FACTS},
    ),
    "select": Task(
        purpose="select",
        role="fast",
        shape=by_model.Selection,
        read=_read_entries,
        values={"most_reads": MOST_READS},
    ),
    "inquire": Task(
        purpose="inquire",
        role="chat",
        shape=next_by_model.NextReads,
        read=_read_entries,
        values={"most_reads": next_by_model.AT_ONCE},
    ),
}


def task_of(template: str) -> Task:
    """Find a template's task. That of `page_notes` and its like is to write a page."""
    name = "page" if template.startswith("page_") else template
    if name not in _TASKS:
        raise InvalidInput(f"There is nothing to score {template} by.")
    return _TASKS[name]


def require_renders(template: Template) -> None:
    """Raise if a template would fail when it is next used."""
    if template.name.startswith("page_"):
        template.render()
    elif template.name in ("construct", "verify"):
        template.render(task_of(template.name).shape, body_bytes=1, output_tokens=1)
    elif template.name == "tune":
        template.render(Rewritten)
    else:
        task = task_of(template.name)
        template.render(task.shape, **task.values)
