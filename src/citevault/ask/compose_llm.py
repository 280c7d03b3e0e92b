"""Compose claims with the chat model. What fails the checker is kept out, and quotes stand in."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from citevault.ask import compose_quotes
from citevault.ask.composition import Composition
from citevault.ask.relevance import Relevant
from citevault.ask.session import Session
from citevault.checker import check_generated, second_opinion
from citevault.conversations.turns import Turn
from citevault.encoders import Encoders
from citevault.errors import InvalidSettings, StoreError
from citevault.evidence.passage import Evidence
from citevault.evidence.source import Claim, covers
from citevault.evidence.statements import Statement
from citevault.llm.failures import CallFailed
from citevault.llm.model import FRAME_TOKENS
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
class _Drafted:
    draft: _Draft
    evidence: dict[str, Evidence]
    tokens: int
    model: str


@dataclass(frozen=True)
class Writer:
    models: Models
    encoders: Encoders
    reviewer: bool

    def compose(
        self,
        question: str,
        session: Session | None,
        relevant: Relevant,
        budget: int,
        warnings: list[str],
    ) -> Composition | None:
        """None, with a warning, if the model gave nothing to check."""
        try:
            drafted = self._draft(question, session, relevant.passages, budget, warnings)
        except (CallFailed, InvalidSettings, StoreError) as error:
            call = f" (call {error.call})" if isinstance(error, CallFailed) else ""
            warnings.append(f"The model gave no answer{call}, so the sources are quoted. {error}")
            return None
        if not drafted:
            return None
        claims, quoted = self._checked(drafted, warnings)
        held = [claim for claim in claims if claim.holds]
        withheld = [claim for claim in claims if not claim.holds]
        # An inference is shown with what it is drawn from.
        wanted = [
            statement
            for claim, statements in zip(claims, quoted, strict=True)
            if not claim.holds or claim.kind != "observation"
            for statement in statements
        ]
        if withheld or not held:
            wanted = [*wanted, *relevant.statements] if held else [*relevant.statements, *wanted]
        quotes = compose_quotes.quote(question, _uncited(wanted, held, drafted))
        warnings += _shortfalls(drafted.draft, claims)
        seen = all(s.evidence in drafted.evidence.values() for s in relevant.statements)
        whole = bool(held) and not withheld and drafted.draft.complete and seen
        return Composition([*held, *quotes, *withheld], whole, drafted.tokens, drafted.model)

    def _draft(
        self,
        question: str,
        session: Session | None,
        passages: Sequence[Evidence],
        budget: int,
        warnings: list[str],
    ) -> _Drafted | None:
        template = self.models.template("answer")
        instructions = template.render(most_claims=ASKED_CLAIMS)
        asked = f"Question: {inline(question)}"
        model = self.models.bind("chat")
        if session:
            # Evidence matters more, so earlier turns get at most a third of the window's room.
            share = model.room(instructions, asked) // 3
            earlier = session.choose(share, lambda turn: model.count(_earlier(turn)), warnings)
            asked = "".join(map(_earlier, earlier)) + asked
        room = model.room(instructions, asked)
        blocks = [shown(f"E{at + 1}", passage) for at, passage in enumerate(passages)]
        sizes = model.fitting(blocks, min(budget, room))
        if left_out := [p.cite().reference for at, p in enumerate(passages) if at not in sizes]:
            limit = (
                f"context budget of {budget}" if budget <= room else f"window of {model.context}"
            )
            effect = ", ".join(left_out) if sizes else "every passage, so the sources are quoted"
            warnings.append(f"The model's {limit} tokens left out {effect}.")
        if not sizes:
            return None
        evidence = {f"E{at + 1}": passages[at] for at in sizes}
        material = "\n\n".join([asked, *(blocks[at] for at in sizes)])
        sources = [(passage.source, passage.digest) for passage in evidence.values()]
        sources += [(session.name, "")] if session else []
        prompt = Prompt(template.digest, instructions, material, sources)
        reply = model.call(prompt, _Draft, purpose="answer", priority="chat")
        besides = model.count(f"{instructions}\n{asked}") + FRAME_TOKENS
        if (observed := (reply.usage.input_tokens or 0) - besides) > budget:
            warnings.append(
                f"By the server's count the evidence took about {observed} tokens,"
                f" over the budget of {budget}."
            )
        return _Drafted(reply.output, evidence, sum(sizes.values()), model.settings.name)

    def _checked(
        self, drafted: _Drafted, warnings: list[str]
    ) -> tuple[list[Claim], list[list[Statement]]]:
        distinct = {claim.text: claim for claim in reversed(drafted.draft.claims)}
        checked = [
            check_generated.check(self.encoders, claim, drafted.evidence, warnings)
            for claim in drafted.draft.claims
            if distinct[claim.text] is claim
        ]
        judged = [judgement for judgement, _ in checked]
        claims = [judgement.claim for judgement in judged]
        if self.reviewer:
            claims = second_opinion.ask_reviewer(self.models, judged, "chat", warnings)
        return claims, [statements for _, statements in checked]


def _earlier(turn: Turn) -> str:
    return f"Earlier question: {inline(turn.question)}\nEarlier answer: {inline(turn.answer)}\n\n"


def _uncited(wanted: list[Statement], held: list[Claim], drafted: _Drafted) -> list[Statement]:
    """Those within the budget that no observation in the answer rests on already."""
    cited = [c for claim in held if claim.kind == "observation" for c in claim.citations]
    return [
        statement
        for statement in wanted
        if statement.evidence in drafted.evidence.values()
        and statement.evidence.kind != live_reads.KIND  # a report shows those anyway
        and not any(covers(citation, statement.citation) for citation in cited)
    ]


def _shortfalls(draft: _Draft, claims: list[Claim]) -> list[str]:
    if not claims:
        return ["The model found no answer in the evidence. These are the nearest quotes."]
    notes = [] if draft.complete else ["The model found no evidence for a part of the question."]
    if withheld := [claim.support for claim in claims if not claim.holds]:
        verdicts = ", ".join(f"{withheld.count(v)} {v}" for v in dict.fromkeys(withheld))
        notes.append(
            f"Of the model's {len(claims)} statements, these were left out of the answer:"
            f" {verdicts}. Quotes stand in for them."
        )
    return notes
