"""Search for a better text of a template with gepa.

gepa only chooses which text to rewrite and which to keep. It is given no model, tracker or folder,
so every call is made here, through the ledger.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from gepa.api import optimize
from gepa.core.adapter import EvaluationBatch
from gepa.core.state import GEPAState

from citevault.errors import CitevaultError, InvalidSettings
from citevault.evidence.quotations import Quotations
from citevault.evidence.secrets import credential_in
from citevault.llm import templates
from citevault.llm.failures import CallFailed
from citevault.llm.model import Model
from citevault.llm.prompt import Prompt, inline
from citevault.progress import Progress
from citevault.prompts.tasks import Input, Rewritten
from citevault.prompts.trials import REJECTIONS, Bench, BudgetSpent, Side, Trial

CASES_A_ROUND = 3
# The search ends after so many rewrites in a row that did no better, whatever budget is left.
PATIENCE = 8
_TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}", re.DOTALL)
_LINE_NUMBER = re.compile(r"(?m)^\d+\|")


class _NoLog:
    def log(self, message: str) -> None:
        """gepa would print each text that it tries."""


def calls_needed(cases: int, calls_a_trial: int) -> int:
    """The most that one round takes: the old text and the new on every case, and the rewrite."""
    return 2 * cases * calls_a_trial + 1


class Search:
    """The adapter that gepa calls."""

    def __init__(
        self, bench: Bench, start: Side, rewriter: Model, cases: Sequence[Input], progress: Progress
    ) -> None:
        self._bench = bench
        self._start = start
        self._rewriter = rewriter
        self._cases = {given.name: given for given in cases}
        self._progress = progress
        self._trials: dict[tuple[str, str], Trial] = {}
        self._error: CitevaultError | None = None
        self._rounds = 0
        self._texts_kept = 1
        self._fruitless = 0
        self._asked: set[tuple[str, frozenset[str]]] = set()
        self._quotations = Quotations(_LINE_NUMBER.sub("", given.material) for given in cases)
        self.refused: Counter[str] = Counter()
        """Why rewrites were not tried."""
        self.rewrites = 0

    def best_text(self) -> str:
        """Return the text that scored best on the cases, which may be the one it started from."""
        adapter: Any = self  # gepa types one of its methods as an optional attribute
        result: Any = optimize(
            seed_candidate={"text": self._start.template.text},
            trainset=list(self._cases),
            adapter=adapter,
            reflection_minibatch_size=min(CASES_A_ROUND, len(self._cases)),
            stop_callbacks=self._should_stop,
            logger=_NoLog(),
            use_wandb=False,
            use_mlflow=False,
        )
        text = str(result.best_candidate["text"])
        if self._error:
            # What was found before a server failed has been paid for, and can still be scored.
            if text == self._start.template.text or not isinstance(self._error, CallFailed):
                raise self._error
            self._bench.warnings.append(f"The search ended early. {self._error}")
        return text

    def evaluate(
        self, batch: list[str], candidate: dict[str, str], capture_traces: bool = False
    ) -> EvaluationBatch[str, None]:
        trials = [self._trial(candidate["text"], name) for name in batch]
        scores = [
            _score(self._cases[name], trial, self._bench.task.writes_claims) if trial else 0
            for name, trial in zip(batch, trials, strict=True)
        ]
        return EvaluationBatch(outputs=[None] * len(batch), scores=scores, trajectories=batch)

    def make_reflective_dataset(
        self,
        candidate: dict[str, str],
        eval_batch: EvaluationBatch[str, None],
        components_to_update: list[str],
    ) -> Mapping[str, Sequence[Mapping[str, Any]]]:
        return {"text": [{"case": name} for name in eval_batch.trajectories or []]}

    def propose_new_texts(
        self,
        candidate: dict[str, str],
        reflective_dataset: Mapping[str, Sequence[Mapping[str, Any]]],
        components_to_update: list[str],
    ) -> dict[str, str]:
        """Have the model rewrite the text. Nothing is raised, since gepa would ask again."""
        names = [entry["case"] for entry in reflective_dataset["text"]]
        asked = candidate["text"], frozenset(names)
        if self._error or asked in self._asked:  # the same request would get the same reply
            return candidate
        self._asked.add(asked)
        self._fruitless += 1
        try:
            text = self._rewrite(candidate["text"], names)
        except BudgetSpent:
            return candidate
        except CallFailed as failure:
            if failure.failure in REJECTIONS:
                self.refused[failure.message] += 1
            else:
                self._error = failure
            return candidate
        except CitevaultError as error:
            self._error = error
            return candidate
        if flaw := self._flaw(text):
            self.refused[flaw] += 1
            return candidate
        return {"text": text}

    def _should_stop(self, gepa_state: GEPAState[Any, Any]) -> bool:
        bench = self._bench
        assert bench.most_calls
        self._rounds += 1
        if len(gepa_state.program_candidates) > self._texts_kept:
            self._texts_kept = len(gepa_state.program_candidates)
            self._fruitless = 0
        # A round whose cases are all right makes no call, so rounds are bounded too.
        is_idle = self._rounds > bench.most_calls or self._fruitless >= PATIENCE
        a_round = len(self._cases) * (2 if bench.reviewer else 1) + 1
        return bool(self._error) or is_idle or bench.calls + a_round > bench.most_calls

    def _template(self, text: str) -> templates.Template:
        name = self._start.template.name
        return templates.from_text(self._bench.context.settings, name, "tuned", text)

    def _trial(self, text: str, name: str) -> Trial | None:
        """Try a text on a case, once. None if no call is left, or the server has failed."""
        if (text, name) not in self._trials:
            if self._error:
                return None
            side = replace(self._start, template=self._template(text))
            try:
                outcome = self._bench.run(side, self._cases[name])
            except BudgetSpent:
                return None
            except CallFailed as failure:
                # It scores nothing, so the search ends before a worse text can seem better.
                self._error = failure
                return None
            self._trials[text, name] = outcome
            self._progress("Tuning", self._bench.calls, self._bench.most_calls or 0)
        return self._trials[text, name]

    def _rewrite(self, text: str, names: Sequence[str]) -> str:
        template = self._bench.context.models().template("tune")
        instructions = template.render(Rewritten)
        cases = [self._cases[name] for name in names]
        rendered = self._bench.prompt(self._template(text), cases[0]).instructions
        blocks = [f"Template: {inline(text)}"]
        blocks += [_outcome(given, self._trials.get((text, given.name))) for given in cases]
        # These come last, since there may be no room for them.
        blocks += [f"Input of {given.name}: {inline(given.material)}" for given in cases]
        blocks.append(f"The template, filled in: {inline(rendered)}")
        room = self._rewriter.room(instructions, blocks[0])
        fitting = self._rewriter.fitting(blocks[1:], room)
        material = "\n\n".join([blocks[0], *(blocks[at + 1] for at in fitting)])
        self._bench.tuned_on.update(source for given in cases for source in given.sources)
        sources = set(self._bench.tuned_on)
        self._bench.require_usable(sources)
        self._bench.count_call()
        self.rewrites += 1
        prompt = Prompt(template.digest, instructions, material, sources)
        reply = self._rewriter.call(prompt, Rewritten, purpose="tune", priority="audit")
        return f"{reply.output.template.strip()}\n"

    def _flaw(self, text: str) -> str | None:
        """Say why a rewrite may not be tried."""
        start = self._start.template.text
        # So no code that a model wrote is ever run.
        if _TAG.findall(text) != _TAG.findall(start) or not text.strip():
            return "It changed the template's tags."
        # A template is sent with every call, whoever may read the cases' sources.
        if credential_in(text) or self._quotations.are_in(_added_to(start, text)):
            return "It copied text from a case."
        try:
            self._bench.prompt(self._template(text), next(iter(self._cases.values())))
        except InvalidSettings:
            return "It is no valid template."
        return None


def _added_to(start: str, text: str) -> str:
    """Return the sentences of a text that the one it started from does not have."""
    sentences = re.split(r"(?<=[.!?\n])", text)
    return "".join(each for each in sentences if each.strip() not in start)


def _score(given: Input, trial: Trial, writes_claims: bool) -> float:
    """Score a trial from 0 to 1. A label outweighs the claims, which may miss the point."""
    if trial.rejection:
        return 0
    if not writes_claims or given.expected == []:
        return 0.0 if trial.agrees is False else 1.0
    kept = len(trial.kept) / max(len(trial.kept) + len(trial.withheld), 1)
    if trial.agrees is None:
        return kept
    return (2 + kept) / 3 if trial.agrees else kept / 3


def _outcome(given: Input, trial: Trial | None) -> str:
    lines = [f"Outcome of {given.name}:"]
    if trial and trial.rejection:
        lines.append(f"The reply was rejected: {inline(trial.rejection)}")
    elif trial:
        lines += [f"Kept: {inline(text)}" for text in trial.kept]
        lines += [f"Thrown away: {inline(text)}" for text in trial.withheld]
        if trial.verdict:
            lines.append(f"Its verdict: {trial.verdict}")
    if given.label:
        lines.append(f"The right verdict: {given.label}")
    if given.expected is not None:
        lines.append(f"It should say: {', '.join(map(inline, given.expected)) or 'nothing'}")
    return "\n".join(lines)
