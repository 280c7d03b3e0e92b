"""The heavy tier with a model. What fails the checker is kept out, and its quotes stand in."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pydantic import Field

from citevault.checker import check_generated
from citevault.context import Context
from citevault.errors import TooLarge
from citevault.evidence.findings import Finding
from citevault.evidence.passage import Evidence
from citevault.evidence.source import Citation, digest_of
from citevault.llm.model import Model
from citevault.llm.prompt import Output, Prompt, inline, shown
from citevault.wiki.compile.merge_concepts import Concept
from citevault.wiki.compile.page_from_quotes import quoted
from citevault.wiki.make_draft import Writing
from citevault.wiki.text import names
from citevault.wiki.text.outline import Block, Heading

ASKED_CLAIMS = 15
MOST_SECTIONS, MOST_CLAIMS, PARAGRAPH_CLAIMS = 12, 20, 4
EVIDENCE_TOKENS = 12_000
HEADING_CHARS = 80


class _Section(Output):
    heading: str
    claims: list[check_generated.Written] = Field(max_length=MOST_CLAIMS)


class _Page(Output):
    sections: list[_Section] = Field(max_length=MOST_SECTIONS)


@dataclass(frozen=True)
class Brief:
    """What the writer is told besides the evidence."""

    doc_type: str
    related: Sequence[str]
    contradictions: Sequence[str]
    feedback: Sequence[str]
    made_from: Sequence[Citation]
    """What those quote, for a purge to follow."""


class Writer:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._name = context.settings.require_model("heavy").name

    def recipe(self, doc_type: str) -> str:
        return f"{self._name} {self._instructions(doc_type)[1]}"

    def write(
        self, concept: Concept, passages: Sequence[Evidence], brief: Brief, warnings: list[str]
    ) -> Writing:
        model = self._model
        instructions, digest = self._instructions(brief.doc_type)
        frame = _frame(concept, brief)
        blocks = [shown(f"E{at + 1}", passage) for at, passage in enumerate(passages)]
        kept = model.fitting(blocks, min(model.room(instructions, frame), EVIDENCE_TOKENS))
        if not kept:
            hint = "Raise context in citevault.toml."
            raise TooLarge(f"No passage fits the model's window of {model.context:,}.", hint)
        evidence = {f"E{at + 1}": passages[at] for at in kept}
        sources = {(passage.source, passage.digest) for passage in evidence.values()}
        sources |= {(cited.source, cited.digest) for cited in brief.made_from}
        material = "\n\n".join([frame, *(blocks[at] for at in kept)])
        reply = model.call(
            *(Prompt(digest, instructions, material, sources), _Page),
            purpose="page",
            priority="compile",
            attempts=2,
            reuse=True,
        )
        findings = []
        if left_out := len(passages) - len(kept):
            message = f"The model was shown the best {len(kept)} passages; {left_out} did not fit."
            findings.append(Finding("left_out", "warning", message, concept.title))
        parts = self._checked(concept.title, reply.output, evidence, findings, warnings)
        made = {"authored": True, "model": self._name, "model_digest": model.server.digest}
        made |= {"template_digest": digest}
        return Writing(concept.title, parts, made, concept.aliases, concept.related, findings)

    @cached_property
    def _model(self) -> Model:
        return self._context.models().bind("heavy")

    def _instructions(self, doc_type: str) -> tuple[str, str]:
        common, own = map(self._context.models().template, ("page", f"page_{doc_type}"))
        text = f"{common.render(most_claims=ASKED_CLAIMS)}\n\n{own.render()}"
        return text, digest_of(common.digest + own.digest)

    def _checked(
        self,
        title: str,
        page: _Page,
        evidence: dict[str, Evidence],
        findings: list[Finding],
        warnings: list[str],
    ) -> list[Heading | Block]:
        parts: list[Heading | Block] = []
        said = set()
        for section in page.sections:
            claims = []
            for given in section.claims:
                judged, statements = check_generated.check(
                    self._context.encoders, given, evidence, warnings
                )
                standing = [judged.claim]
                if not judged.claim.holds:
                    message = f"The model's sentence was left out. {judged.claim.reason}"
                    findings.append(
                        Finding("withheld", "warning", message, title, judged.claim.text)
                    )
                    standing = [quoted(s) for s in statements if not s.opening and s.kind != "code"]
                claims += [claim for claim in standing if claim.text not in said]
                said |= {claim.text for claim in standing}
            heading = names.tidy(section.heading).strip("# ")
            if (
                claims
                and 0 < len(heading) <= HEADING_CHARS
                and names.key(heading) != names.key(title)
            ):
                parts.append(Heading(heading))
            starts = range(0, len(claims), PARAGRAPH_CLAIMS)
            parts += [Block(claims[at : at + PARAGRAPH_CLAIMS]) for at in starts]
        return parts


def _frame(concept: Concept, brief: Brief) -> str:
    lists = {
        "Other name": concept.aliases,
        "Related page": brief.related,
        "Known contradiction": brief.contradictions,
        "Feedback on an earlier draft": brief.feedback,
    }
    lines = [f"{label}: {inline(text)}" for label, texts in lists.items() for text in texts]
    return "\n".join([f"Subject: {inline(concept.title)}", *lines])
