"""Have a language model settle the claims that the small model could not.

It reads fresh messages, with nothing of the call that wrote the claims. `Reviewer` is for what a
configured model wrote, and `ask_reviewer` for a text that is being verified.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, NamedTuple

from pydantic import Field

from citevault.checker.judge import Judgement
from citevault.context import Context
from citevault.errors import InvalidSettings, StoreError
from citevault.evidence.passage import Evidence
from citevault.evidence.source import Citation, Claim, covers
from citevault.evidence.statements import Statement, with_referents
from citevault.llm import tasks
from citevault.llm.failures import CallFailed
from citevault.llm.model import Model, Reply
from citevault.llm.prompt import Output, Prompt, cited_lines, inline, shown
from citevault.llm.queue import Priority
from citevault.llm.roles import Models
from citevault.settings import Role, Settings

CLAIMS_A_CALL = 40
# However large the window, a call has no more than this. Agents' clients cut a longer task short.
BATCH_TOKENS = 7_000
REASON_CHARS = 300
Ruling = Literal["supported", "unsupported", "contradicted"]
_REASONS = {
    "supported": "The reviewer's model settled it.",
    "unsupported": "The reviewer's model finds that the evidence does not establish it.",
    "contradicted": "The reviewer's model finds that the evidence says otherwise.",
}


class _Verdict(Output):
    id: str = Field(examples=["C1"])
    reason: str = Field(default="", examples=[""])
    verdict: Ruling


class Verdicts(Output):
    verdicts: list[_Verdict] = Field(max_length=CLAIMS_A_CALL)


class _Doubt(NamedTuple):
    """A claim for the model to read, whose citations are all its evidence."""

    claim: Claim
    passages: Sequence[Evidence] = ()
    """Where that evidence stands. They are shown if there is room."""
    quoting: Sequence[Citation] = ()
    """Where its own words are from, if that is a source. A purge of it must reach the call."""


@dataclass(frozen=True)
class Reviewer:
    """The model that reads what a configured model wrote."""

    models: Models
    role: Role
    priority: Priority
    conversation: str | None = None
    """The source that the question comes from, so that the call is as private as that is."""
    before_call: Callable[[], None] | None = None
    """For a caller that counts calls. None is then retried, or answered from the ledger."""

    @classmethod
    def of(cls, context: Context, writer: Role, *, asked: bool | None = None) -> "Reviewer | None":
        """Choose who reviews the writer's claims. None if that is off, or no model is set."""
        settings = context.settings
        wanted = settings.checker.reviewer if asked is None else asked
        if wanted is False or not settings.model(writer):
            return None
        role = _default_role(settings, writer)
        if wanted and settings.model("reviewer"):
            role = "reviewer"
        return cls(context.models(), role, "chat" if writer == "chat" else "compile")

    def settle(
        self,
        checked: Sequence[tuple[Judgement, Sequence[Statement]]],
        warnings: list[str],
        question: str | None = None,
        *,
        author: str | None = None,
    ) -> list[Claim]:
        """Return the claims with their final verdicts. Each comes with the statements it quotes.

        `author` is the model that wrote them.
        """
        claims = [judgement.claim for judgement, _ in checked]
        cited = {position for position, (_, quoted) in enumerate(checked) if quoted}
        doubtful = {position for position in cited if _is_open(checked[position][0])}
        if not doubtful:
            return claims
        # The small model is at times sure and wrong, and a call is being made anyway.
        trusted = {at for at in cited - doubtful if claims[at].support == "supported"}
        doubts = {
            position: _with_all_quotes(claims[position], checked[position][1])
            for position in [*sorted(doubtful), *sorted(trusted)]
        }
        for position, claim in self._decide(doubts, question, warnings, author).items():
            if position in doubtful or not claim.holds:
                claims[position] = claim
            else:  # it keeps its first verdict, and all the evidence that confirmed it
                claims[position] = replace(claims[position], citations=claim.citations)
        return claims

    def _decide(
        self,
        doubts: dict[int, _Doubt],
        question: str | None,
        warnings: list[str],
        author: str | None = None,
    ) -> dict[int, Claim]:
        """Return the claims that got a verdict, by position, in as many calls as are needed."""
        if not doubts:
            return {}
        waiting = dict(doubts)
        settled: dict[int, Claim] = {}
        try:
            model = self.models.bind(self.role)
            while waiting:
                batch = dict(islice(waiting.items(), CLAIMS_A_CALL))
                verdicts, reply = self._ask(model, batch, question, author)
                for position, verdict in verdicts.items():
                    claim = waiting.pop(position).claim
                    if verdict and reply:
                        settled[position] = _with_verdict(claim, verdict, reply)
                if reply and not reply.independent:
                    warnings.append("The second opinion is not independent: the writer gave it.")
        except (CallFailed, InvalidSettings, StoreError) as error:
            warnings.append(f"There is no second opinion. {error}")
            return settled
        if len(settled) < len(doubts):
            warnings.append(
                f"The reviewer's model settled {len(settled)} of {len(doubts)} claims;"
                " the rest did not fit its window or got no clear verdict."
            )
        return settled

    def _ask(
        self, model: Model, doubts: dict[int, _Doubt], question: str | None, author: str | None
    ) -> tuple[dict[int, _Verdict | None], Reply[Verdicts] | None]:
        """Send the claims that fit. Returns their verdicts by position, and the reply if any.

        None is for a claim that got no verdict or two, and for all of them if none fits.
        """
        template = self.models.template("second_opinion")
        instructions = template.render(Verdicts)
        opening = [f"The claims answer this question: {inline(question)}"] if question else []
        room = model.room(instructions, *opening)
        positions = list(doubts)
        blocks = [_shown(f"C{at + 1}", doubt.claim) for at, doubt in enumerate(doubts.values())]
        # Half is kept for the passages, unless no claim would fit then.
        sizes = model.fitting(blocks, min(room, BATCH_TOKENS // 2)) or model.fitting(blocks, room)
        if not sizes:
            return dict.fromkeys(doubts), None
        sent = [doubts[positions[at]] for at in sizes]
        passages = dict.fromkeys(passage for doubt in sent for passage in doubt.passages)
        around = [shown(f"P{number}", passage) for number, passage in enumerate(passages, 1)]
        left = min(room, BATCH_TOKENS) - sum(sizes.values())
        around = [around[at] for at in model.fitting(around, left)]
        sources = {(c.source, c.digest) for doubt in sent for c in doubt.claim.citations}
        sources |= {(c.source, c.digest) for doubt in sent for c in doubt.quoting}
        if self.conversation:
            sources.add((self.conversation, ""))
        prompt = Prompt(
            template_digest=template.digest,
            instructions=instructions,
            material="\n\n".join([*opening, *(blocks[at] for at in sizes), *around]),
            sources=sources,
            author=author,
        )
        if self.before_call:
            self.before_call()
        # As with the call that wrote the claims: nobody is waiting, and a rerun costs nothing.
        in_background = self.priority != "chat" and not self.before_call
        reply = model.call(
            prompt,
            Verdicts,
            purpose="second_opinion",
            priority=self.priority,
            attempts=2 if in_background else 1,
            reuse=in_background,
        )
        verdicts = {positions[at]: _only_verdict(reply.output, f"C{at + 1}") for at in sizes}
        if in_background and any(verdicts.values()):
            # What a list that ended early left out stays waiting, and goes into the next call.
            return {position: each for position, each in verdicts.items() if each}, reply
        return verdicts, reply


def settle(
    context: Context,
    writer: Role,
    checked: Sequence[tuple[Judgement, Sequence[Statement]]],
    warnings: list[str],
    *,
    author: str,
) -> list[Claim]:
    """Return a writer's claims with their final verdicts, reviewed unless that is turned off."""
    if reviewer := Reviewer.of(context, writer):
        return reviewer.settle(checked, warnings, author=author)
    return [judgement.claim for judgement, _ in checked]


def ask_reviewer(
    models: Models, judged: Sequence[Judgement], priority: Priority, warnings: list[str]
) -> list[Claim]:
    """Return a verified text's claims, with the reviewer's verdicts on the borderline ones."""
    borderline = [
        (position, _Doubt(replace(judgement.claim, citations=judgement.borderline)))
        for position, judgement in enumerate(judged)
        if judgement.borderline
    ]
    if len(borderline) > CLAIMS_A_CALL:
        warnings.append(
            f"The reviewer's model was given the first {CLAIMS_A_CALL}"
            f" of {len(borderline)} borderline claims."
        )
    reviewer = Reviewer(models, "reviewer", priority)
    settled = reviewer._decide(dict(borderline[:CLAIMS_A_CALL]), None, warnings)
    return [settled.get(position, judgement.claim) for position, judgement in enumerate(judged)]


def weigh_rivals(
    models: Models, pairs: Sequence[tuple[Claim, Claim]], warnings: list[str]
) -> dict[int, Claim]:
    """Judge the first quote of each pair by the second. Returns the verdicts, by position."""
    doubts = {}
    for position, (one, other) in enumerate(pairs):
        cited = one.citations[0]
        text = f"{one.text} (Said in {cited.source}, under: {' › '.join(cited.context)})"
        claim = Claim(text=text, citations=other.citations, support="unchecked")
        doubts[position] = _Doubt(claim, quoting=one.citations)
    return Reviewer(models, "reviewer", "audit")._decide(doubts, None, warnings)


def _default_role(settings: Settings, writer: Role) -> Role:
    """Choose the reviewer's role, unless that sends text to a server that was not named for it.

    Someone who gives the writer a server of its own may be keeping text from the default one.
    """
    if settings.models.reviewer:
        return "reviewer"
    default = settings.models.default
    own = settings.model(writer)
    if default and own and default.url == own.url:
        return "reviewer"
    return writer


def _is_open(judgement: Judgement) -> bool:
    """Whether a capable model may know better than the first verdict."""
    claim = judgement.claim
    if claim.support == "quoted":
        return False
    if claim.holds:  # the small model cannot tell whether a conclusion follows
        return bool(judgement.borderline) or claim.kind == "inference"
    # What code refused is final: a quote that is not in its passage, or wrong arithmetic.
    return (claim.support, claim.judged_by) != ("unsupported", "match")


def _with_all_quotes(claim: Claim, quoted: Sequence[Statement]) -> _Doubt:
    """Cite all that the writer quoted and what that refers to, whichever the first judge used."""
    citations: list[Citation] = list(claim.citations)
    for statement in with_referents(quoted):
        if not any(covers(cited, statement.citation) for cited in citations):
            citations.append(statement.citation)
    passages = list(dict.fromkeys(statement.evidence for statement in quoted))
    return _Doubt(replace(claim, citations=citations), passages)


def _with_verdict(claim: Claim, verdict: _Verdict, reply: Reply[Verdicts]) -> Claim:
    support = verdict.verdict
    reason = _REASONS[support]
    # Nothing checks the reviewer's own words, so they never go with a claim that is shown.
    if support != "supported" and (why := " ".join(verdict.reason.split())):
        reason += f" Its reason: “{why[:REASON_CHARS]}”"
    if claim.holds and claim.reason and support == "supported":  # its sources disagree
        reason = claim.reason
    if not tasks.names_agent(reply.model):
        return replace(claim, support=support, reason=reason, judged_by="model")
    reason += f" That was {reply.model}"
    reason += "." if reply.independent else ", which also wrote it, so this is not independent."
    return replace(claim, support=support, reason=reason, judged_by="agent")


def _only_verdict(reply: Verdicts, label: str) -> _Verdict | None:
    given = [verdict for verdict in reply.verdicts if verdict.id == label]
    return given[0] if len(given) == 1 else None


def _shown(label: str, claim: Claim) -> str:
    lines = [f"[{label}] {inline(claim.text)}"]
    if claim.calculation:
        lines.append(f"Its calculation, whose arithmetic is right: {inline(claim.calculation)}")
    for cited in sorted(claim.citations, key=lambda c: (c.source, c.start_line)):
        lines += cited_lines(cited)
    return "\n".join(lines)
