"""Where the memories in an answer differ, lead with the newest and mark the others as older."""

from collections.abc import Sequence
from dataclasses import replace

from citevault.ask.answer import OLDER
from citevault.ask.budget import fit
from citevault.ask.composition import Composition
from citevault.ask.disagreement import Disagreement
from citevault.ask.runs import Run
from citevault.context import Context
from citevault.evidence.source import Claim
from citevault.evidence.statements import statements_of
from citevault.evidence.terms import content_terms, shared, term_set
from citevault.index import passages
from citevault.memory import PREFIX


def with_newest_first(
    context: Context, composed: Composition, budget: int, disagreements: Sequence[Disagreement] = ()
) -> Composition:
    """Reorder and mark the claims. A newer memory is quoted even if the search missed it."""
    cited = {name for claim in composed.claims if (name := _memory_of(claim))}
    if not cited:
        return composed
    from citevault.memory import differing, records  # most answers cite no memory

    newer = {
        name: memory
        for name, memory in differing.newer_than(context, cited).items()
        if memory.name in cited or _bears_on(context, memory.content, name, composed.claims)
    }
    while unseen := differing.newer_than(context, {m.name for m in newer.values()} - set(newer)):
        newer |= unseen
    with context.db.read() as tx:
        for disagreement in disagreements:
            passages_read = [each.evidence for each in disagreement.statements]
            names = {each.source for each in passages_read if each.kind == "memory"} & cited
            sides = sorted((records.get(tx, name) for name in names), key=lambda side: side.number)
            newer = {side.name: sides[-1] for side in sides[:-1]} | newer
        uncited = {each.name: each for each in newer.values() if each.name not in cited}
        evidence = []
        for memory in uncited.values():
            if memory.source_id:
                evidence += passages.of_source(tx, memory.source_id)
    if not newer:
        return composed
    added = fit(
        [Run.whole(each) for each in evidence if statements_of(each)], budget - composed.tokens
    )
    claims = [
        replace(claim, reason=OLDER) if _memory_of(claim) in newer else claim
        for claim in differing.newest_first([*composed.claims, *added.claims], _memory_of, newer)
    ]
    notices = [differing.notice(name, newer[name]) for name in sorted(newer)]
    # These only repeat that the memories differ, and name the best match first.
    repeats = [
        each.notice
        for each in disagreements
        if all(statement.evidence.source in cited for statement in each.statements)
    ]
    return replace(
        composed,
        claims=claims,
        complete=composed.complete and not added.left_out,
        tokens=composed.tokens + added.tokens,
        notices=[notice for notice in composed.notices if notice not in repeats],
        warnings=[*composed.warnings, *notices],
        yes_or_no=None,
    )


def _bears_on(context: Context, newer: str, older: str, claims: Sequence[Claim]) -> bool:
    """False if the answer uses only a part of the older memory that the newer one leaves alone."""
    from citevault.memory import duplicates, records

    with context.db.read() as tx:
        sentences = duplicates.sentences(records.get(tx, older).content)
    terms = set(content_terms(newer))
    changed = max(sentences, key=lambda text: shared(terms, set(content_terms(text))))
    quotes = [each.quote for claim in claims for each in claim.citations if each.source == older]
    return len(sentences) == 1 or set(content_terms(changed)) <= term_set(" ".join(quotes))


def _memory_of(claim: Claim) -> str:
    """The name of the one memory that a claim rests on. Empty if it rests on anything else."""
    sources = {citation.source for citation in claim.citations}
    name = sources.pop() if claim.holds and len(sources) == 1 else ""
    return name if name.startswith(PREFIX) else ""
