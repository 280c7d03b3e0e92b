"""Compose claims with the chat model. What fails the checker is kept out, and quotes stand in."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from citevault.ask import compose_quotes
from citevault.ask.composition import Composition
from citevault.ask.material import Material
from citevault.ask.session import Session
from citevault.checker import check_generated, second_opinion
from citevault.conversations.turns import Turn
from citevault.encoders import Encoders
from citevault.errors import InvalidSettings, StoreError
from citevault.evidence.passage import Evidence
from citevault.evidence.source import Claim, covers
from citevault.evidence.statements import Statement
from citevault.llm.failures import CallFailed
from citevault.llm.model import FRAME_TOKENS, Model
from citevault.llm.prompt import Output, Prompt, inline, shown
from citevault.llm.roles import Models
from citevault.store import live_reads

MOST_CLAIMS = 8
# Fewer are asked for than are allowed, so that one too many does not cost the whole answer.
ASKED_CLAIMS = 5


class _Draft(Output):
    claims: list[check_generated.Written] = Field(max_length=MOST_CLAIMS)
    complete: bool


@dataclass(frozen=True)
class _Request:
    """A prompt that is ready to send."""

    model: Model
    prompt: Prompt
    evidence: dict[str, Evidence]
    """The passages in the prompt, by their labels."""
    evidence_tokens: int
    other_tokens: int


@dataclass(frozen=True)
class Writer:
    """Has the chat model write an answer's claims, and checks each against its quotes."""

    models: Models
    encoders: Encoders
    reviewer: bool
    """Whether the reviewer model gives a second opinion."""

    def compose(
        self, question: str, session: Session | None, material: Material, budget: int
    ) -> tuple[Composition | None, list[str]]:
        """Write and check claims. Returns None if the model gave none, and the call's warnings."""
        warnings: list[str] = []
        try:
            request, warnings = self._request(question, session, material.passages(), budget)
            if not request:
                return None, warnings
            reply = request.model.call(request.prompt, _Draft, purpose="answer", priority="chat")
        except (CallFailed, InvalidSettings, StoreError) as error:
            call = f" (call {error.call})" if isinstance(error, CallFailed) else ""
            warnings.append(f"The model gave no answer{call}, so the sources are quoted. {error}")
            return None, warnings
        counted = (reply.usage.input_tokens or 0) - request.other_tokens
        if counted > budget:
            warnings.append(
                f"By the server's count the evidence took about {counted} tokens,"
                f" over the budget of {budget}."
            )
        return self._composition(request, reply.output, material.statements), warnings

    def _request(
        self, question: str, session: Session | None, passages: Sequence[Evidence], budget: int
    ) -> tuple[_Request | None, list[str]]:
        """Build the prompt, or None if no passage fits. Also returns warnings."""
        template = self.models.template("answer")
        instructions = template.render(most_claims=ASKED_CLAIMS)
        asked = f"Question: {inline(question)}"
        model = self.models.bind("chat")
        warnings: list[str] = []
        if session:
            # Evidence matters more, so earlier turns get at most a third of the window's room.
            share = model.room(instructions, asked) // 3
            earlier, warnings = session.choose(share, lambda turn: model.count(_earlier(turn)))
            asked = "".join(map(_earlier, earlier)) + asked

        room = model.room(instructions, asked)
        blocks = [shown(f"E{at + 1}", passage) for at, passage in enumerate(passages)]
        sizes = model.fitting(blocks, min(budget, room))
        left_out = [each.cite().reference for at, each in enumerate(passages) if at not in sizes]
        if left_out:
            limit = (
                f"context budget of {budget}" if budget <= room else f"window of {model.context}"
            )
            effect = ", ".join(left_out) if sizes else "every passage, so the sources are quoted"
            warnings.append(f"The model's {limit} tokens left out {effect}.")
        if not sizes:
            return None, warnings

        evidence = {f"E{at + 1}": passages[at] for at in sizes}
        text = "\n\n".join([asked, *(blocks[at] for at in sizes)])
        sources = [(passage.source, passage.digest) for passage in evidence.values()]
        if session:
            sources.append((session.name, ""))
        request = _Request(
            model=model,
            prompt=Prompt(template.digest, instructions, text, sources),
            evidence=evidence,
            evidence_tokens=sum(sizes.values()),
            other_tokens=model.count(f"{instructions}\n{asked}") + FRAME_TOKENS,
        )
        return request, warnings

    def _composition(
        self, request: _Request, draft: _Draft, selected: list[Statement]
    ) -> Composition:
        """Check the draft, and add quotes for each claim that failed or is an inference."""
        claims, their_quotes, warnings = self._check(draft, request.evidence)
        held = [claim for claim in claims if claim.holds]
        withheld = [claim for claim in claims if not claim.holds]
        to_quote = []
        for claim, statements in zip(claims, their_quotes, strict=True):
            if not claim.holds or claim.kind != "observation":
                to_quote += statements
        if not held:
            to_quote = selected + to_quote
        elif withheld:
            to_quote = to_quote + selected
        quotes = compose_quotes.quote(_uncited(to_quote, held, request))
        saw_all = all(statement.evidence in request.evidence.values() for statement in selected)
        return Composition(
            claims=[*held, *quotes, *withheld],
            complete=bool(held) and not withheld and draft.complete and saw_all,
            tokens=request.evidence_tokens,
            warnings=warnings + _withheld(claims),
            notices=_unanswered(draft, claims),
            model=request.model.settings.name,
        )

    def _check(
        self, draft: _Draft, evidence: dict[str, Evidence]
    ) -> tuple[list[Claim], list[list[Statement]], list[str]]:
        """Judge each distinct claim. Returns the claims, what each one quotes, and warnings."""
        distinct: dict[str, check_generated.Written] = {}
        for claim in draft.claims:
            distinct.setdefault(claim.text, claim)
        warnings: list[str] = []
        checked = [
            check_generated.check(self.encoders, claim, evidence, warnings)
            for claim in distinct.values()
        ]
        judged = [judgement for judgement, _ in checked]
        claims = [judgement.claim for judgement in judged]
        if self.reviewer:
            claims = second_opinion.ask_reviewer(self.models, judged, "chat", warnings)
        return claims, [statements for _, statements in checked], warnings


def _earlier(turn: Turn) -> str:
    return f"Earlier question: {inline(turn.question)}\nEarlier answer: {inline(turn.answer)}\n\n"


def _uncited(wanted: list[Statement], held: list[Claim], request: _Request) -> list[Statement]:
    """Keep the statements that the model was shown, and that no observation cites already."""
    cited = [c for claim in held if claim.kind == "observation" for c in claim.citations]
    return [
        statement
        for statement in wanted
        if statement.evidence in request.evidence.values()
        and statement.evidence.kind != live_reads.KIND  # a report shows those anyway
        and not any(covers(citation, statement.citation) for citation in cited)
    ]


def _unanswered(draft: _Draft, claims: list[Claim]) -> list[str]:
    """Say what the model did not answer."""
    if not claims:
        return ["The model found no answer in the evidence. These are the nearest quotes."]
    return [] if draft.complete else ["The model found no evidence for a part of the question."]


def _withheld(claims: list[Claim]) -> list[str]:
    """Warn of the model's claims that failed the check."""
    failed = [claim.support for claim in claims if not claim.holds]
    if not failed:
        return []
    verdicts = ", ".join(f"{failed.count(each)} {each}" for each in dict.fromkeys(failed))
    return [
        f"Of the model's {len(claims)} statements, these were left out of the answer:"
        f" {verdicts}. Quotes stand in for them."
    ]
