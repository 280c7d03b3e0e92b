"""A question as a principal puts it: checked, answered or inquired into, and perhaps saved."""

from dataclasses import dataclass, replace

from citevault.ask import answer
from citevault.ask.answer import Answer, AnswerContext
from citevault.ask.session import Session
from citevault.context import Context
from citevault.errors import InvalidInput
from citevault.progress import Progress
from citevault.readers.registry import Registry
from citevault.store import live_reads


@dataclass(frozen=True)
class AskOptions:
    text: str
    session_id: str | None
    context_budget: int
    history_budget: int
    quote: bool
    save: bool
    reviewer: bool
    deep: bool
    plan: bool
    resume: str | None

    @property
    def is_inquiry(self) -> bool:
        return self.deep or self.plan or self.resume is not None


def validate(context: Context, question: AskOptions, *, from_path: bool) -> None:
    principal = context.principal
    principal.require("read")
    text = question.text or question.resume or ""
    answer.validate(text, question.context_budget, question.history_budget)
    if question.save or question.plan:
        principal.require("propose")
    if question.save and from_path:
        raise InvalidInput("A page can cite only what was added.", "Add the path first.")
    if question.is_inquiry and (from_path or question.session_id or question.save):
        hint = 'To inquire into a folder, give it a reader with type = "project".'
        raise InvalidInput("An inquiry takes no path or session, and is not saved.", hint)
    if question.plan:
        if question.quote:
            raise InvalidInput("A plan is written by a model.", "Leave out quote.")
        context.settings.require_model("heavy")
        context.settings.require_model("reviewer")


def ask(context: Context, registry: Registry, question: AskOptions, progress: Progress) -> Answer:
    """The registry's context is the one that is read from, which may be another path's."""
    writer = session = None
    if context.settings.model("chat") and not question.quote:
        from citevault.ask.compose_llm import Writer

        writer = Writer(context.models(), context.encoders, question.reviewer)
    if question.session_id:
        session = Session.open(context, question.session_id, question.text, question.history_budget)
    how = AnswerContext(registry.context, writer, session, question.context_budget, progress)
    if question.is_inquiry:
        from citevault.ask.inquiry.run import inquire

        return inquire(registry, how, question.text, question.resume, with_plan=question.plan)
    given = answer.answer(registry, how, question.text)
    return _saved(context, question.text, given) if question.save else given


def _saved(context: Context, question: str, given: Answer) -> Answer:
    from citevault.wiki.save_answer import save_answer

    claims = [
        claim
        for claim in given.claims
        if not any(cited.source.startswith(live_reads.PREFIX) for cited in claim.citations)
    ]
    item, notes = save_answer(context, given.taken_as or question, claims, given.model)
    notes += ["What was read live is not saved in a page."] * (claims != given.claims)
    return replace(given, proposal=item, warnings=[*given.warnings, *notes])
