"""What `vault.prompts` offers. All but the listing is for the owner alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from importlib.util import find_spec
from typing import TYPE_CHECKING, get_args

from citevault.context import Context
from citevault.errors import InvalidInput, NotFound, validate_limit
from citevault.index.search import Index
from citevault.llm import templates
from citevault.llm.templates import BUILT_IN, IN_USE
from citevault.progress import Progress, silent
from citevault.prompts import versions
from citevault.prompts.versions import Adoption, TemplateList
from citevault.settings import Role

if TYPE_CHECKING:  # a listing loads neither the checker nor the clients
    from citevault.llm.model import Model
    from citevault.prompts.case_file import Case
    from citevault.prompts.compare import Comparison
    from citevault.prompts.results import Tuning
    from citevault.prompts.tasks import Task

BUDGET = 200


class Prompts:
    def __init__(self, context: Context, index: Index) -> None:
        self._context = context
        self._index = index

    def list(self, name: str | None = None, *, version: str = IN_USE) -> TemplateList:
        """Every template as it is in use, or one version of one."""
        self._context.principal.require_operator("see the templates")
        if not name and version != IN_USE:
            raise InvalidInput("A version belongs to one template.", "Name the template.")
        names = [name] if name else templates.names()
        return TemplateList([versions.entry(self._context.settings, n, version) for n in names])

    def compare(
        self,
        name: str,
        *,
        versions: Sequence[str] = (),
        models: Sequence[str] = (),
        cases: str | None = None,
        recorded: int | None = None,
        progress: Progress = silent,
    ) -> Comparison:
        """Run two versions, or two models, over the same inputs. Nothing is published.

        One version or model alone is compared with the one in use. A model is a role, or a name
        on the server of the template's role. `cases` is the text of a file of cases, and
        `recorded` takes that many of the latest calls instead.
        """
        from citevault.prompts import compare, inputs, tasks, trials

        self._context.principal.require_owner("compare prompts")
        settings = self._context.settings
        templates.load(settings, name, BUILT_IN)  # an unknown name is refused first
        task = tasks.task_of(name)
        if not versions and not models:
            raise InvalidInput("There is nothing to compare.", "Name a version or a model.")
        if len(versions) > 2 or len(models) > 2:
            raise InvalidInput("Only two versions, or two models, can be compared at a time.")
        first_version, second_version = _two_of(versions, in_use=IN_USE)
        first = templates.load(settings, name, first_version)
        second = templates.load(settings, name, second_version)
        first_model, second_model = _two_of(models, in_use=task.role)
        chosen = self._cases(task, cases, recorded)
        with self._model(task, first_model) as a, self._model(task, second_model) as b:
            sides = trials.Side(first, a), trials.Side(second, b)
            bench = trials.Bench(self._context, task, purpose="compare")
            if first.digest == second.digest and a.settings == b.settings:
                bench.warnings.append("Both sides are the same, so any difference is chance.")
            found, skipped = inputs.gather(bench, self._index, chosen, sides, progress)
            return compare.compare(bench, sides, found, skipped, progress)

    def tune(
        self,
        name: str,
        *,
        cases: str | None = None,
        recorded: int | None = None,
        budget: int = BUDGET,
        progress: Progress = silent,
    ) -> Tuning:
        """Propose a version in at most `budget` calls. It is saved, and is not put in use."""
        self._context.principal.require_owner("tune prompts")
        if not find_spec("gepa"):
            raise NotFound("Tuning needs gepa.", "Install citevault with its `tune` extra.")
        from citevault.prompts import inputs, tasks, trials, tune

        template = templates.load(self._context.settings, name)
        task = tasks.task_of(name)
        chosen = self._cases(task, cases, recorded)
        start = trials.Side(template, self._context.models().bind(task.role))
        rewriter = self._context.models().bind("heavy")
        bench = trials.Bench(self._context, task, purpose="tune", most_calls=budget)
        sides = start, trials.Side(template, rewriter)
        found, skipped = inputs.gather(bench, self._index, chosen, sides, progress)
        return tune.tune(bench, start, rewriter, inputs=found, skipped=skipped, progress=progress)

    def adopt(self, name: str, version: str) -> Adoption:
        """Put a version in use. The text that it replaces stays, as a version."""
        from citevault.prompts import tasks

        self._context.principal.require_person("adopt a template")
        self._context.principal.require_owner("adopt a template")
        chosen = templates.load(self._context.settings, name, version)
        tasks.require_renders(chosen)
        return versions.adopt(self._context.settings, chosen)

    def _cases(self, task: Task, text: str | None, count: int | None) -> dict[str, Case]:
        from citevault.prompts import case_file, recorded

        if text is not None and count is None:
            return case_file.parse(text, task)
        if text is not None or count is None:
            raise InvalidInput("Give either a file of cases or a number of recorded calls.")
        validate_limit(count, case_file.MOST_CASES)
        if found := recorded.latest(self._context, task, count):
            return found
        message = f"The ledger has no request for {task.purpose}."
        raise NotFound(message, "Use the vault for a while, or give a file of cases.")

    @contextmanager
    def _model(self, task: Task, typed: str) -> Iterator[Model]:
        """Bind a role's model, or another of that name on the server of the task's role."""
        from citevault.llm.roles import Models

        context = self._context
        if role := next((role for role in get_args(Role) if role == typed), None):
            yield context.models().bind(role)
            return
        model = context.settings.require_model(task.role)
        if typed != model.name:  # the pin and the prices are those of the configured one
            model = replace(model, name=typed, digest=None, input_price=None, output_price=None)
        roles = replace(context.settings.models, **{task.role: model})
        settings = replace(context.settings, models=roles)
        with closing(Models(context.db, settings, context.principal.name)) as models:
            yield models.bind(task.role)


def _two_of(named: Sequence[str], *, in_use: str) -> tuple[str, str]:
    """Return the two sides of a comparison. The one in use stands in for any that is not named."""
    if len(named) == 2:
        return named[0], named[1]
    return in_use, named[0] if named else in_use
