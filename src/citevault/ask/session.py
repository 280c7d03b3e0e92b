"""A question's place in a conversation. Earlier turns are context, and never evidence."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from citevault.ask import followup
from citevault.ask.answer import Answer, shown, stated
from citevault.ask.followup import ResolvedQuestion
from citevault.context import Context
from citevault.conversations import history, turns
from citevault.conversations.history import History
from citevault.conversations.turns import Turn
from citevault.errors import StoreError
from citevault.evidence import token_estimate


@dataclass
class Session:
    """A conversation as one question sees it."""

    context: Context
    name: str
    conversation: int
    history: History
    budget: int
    used: dict[Turn, int] = field(default_factory=dict)
    """The earlier turns that this question used, with their sizes in tokens."""

    @classmethod
    def open(cls, context: Context, session_id: str, question: str, budget: int) -> "Session":
        """Begin or continue the caller's conversation, and load its earlier turns."""
        name = turns.name_of(context.principal, session_id)
        with context.db.write() as tx:  # now, so that a model call is private from its start
            conversation = turns.begin(tx, context.principal, name)
            earlier = history.load(tx, context.principal, conversation, question)
            return cls(
                context=context,
                name=name,
                conversation=conversation,
                history=earlier,
                budget=budget,
            )

    def resolve(self, question: str) -> tuple[ResolvedQuestion, list[str]]:
        """Make a follow-up stand alone, if the last turn fits the budget. Also returns warnings."""
        last = next(iter(self.history.recent), None)
        resolved = followup.resolve(question, last)
        if not last or not resolved.is_follow_up:
            return resolved, []
        size = token_estimate.estimate(f"{last.question}\n{last.answer}")
        if size > self.budget:
            warning = (
                f"The history budget of {self.budget} tokens left out the last turn, which needs"
                f" {size}, so the question was taken as it stands."
            )
            return followup.resolve(question, None), [warning]
        self.used = {last: size}
        return resolved, []

    def choose(self, room: int, size: Callable[[Turn], int]) -> tuple[list[Turn], list[str]]:
        """Choose the turns that a model is shown, oldest first. Also returns warnings.

        `room` is how many tokens the model's window has for them.
        """
        self.used = self.history.within(min(self.budget, room), size)
        recent = self.history.recent
        warnings = []
        if left_out := len([turn for turn in recent if turn not in self.used]):
            limit = f"history budget of {self.budget} tokens" if self.budget <= room else "window"
            warnings.append(
                f"The model's {limit} left out {left_out} of the last {len(recent)} turns."
            )
        return sorted(self.used, key=lambda turn: turn.number), warnings

    def record(self, question: str, resolved: ResolvedQuestion, answer: Answer) -> Answer:
        """Store the turn. Returns the answer, with how much of the history budget it used."""
        answer = replace(answer, history_tokens=sum(self.used.values()))
        claims = shown(answer.claims)
        try:
            with self.context.db.write() as tx:
                turns.add(
                    tx,
                    self.conversation,
                    question=question,
                    answer="\n".join(stated(claim) for claim in claims),
                    subject=resolved.subject,
                    topic=resolved.topic,
                    cited=[citation for claim in claims for citation in claim.citations],
                )
                history.warm(tx, [turn for turn in self.used if turn in self.history.older])
        except StoreError as error:
            return replace(answer, warnings=[*answer.warnings, f"This turn was not kept. {error}"])
        return answer
