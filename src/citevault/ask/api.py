"""Answer a question. `_answer` lists the stages in order, and each has a module of its name."""

from dataclasses import dataclass, replace

from citevault.ask.answer import Answer
from citevault.ask.check import check
from citevault.ask.code_lookup import look_up_code
from citevault.ask.compose import AnswerContext, compose
from citevault.ask.material import combine
from citevault.ask.orders import as_reply_to_order
from citevault.ask.plan_question import plan_question
from citevault.ask.read_live import read_live
from citevault.ask.recall import recall
from citevault.ask.report import report
from citevault.ask.search_documents import search_documents
from citevault.ask.select_quotes import select_quotes
from citevault.ask.shape import shape_of
from citevault.context import Context
from citevault.errors import InvalidInput, validate_text
from citevault.evidence.passage import Evidence
from citevault.evidence.secrets.typed import masked
from citevault.index.outline import Outlines
from citevault.index.search import QUERY_CHARS
from citevault.progress import Progress
from citevault.readers.permissions import Registry
from citevault.store import live_reads


@dataclass(frozen=True)
class AskOptions:
    """The question, and the options that `Vault.ask` describes."""

    text: str
    session_id: str | None
    context_budget: int
    history_budget: int
    quote: bool
    save: bool
    reviewer: bool | None
    deep: bool
    plan: bool
    resume: str | None

    @property
    def is_inquiry(self) -> bool:
        return self.deep or self.plan or self.resume is not None


def ask(context: Context, registry: Registry, options: AskOptions, progress: Progress) -> Answer:
    """Answer a validated question, or run a deep inquiry into it.

    Evidence comes from the registry's context. With `--from`, that is not the vault's `context`.
    """
    warnings: list[str] = []
    options = replace(options, text=masked(options.text, "the question", warnings))
    answer = _answer_or_inquire(context, registry, options, progress)
    return replace(answer, warnings=[*warnings, *answer.warnings])


def _answer_or_inquire(
    context: Context, registry: Registry, options: AskOptions, progress: Progress
) -> Answer:
    session = None
    if options.session_id:
        from citevault.ask.session import Session

        session = Session.open(context, options.session_id, options.text, options.history_budget)
    writer = None
    if context.settings.model("chat") and not options.quote:
        from citevault.ask.compose_llm import Writer
        from citevault.checker.second_opinion import Reviewer

        reviewer = Reviewer.of(context, "chat", asked=options.reviewer)
        if reviewer and session:
            reviewer = replace(reviewer, conversation=session.name)
        writer = Writer(context.models(), context.encoders, reviewer)
    answering = AnswerContext(
        writer=writer,
        session=session,
        budget=options.context_budget,
        progress=progress,
        sources=registry.context,
    )
    # An order is no matter for an inquiry, unless a plan for it is wanted.
    only_deep = options.deep and not options.plan and options.resume is None
    is_order = only_deep and registry.plan(options.text).order == "plain"
    if options.is_inquiry and not is_order:
        from citevault.ask.inquiry.run import inquire

        return inquire(registry, answering, options.text, options.resume, with_plan=options.plan)
    answer = _answer(registry, answering, options.text)
    if options.save:
        return _propose_as_page(context, options.text, answer)
    return answer


def _answer(registry: Registry, answering: AnswerContext, question: str) -> Answer:
    """Take a question through its stages. Each returns its result, with its own warnings."""
    context = registry.context
    session = answering.session

    planned = plan_question(registry, question, session)
    plan = planned.plan
    if plan.order == "plain":  # what a model wrote might read as if it had obeyed
        answering = replace(answering, writer=None)

    searched = search_documents(registry, plan.subjects)
    selected = look_up_code(registry, select_quotes(context.encoders, planned, searched))
    live = read_live(registry, plan, selected, with_model=bool(answering.writer))
    material = combine(planned, searched, selected, live)

    if recalled := recall(registry.documents, question, material, answering.budget):
        material, composed = recalled
    else:
        composed = compose(answering, question, material)
    checked = check(context, composed, material)
    answer = report(material, checked, answering.budget)
    if plan.order:
        answer = as_reply_to_order(answer, plan, material)
    return session.record(question, planned.question, answer) if session else answer


def passages_for(registry: Registry, question: str) -> list[Evidence]:
    """Find the documents' passages that a model would be shown for a question."""
    context = registry.context
    planned = plan_question(registry, question, None)
    searched = search_documents(registry, planned.plan.subjects)
    selected = look_up_code(registry, select_quotes(context.encoders, planned, searched))
    live = read_live(registry, replace(planned.plan, reads=[]), selected, with_model=False)
    material = combine(planned, searched, selected, live)
    outlines = Outlines(context.db)
    shapes = [shape_of(match, outlines, context.encoders) for match in material.matches]
    return replace(material, matches=[shape.for_model() for shape in shapes]).passages()


def validate(context: Context, options: AskOptions, *, from_path: bool, within: bool) -> None:
    """Raise unless the caller may ask this, and the options go together."""
    principal = context.principal
    principal.require("read")
    validate_text(options.text or options.resume or "", "question", QUERY_CHARS)
    if options.context_budget < 1:
        hint = "It must be at least 1 token."
        raise InvalidInput(f"The context budget is {options.context_budget}.", hint)
    if options.history_budget < 0:
        hint = "It cannot be negative."
        raise InvalidInput(f"The history budget is {options.history_budget}.", hint)
    if options.save or options.plan:
        principal.require("propose")
    if options.save and from_path:
        raise InvalidInput("A page can cite only what was added.", "Add the path first.")
    if from_path and within:
        raise InvalidInput("Give a path on disk or the name of a source, and not both.")
    if options.is_inquiry and (from_path or within or options.session_id or options.save):
        hint = 'To inquire into a folder, give it a reader with type = "project".'
        raise InvalidInput("An inquiry takes no path or session, and is not saved.", hint)
    if options.reviewer and not context.settings.model("chat"):
        context.settings.require_model("reviewer")
    if options.plan:
        if options.quote:
            raise InvalidInput("A plan is written by a model.", "Leave out quote.")
        context.settings.require_model("heavy")
        context.settings.require_model("reviewer")


def _propose_as_page(context: Context, question: str, answer: Answer) -> Answer:
    from citevault.wiki.save_answer import save_answer

    claims = [
        claim
        for claim in answer.claims
        if not any(cited.source.startswith(live_reads.PREFIX) for cited in claim.citations)
    ]
    item, warnings = save_answer(context, answer.taken_as or question, claims, answer.model)
    if claims != answer.claims:
        warnings.append("What was read live is not saved in a page.")
    return replace(answer, proposal=item, warnings=[*answer.warnings, *warnings])
