"""A question's place in a conversation. Earlier turns are context, and never evidence."""

from collections.abc import Callable
from dataclasses import dataclass, field

from citevault.ask import followup
from citevault.ask.followup import ResolvedQuestion
from citevault.ask.report import shown, stated
from citevault.context import Context
from citevault.conversations import history, turns
from citevault.conversations.history import History
from citevault.conversations.turns import Turn
from citevault.errors import StoreError
from citevault.evidence import token_estimate
from citevault.evidence.source import Claim


@dataclass
class Session:
    """For one question."""

    context: Context
    name: str
    conversation: int
    history: History
    budget: int
    used: dict[Turn, int] = field(default_factory=dict)
    """The turns that were leaned on, with their tokens."""

    @classmethod
    def open(cls, context: Context, session_id: str, question: str, budget: int) -> "Session":
        name = turns.name_of(context.principal, session_id)
        with context.db.write() as tx:  # now, so that a model call is private from its start
            conversation = turns.begin(tx, context.principal, name)
            earlier = history.load(tx, context.principal, conversation, question)
            return cls(context, name, conversation, earlier, budget)

    def resolve(self, question: str, warnings: list[str]) -> ResolvedQuestion:
        last = next(iter(self.history.recent), None)
        asked = followup.resolve(question, last)
        if not last or asked.after is None:
            return asked
        size = token_estimate.estimate(f"{last.question}\n{last.answer}")
        if size > self.budget:
            warnings.append(
                f"The history budget of {self.budget} tokens left out the last turn, which needs"
                f" {size}, so the question was taken as it stands."
            )
            return followup.resolve(question, None)
        self.used = {last: size}
        return asked

    def choose(self, room: int, size: Callable[[Turn], int], warnings: list[str]) -> list[Turn]:
        """What a model is shown, oldest first. `room` is what its window has for them."""
        self.used = self.history.within(min(self.budget, room), size)
        recent = self.history.recent
        if left_out := len([turn for turn in recent if turn not in self.used]):
            limit = f"history budget of {self.budget} tokens" if self.budget <= room else "window"
            warnings.append(
                f"The model's {limit} left out {left_out} of the last {len(recent)} turns."
            )
        return sorted(self.used, key=lambda turn: turn.number)

    def record(self, question: str, asked: ResolvedQuestion, claims: list[Claim]) -> list[str]:
        """Returns warnings."""
        said = shown(claims)
        cited = [citation for claim in said for citation in claim.citations]
        answer = "\n".join(map(stated, said))
        try:
            with self.context.db.write() as tx:
                turns.add(
                    tx, self.conversation, question, answer, asked.subject, asked.topic, cited
                )
                history.warm(tx, [turn for turn in self.used if turn in self.history.older])
        except StoreError as error:
            return [f"This turn was not kept. {error}"]
        return []
