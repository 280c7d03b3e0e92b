"""Compose claims with the chat model. What fails the checker is kept out, and quotes stand in."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field

from citevault.ask import compose_quotes, stand_ins, yes_or_no
from citevault.ask.composition import Composition
from citevault.ask.material import Material
from citevault.ask.session import Session
from citevault.checker import check_generated
from citevault.checker.second_opinion import Reviewer
from citevault.conversations.turns import Turn
from citevault.encoders import Encoders
from citevault.errors import InvalidSettings, StoreError
from citevault.evidence.passage import Evidence
from citevault.evidence.source import Claim
from citevault.evidence.statements import Statement
from citevault.llm.failures import CallFailed
from citevault.llm.model import FRAME_TOKENS, Model, Reply
from citevault.llm.prompt import Output, Prompt, inline, shown
from citevault.llm.roles import Models
from citevault.store import live_reads

MOST_CLAIMS = 8
# Fewer are asked for than are allowed, so that one too many does not cost the whole answer.
ASKED_CLAIMS = 5
LIMITS = {"most_claims": ASKED_CLAIMS, "most_quotes": check_generated.MOST_QUOTES}


class Draft(Output):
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
class _Checked:
    """A draft with its verdicts."""

    claims: list[Claim]
    quoted: list[list[Statement]]
    """The statements that each claim quotes."""
    yes_or_no: str | None
    is_doubted: bool
    """Whether the reviewer ruled against the model's yes or no."""
    warnings: list[str]


@dataclass(frozen=True)
class Writer:
    """Has the chat model write an answer's claims, and checks each against its quotes."""

    models: Models
    encoders: Encoders
    reviewer: Reviewer | None

    def compose(
        self, question: str, session: Session | None, material: Material, budget: int
    ) -> tuple[Composition | None, list[str]]:
        """Write and check claims. Returns None if the model gave none, and the call's warnings."""
        warnings: list[str] = []
        try:
            request, warnings = self._request(question, session, material.passages(), budget)
            if not request:
                return None, warnings
            reply = request.model.call(request.prompt, Draft, purpose="answer", priority="chat")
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
        # The reviewer is shown no earlier turns, so it gets a follow-up as that was understood.
        asked = f"{question} (taken as: {material.taken_as})" if material.taken_as else question
        return self._composition(asked, request, reply, material.statements), warnings

    def _request(
        self, question: str, session: Session | None, passages: Sequence[Evidence], budget: int
    ) -> tuple[_Request | None, list[str]]:
        """Build the prompt, or None if no passage fits. Also returns warnings."""
        template = self.models.template("answer")
        instructions = template.render(Draft, **LIMITS)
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
        self, question: str, request: _Request, reply: Reply[Draft], selected: list[Statement]
    ) -> Composition:
        """Check the draft, and put quotes in place of each claim that failed."""
        draft = reply.output
        checked = self._check(question, reply, request.evidence)
        withheld = [claim for claim in checked.claims if not claim.holds]
        has_answer = len(withheld) < len(checked.claims)
        seen = [each for each in selected if each.evidence in request.evidence.values()]
        claims = stand_ins.with_quotes(checked.claims, checked.quoted)
        if not claims:
            # A report shows the rows of a live read anyway.
            claims = compose_quotes.quote([s for s in seen if s.evidence.kind != live_reads.KIND])
        is_sound = has_answer and not withheld and not checked.is_doubted
        return Composition(
            claims=[*claims, *withheld],
            complete=is_sound and draft.complete and seen == selected,
            tokens=request.evidence_tokens,
            warnings=_withheld(checked.claims) + checked.warnings,
            notices=_unanswered(draft, has_answer=has_answer, has_quotes=bool(claims)),
            model=reply.model,
            yes_or_no=checked.yes_or_no if is_sound else None,
        )

    def _check(self, question: str, reply: Reply[Draft], evidence: dict[str, Evidence]) -> _Checked:
        """Judge each distinct claim, and have the reviewer settle what stays in doubt."""
        word, written = yes_or_no.split_off(reply.output.claims)
        distinct: dict[str, check_generated.Written] = {}
        for claim in written:
            distinct.setdefault(claim.text, claim)
        warnings: list[str] = []
        checked = check_generated.check_in_order(
            self.encoders, list(distinct.values()), evidence, warnings, question
        )
        quoted = [statements for _, statements in checked]
        # A claim that holds has a reason only if its sources disagree.
        warnings += [
            f"“{judgement.claim.text}” {judgement.claim.reason}"
            for judgement, _ in checked
            if judgement.claim.holds and judgement.claim.reason
        ]
        is_doubted = False
        if not self.reviewer:
            claims = [judgement.claim for judgement, _ in checked]
        elif not word:
            claims = self.reviewer.settle(checked, warnings, question, author=reply.model)
        else:
            checked.append(yes_or_no.as_claim(word, quoted))
            *claims, of_word = self.reviewer.settle(checked, warnings, question, author=reply.model)
            is_doubted = of_word.support in ("unsupported", "contradicted")
            if not of_word.holds:
                word = None
                warnings.append("The model's yes or no was left out, since it was not confirmed.")
        return _Checked(
            claims=claims, quoted=quoted, yes_or_no=word, is_doubted=is_doubted, warnings=warnings
        )


def _earlier(turn: Turn) -> str:
    return f"Earlier question: {inline(turn.question)}\nEarlier answer: {inline(turn.answer)}\n\n"


def _unanswered(draft: Draft, *, has_answer: bool, has_quotes: bool) -> list[str]:
    """Say what the model did not answer."""
    if not draft.claims:
        nearest = " These are the nearest quotes." if has_quotes else ""
        return [f"The model found no answer in the evidence.{nearest}"]
    if not has_answer:
        instead = " The sources are quoted instead." if has_quotes else ""
        return [f"The model gave no answer that the evidence bears out.{instead}"]
    return [] if draft.complete else ["The model found no evidence for a part of the question."]


def _withheld(claims: list[Claim]) -> list[str]:
    """Warn of the model's claims that failed the check."""
    failed = [claim.support for claim in claims if not claim.holds]
    if not failed:
        return []
    verdicts = ", ".join(f"{failed.count(each)} {each}" for each in dict.fromkeys(failed))
    return [
        f"Of the model's {len(claims)} statements, these were left out of the answer:"
        f" {verdicts}. Their quotes stand in for them."
    ]
