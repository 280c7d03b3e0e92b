"""Send one input to a model under one version of a template, and judge the reply."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from citevault.cases import prompts as case_prompts
from citevault.cases import role_models
from citevault.cases.validate_output import Unfinished
from citevault.checker.second_opinion import Reviewer
from citevault.context import Context
from citevault.errors import Conflict
from citevault.llm import log
from citevault.llm.failures import CallFailed
from citevault.llm.model import Model
from citevault.llm.prompt import Prompt
from citevault.llm.templates import Template
from citevault.prompts import recorded
from citevault.prompts.tasks import Checker, Input, Reading, Task
from citevault.wiki.compile import page_by_model

# These count against a version. Any other failure is the server's, and says nothing of it.
REJECTIONS = (
    "refused",
    "too_long",
    "context_overflow",
    "length_cut",
    "empty_output",
    "invalid_json",
    "invalid_output",
)


class BudgetSpent(Exception):
    """No call is left."""


@dataclass(frozen=True)
class Side:
    """One of the two things that are compared."""

    template: Template
    model: Model

    def may_see(self, given: Input) -> bool:
        """Whether the model may be sent it. A case that is not public stays on this machine."""
        return not given.request or given.request.public or role_models.is_local(self.model)


@dataclass(frozen=True, kw_only=True)
class Trial:
    call: int | None
    rejection: str | None
    """Why the reply was refused as a whole."""
    kept: list[str]
    withheld: list[str]
    verdict: str | None
    agrees: bool | None
    """None if the case has no label."""
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None


@dataclass
class Bench:
    """What the trials of one command share, and the count of their calls."""

    context: Context
    task: Task
    purpose: str
    most_calls: int | None = None
    calls: int = 0
    warnings: list[str] = field(default_factory=list)
    tuned_on: set[tuple[str, str]] = field(default_factory=set)
    """The sources that a rewriter was shown. Any later instructions may owe something to them."""

    @property
    def reviewer(self) -> Reviewer | None:
        """The vault's own, whichever model is tried, so that both sides have the same judge."""
        reviewer = Reviewer.of(self.context, self.task.role) if self.task.writes_claims else None
        return reviewer and replace(reviewer, priority="audit", before_call=self.count_call)

    def count_call(self) -> None:
        if self.most_calls is not None and self.calls >= self.most_calls:
            raise BudgetSpent
        self.calls += 1

    def require_usable(self, sources: Iterable[tuple[str, str]]) -> None:
        """Raise if a source was taken out. A later call would store its text again."""
        with self.context.db.read() as tx:
            if recorded.is_taken_out(tx, self.context, sources):
                raise Conflict("A source was taken out while this ran.", "Run it again.")

    def prompt(self, template: Template, given: Input) -> Prompt:
        prompt = Prompt(template.digest, "", given.material, {*given.sources, *self.tuned_on})
        if given.request and given.binding:
            text = case_prompts.instructions(template, self.task.shape, given.binding)
            return replace(prompt, instructions=text, choices=case_prompts.choices(given.request))
        if self.task.purpose == "page":
            in_use = self.context.models().template
            if template.name == "page":
                joined = page_by_model.instructions_of(template, in_use("page_notes"))
            else:
                joined = page_by_model.instructions_of(in_use("page"), template)
            return replace(prompt, template_digest=joined.digest, instructions=joined.text)
        return replace(prompt, instructions=template.render(self.task.shape, **self.task.values))

    def run(self, side: Side, given: Input) -> Trial:
        """Make one trial. Raises `CallFailed` if the server gave no reply to judge."""
        prompt = self.prompt(side.template, given)
        self.require_usable(prompt.sources)
        self.count_call()
        try:
            reply = side.model.call(prompt, self.task.shape, purpose=self.purpose, priority="audit")
        except CallFailed as failure:
            if failure.failure not in REJECTIONS:
                raise
            return self._trial(given, failure.call, Reading(), rejection=failure.message)
        self.require_usable(prompt.sources)
        reviewer = self.reviewer
        conversation = next((name for name, digest in given.sources if not digest), None)
        if reviewer:
            reviewer = replace(reviewer, conversation=conversation)
        checker = Checker(self.context.encoders, reviewer, self.warnings)
        try:
            return self._trial(given, reply.call, self.task.read(reply.output, given, checker))
        except Unfinished as error:
            return self._trial(given, reply.call, Reading(), rejection=error.message)

    def _trial(
        self, given: Input, call: int | None, reading: Reading, rejection: str | None = None
    ) -> Trial:
        # The ledger has the usage of a rejected reply too, which was paid for like any other.
        visibilities = self.context.principal.visibilities
        logged = log.record(self.context.db, None, visibilities, call or 0).call
        agrees = _agrees(given, reading)
        return Trial(
            call=call,
            rejection=rejection,
            kept=list(reading.said),
            withheld=list(reading.withheld),
            verdict=reading.verdict,
            agrees=agrees and not rejection,
            input_tokens=logged.input_tokens,
            output_tokens=logged.output_tokens,
            cost=logged.cost,
        )


def _agrees(given: Input, reading: Reading) -> bool | None:
    if given.label is not None:
        return reading.verdict == given.label
    if given.expected is None:
        return None
    if not given.expected:
        return not reading.said
    return all(any(_has(text, phrase) for text in reading.said) for phrase in given.expected)


def _has(text: str, phrase: str) -> bool:
    """Whether the text has the phrase, in any case, and not as a part of a longer number."""
    words = r"\s+".join(map(re.escape, phrase.casefold().split()))
    before = r"(?<!\d)(?<!\d[.,])" if phrase[0].isdigit() else ""
    after = r"(?![.,]?\d)" if phrase[-1].isdigit() else ""
    return bool(re.search(before + words + after, text.casefold()))
