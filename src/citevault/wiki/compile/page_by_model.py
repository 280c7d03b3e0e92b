"""Have the `heavy` model write a page. A sentence that fails the checker gives way to quotes."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from pydantic import Field

from citevault.checker import check_generated, second_opinion
from citevault.context import Context
from citevault.errors import TooLarge
from citevault.evidence.findings import Finding
from citevault.evidence.passage import Evidence
from citevault.evidence.source import Claim, covers, digest_of
from citevault.evidence.statements import Statement, stands_alone
from citevault.llm.model import Model, Reply
from citevault.llm.prompt import Output, Prompt, inline, shown
from citevault.llm.templates import Template
from citevault.wiki.compile import gaps
from citevault.wiki.compile.addresses import with_links
from citevault.wiki.compile.brief import Brief
from citevault.wiki.compile.complete_lists import completed
from citevault.wiki.compile.material import Material
from citevault.wiki.compile.merge_concepts import Concept
from citevault.wiki.compile.page_from_quotes import quoted
from citevault.wiki.make_draft import Writing
from citevault.wiki.text import names
from citevault.wiki.text.outline import Block, Heading, Piece

ASKED_CLAIMS = 20
MOST_SECTIONS = 12
MOST_CLAIMS = 20
PARAGRAPH_CLAIMS = 4
EVIDENCE_TOKENS = 12_000
HEADING_CHARS = 80
LIMITS = {"most_claims": ASKED_CLAIMS, "most_quotes": check_generated.MOST_QUOTES}


class _Section(Output):
    heading: str = Field(examples=[""])
    claims: list[check_generated.Written] = Field(max_length=MOST_CLAIMS)


class WrittenPage(Output):
    sections: list[_Section] = Field(max_length=MOST_SECTIONS)


class Instructions(NamedTuple):
    text: str
    digest: str
    versions: str


def instructions_of(common: Template, of_type: Template) -> Instructions:
    """Join the template of all pages with that of one type of document."""
    return Instructions(
        text=f"{common.render(WrittenPage, **LIMITS)}\n\n{of_type.render()}",
        digest=digest_of(common.digest + of_type.digest),
        versions=f"{common.reference} + {of_type.reference}",
    )


class Writer:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._name = context.settings.require_model("heavy").name

    def recipe(self, doc_type: str) -> str:
        """Name the model and templates, so that a page is drafted again when they change."""
        return f"{self._name} {self._instructions(doc_type).digest}"

    def write(
        self, concept: Concept, material: Material, brief: Brief, warnings: list[str]
    ) -> Writing:
        """Write a concept's page from as many of the passages as fit, and check it."""
        model, passages = self._model, material.passages
        instructions, digest, versions = self._instructions(brief.doc_type)
        preamble = _preamble(concept, material, brief)
        blocks = [shown(f"E{at + 1}", passage) for at, passage in enumerate(passages)]
        kept = model.fitting(blocks, min(model.room(instructions, preamble), EVIDENCE_TOKENS))
        if not kept:
            hint = "Raise context in citevault.toml."
            raise TooLarge(f"No passage fits the model's window of {model.context:,}.", hint)
        evidence = {f"E{at + 1}": passages[at] for at in kept}
        sources = {(passage.source, passage.digest) for passage in evidence.values()}
        sources |= {(part.document.source, part.document.opening.digest) for part in material.parts}
        sources |= {(cited.source, cited.digest) for cited in brief.quoted_citations}
        reply = model.call(
            Prompt(
                template_digest=digest,
                instructions=instructions,
                material="\n\n".join([preamble, *(blocks[at] for at in kept)]),
                sources=sources,
            ),
            WrittenPage,
            purpose="page",
            priority="compile",
            attempts=2,
            reuse=True,
        )
        findings = []
        if left_out := len(passages) - len(kept):
            message = f"The model was shown the best {len(kept)} passages; {left_out} did not fit."
            findings.append(
                Finding(code="left_out", severity="warning", message=message, page=concept.title)
            )
        parts = self._checked(concept.title, reply, evidence, findings, warnings)
        parts = with_links(completed(parts, material), material)
        provenance = {"authored": True, "model": reply.model, "model_digest": model.server.digest}
        provenance |= {"template_version": versions, "template_digest": digest}
        return Writing(
            title=concept.title,
            outline=parts,
            provenance=provenance,
            aliases=concept.aliases,
            related=concept.related,
            findings=findings,
        )

    @cached_property
    def _model(self) -> Model:
        return self._context.models().bind("heavy")

    def _instructions(self, doc_type: str) -> Instructions:
        models = self._context.models()
        return instructions_of(models.template("page"), models.template(f"page_{doc_type}"))

    def _checked(
        self,
        title: str,
        reply: Reply[WrittenPage],
        evidence: dict[str, Evidence],
        findings: list[Finding],
        warnings: list[str],
    ) -> list[Piece]:
        """Turn the model's page into an outline. What was left out is added to `findings`."""
        page = reply.output
        checked = []
        for section in page.sections:
            written = [_as_reported(claim) for claim in section.claims]
            checked += check_generated.check_in_order(
                self._context.encoders, written, evidence, warnings
            )
        settled = second_opinion.settle(
            self._context, "heavy", checked, warnings, author=reply.model
        )
        findings += [_withheld(title, claim) for claim in settled if not claim.holds]
        in_order = iter(settled)
        parts: list[Piece] = []
        said: set[str] = set()
        for section in page.sections:
            held = [claim for claim in islice(in_order, len(section.claims)) if claim.holds]
            claims = list({claim.text: claim for claim in held if claim.text not in said}.values())
            said |= {claim.text for claim in claims}
            heading = names.tidy(section.heading).strip("# ")
            repeats_title = names.key(heading) == names.key(title)
            if claims and 0 < len(heading) <= HEADING_CHARS and not repeats_title:
                parts.append(Heading(heading))
            starts = range(0, len(claims), PARAGRAPH_CLAIMS)
            parts += [Block(claims[at : at + PARAGRAPH_CLAIMS]) for at in starts]
        # A quote does not fit into the writer's paragraph, so it stands apart with its context.
        stand_ins = _stand_ins(title, settled, [statements for _, statements in checked])
        if stand_ins and parts:
            parts.append(Heading("In the sources' words"))
        parts += [Block([claim], "- ") for claim in stand_ins]
        return parts


def _as_reported(claim: check_generated.Written) -> check_generated.Written:
    """Turn a claim of advice into an observation.

    Advice stays on a page only if a source gives it, so it needs no label as the writer's.
    """
    return claim.model_copy(update={"kind": "observation"}) if claim.kind == "advice" else claim


def _stand_ins(
    title: str, claims: Sequence[Claim], quoting: Sequence[Sequence[Statement]]
) -> list[Claim]:
    """Quote the sentences behind the claims that do not hold, unless the page says them already."""
    observations = [claim for claim in claims if claim.holds and claim.kind == "observation"]
    cited = [citation for claim in observations for citation in claim.citations]
    found = [
        quoted(statement, beside=title)
        for claim, statements in zip(claims, quoting, strict=True)
        for statement in statements
        if not claim.holds
        and stands_alone(statement)
        and not any(covers(citation, statement.citation) for citation in cited)
    ]
    return list({claim.text: claim for claim in found}.values())


def _withheld(title: str, claim: Claim) -> Finding:
    message = f"The model's sentence was left out. {claim.reason}"
    return Finding(
        code="withheld", severity="warning", message=message, page=title, claim=claim.text
    )


def _gaps(material: Material) -> Iterator[str]:
    """Name what each part passes over, so that the writer does not take it for the whole."""
    for part in material.parts:
        if missing := gaps.missing_from(part)[: gaps.MOST_POINTERS]:
            named = (f"{m.section.name[:HEADING_CHARS]} (line {m.section.line})" for m in missing)
            yield f"{part.document.source}: {'; '.join(named)}"


def _preamble(concept: Concept, material: Material, brief: Brief) -> str:
    lists = {
        "Other name": concept.aliases,
        "Related page": brief.related,
        "Sections that the evidence lacks": list(_gaps(material)),
        "Known contradiction": brief.contradictions,
        "Feedback on an earlier draft": brief.feedback,
    }
    lines = [f"{label}: {inline(text)}" for label, texts in lists.items() for text in texts]
    return "\n".join([f"Subject: {inline(concept.title)}", *lines])
