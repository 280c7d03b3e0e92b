"""Turn cases into inputs. Evidence is found once, so that both sides are shown the same."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from citevault import search
from citevault.ask.api import passages_for
from citevault.context import Context
from citevault.errors import NotFound, validate_text
from citevault.evidence.passage import Evidence
from citevault.evidence.secrets.typed import masked
from citevault.evidence.source import Citation, digest_of
from citevault.index.filters import Filter
from citevault.index.search import QUERY_CHARS, Index
from citevault.llm.prompt import cited_lines, inline, shown
from citevault.progress import Progress
from citevault.prompts import recorded
from citevault.prompts.case_file import Case
from citevault.prompts.tasks import Input
from citevault.prompts.trials import Bench, Side
from citevault.readers import register

PAGE_PASSAGES = 20


@dataclass(frozen=True)
class Skipped:
    case: str
    reason: str


def gather(
    bench: Bench, index: Index, cases: Mapping[str, Case], sides: Sequence[Side], progress: Progress
) -> tuple[list[Input], list[Skipped]]:
    """Make each case's input. One that has none, or that may not be sent, is skipped."""
    inputs: dict[str, Input] = {}
    skipped = []
    for done, (name, case) in enumerate(cases.items()):
        progress("Finding evidence", done, len(cases))
        try:
            given = _input(bench, index, name, case, sides)
        except NotFound as error:
            skipped.append(Skipped(name, error.message))
            continue
        if not all(side.may_see(given) for side in sides):
            skipped.append(Skipped(name, "Only public material may be sent to a cloud model."))
        elif given.material in inputs:
            # A repeat would narrow the intervals, and could be both tuned on and held out.
            skipped.append(Skipped(name, f"It repeats {inputs[given.material].name}."))
        else:
            inputs[given.material] = replace(given, expected=case.expected, label=case.label)
    progress("Finding evidence", len(cases), len(cases))
    return list(inputs.values()), skipped


def _input(bench: Bench, index: Index, name: str, case: Case, sides: Sequence[Side]) -> Input:
    context = bench.context
    if case.call is not None:
        return recorded.load(context, bench.task, name, case.call)
    text = masked(case.question or case.subject or case.claim or "", name, bench.warnings)
    validate_text(text, f"case in {name}", QUERY_CHARS)
    if case.evidence:
        return _claim(name, text, masked(case.evidence, name, bench.warnings))
    if case.question:
        passages = passages_for(register.of_path(context, index, []), text)
        given = _with_passages(bench, name, f"Question: {inline(text)}", passages, sides)
        return replace(given, question=text)
    passages = _passages_on(context, index, text)
    return _with_passages(bench, name, f"Subject: {inline(text)}", passages, sides)


def _claim(name: str, claim: str, evidence: str) -> Input:
    cited = Citation(
        source="document",
        digest=digest_of(evidence),
        start_line=1,
        end_line=1 + evidence.count("\n"),
        quote=evidence,
    )
    return Input(name=name, material="\n".join([f"[C1] {inline(claim)}", *cited_lines(cited)]))


def _passages_on(context: Context, index: Index, subject: str) -> list[Evidence]:
    within = Filter(visibilities=context.principal.visibilities)
    found = search.evidence(context, index, within, subject, PAGE_PASSAGES)
    return [match.evidence for match in found.matches if match.evidence.kind == "file"]


def _with_passages(
    bench: Bench, name: str, opening: str, passages: Sequence[Evidence], sides: Sequence[Side]
) -> Input:
    """Show as many passages as every side has room for."""
    if not passages:
        raise NotFound("Search finds no evidence for it, so no model would be asked.")
    empty = Input(name=name, material=opening)
    blocks = [shown(f"E{at + 1}", passage) for at, passage in enumerate(passages)]
    kept = set(range(len(blocks)))
    for side in sides:
        room = side.model.room(bench.prompt(side.template, empty).instructions, opening)
        kept &= side.model.fitting(blocks, room).keys()
    if not kept:
        raise NotFound("No passage fits the model's window.")
    evidence = {f"E{at + 1}": passages[at] for at in sorted(kept)}
    return Input(
        name=name,
        material="\n\n".join([opening, *(blocks[at] for at in sorted(kept))]),
        sources=[(passage.source, passage.digest) for passage in evidence.values()],
        evidence=evidence,
    )
