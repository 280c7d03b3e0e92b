"""Propose a version of a template within a budget of calls, and score it on cases held out."""

import random
from collections.abc import Sequence
from dataclasses import replace

from citevault.errors import InvalidInput
from citevault.llm.failures import CallFailed
from citevault.llm.model import Model
from citevault.progress import Progress
from citevault.prompts import optimise, origins, versions
from citevault.prompts.compare import compare
from citevault.prompts.inputs import Skipped
from citevault.prompts.results import Tuning
from citevault.prompts.tasks import Input
from citevault.prompts.trials import Bench, Side
from citevault.store import git

FEWEST_CASES = 6


def tune(
    bench: Bench,
    start: Side,
    rewriter: Model,
    inputs: Sequence[Input],
    skipped: list[Skipped],
    progress: Progress,
) -> Tuning:
    """Search on two thirds of the inputs. The rest are first sent once the text is chosen."""
    budget = bench.most_calls or 0
    seen, held_out = _split(bench, inputs, skipped)
    calls_a_trial = 2 if bench.reviewer else 1
    for_scoring = 2 * len(held_out) * calls_a_trial
    needed = optimise.calls_needed(len(seen), calls_a_trial) + for_scoring
    if budget < needed:
        raise InvalidInput(
            f"A budget of {budget:,} calls is too small for {len(inputs):,} cases.",
            f"One round and the scoring may take {needed:,}. Raise it, or give fewer cases.",
        )

    bench.most_calls = budget - for_scoring
    bare = replace(start.template, text=origins.without_comment(start.template.text))
    search = optimise.Search(bench, replace(start, template=bare), rewriter, seen, progress)
    text = search.best_text()
    progress("Tuning", budget, budget)
    bench.most_calls = budget
    for reason, count in search.refused.items():
        bench.warnings.append(f"Of the rewrites, {count:,} could not be tried. {reason}")

    proposed = None
    comparison = None
    if text != bare.text:
        settings = bench.context.settings
        bench.require_usable(bench.tuned_on)
        digests = origins.named_in(start.template.text) | {digest for _, digest in bench.tuned_on}
        text = origins.with_comment(text, digests)
        proposed = versions.save_tuned(settings, start.template.name, text)
        bench.warnings += git.commit(settings.vault, f"Propose {proposed.reference}")
        sides = start, replace(start, template=proposed)
        try:
            comparison = compare(bench, sides, held_out, [], progress)
        except CallFailed as failure:
            failure.hint += f" The proposal was saved, unscored, as {proposed.file}."
            raise
    return Tuning(
        template=start.template.name,
        version=proposed.version if proposed else None,
        file=proposed.file if proposed else None,
        rewrites=search.rewrites,
        tuned_on=[given.name for given in seen],
        held_out=comparison,
        skipped=skipped,
        calls=bench.calls,
        budget=budget,
        warnings=list(dict.fromkeys(bench.warnings)),
    )


def _split(
    bench: Bench, inputs: Sequence[Input], skipped: Sequence[Skipped]
) -> tuple[list[Input], list[Input]]:
    """Hold out a third. The same file always splits alike, so tuning again spoils none of it."""
    if len(inputs) < FEWEST_CASES:
        why = f"{skipped[0].case} was skipped: {skipped[0].reason}" if skipped else ""
        raise InvalidInput(f"Tuning needs {FEWEST_CASES} cases, and has {len(inputs)}.", why)
    has_labels = any(given.label or given.expected is not None for given in inputs)
    if not has_labels and not bench.task.writes_claims:
        hint = 'Give a file of cases with "label" or "expected".'
        raise InvalidInput("Only labels can score this template, and no case has one.", hint)
    shuffled = random.Random(0).sample(inputs, len(inputs))
    third = len(inputs) // 3
    return shuffled[third:], shuffled[:third]
