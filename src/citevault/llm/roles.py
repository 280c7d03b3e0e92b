"""Give the vault's language model for each role, and report on their servers."""

import copy
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import get_args

from citevault.llm import templates
from citevault.llm.agent import AgentModel
from citevault.llm.claude import Claude
from citevault.llm.client import Client
from citevault.llm.model import Model
from citevault.llm.ollama import Ollama
from citevault.llm.openai import OpenAI
from citevault.llm.trial import try_model
from citevault.settings import ModelSettings, Role, Settings
from citevault.store import Database

_CLIENTS: dict[str, Callable[[ModelSettings], Client]] = {
    "openai": OpenAI,
    "ollama": Ollama,
    "claude": Claude,
}


@dataclass(frozen=True)
class RoleStatus:
    role: Role
    api: str
    url: str
    name: str
    answers: bool
    loaded: bool | None
    """None if the server does not say."""
    context: int
    digest: str | None
    pinned: bool
    concurrency: int
    """0 for an agent, whose tasks do not queue."""
    problem: str | None
    """Why a call would fail."""
    service: str | None = None
    test_call: int | None = None
    """The ledger's id of the call that tested it, if one was asked for."""


@dataclass(frozen=True)
class ModelList:
    models: list[RoleStatus]


class Models:
    """The vault's language models, as one principal calls them."""

    def __init__(self, db: Database, settings: Settings, principal: str) -> None:
        self._db = db
        self._settings = settings
        self._principal = principal
        self._clients: dict[Role, Client] = {}
        self._lock = threading.Lock()

    def acting(self, db: Database, principal: str, settings: Settings | None = None) -> "Models":
        """Return a copy that shares these clients and makes its calls as `principal`.

        Other `settings` may differ only in the roles that agents play.
        """
        view = copy.copy(self)
        view._settings = settings or self._settings
        view._db = db
        view._principal = principal
        return view

    def close(self) -> None:
        while self._clients:
            _, client = self._clients.popitem()
            client.transport.close()

    def template(self, name: str) -> templates.Template:
        return templates.load(self._settings, name)

    def bind(self, role: Role) -> Model:
        """Ask the role's server about its model, and return that model ready to call."""
        model = self._settings.require_model(role)
        if model.api == "agent":
            return AgentModel(self._db, self._settings, self._principal, role)
        with self._lock:
            if role not in self._clients:
                self._clients[role] = _CLIENTS[model.api](model)
        return Model(self._db, self._settings, self._principal, role, self._clients[role])

    def statuses(self, *, test: bool = False) -> ModelList:
        """Report on the model of every configured role. Only with `test` is each one run."""
        roles = [role for role in get_args(Role) if self._settings.model(role)]
        with ThreadPoolExecutor() as pool:  # so that absent servers are waited for once
            models = list(pool.map(self.bind, roles))
        return ModelList([_tested(model) if test else _status(model) for model in models])


def _tested(model: Model) -> RoleStatus:
    """Report on a model by calling it, which says more than its server's list of models."""
    status = _status(model)
    if model.settings.api == "agent":  # it has no server, and may not be connected now
        return status
    call, problem = try_model(model)
    if problem:
        return replace(status, test_call=call, problem=problem)
    if unready := model.unready():
        problem = f"The call worked, but a case would be refused. {unready}"
    return replace(status, answers=True, test_call=call, problem=problem)


def _status(model: Model) -> RoleStatus:
    problem: str | None
    if model.server.listed is False:
        problem = f"The server does not list {model.settings.name}."
    else:
        failure = model.probe_failure or model.pin_failure(model.server)
        problem = str(failure) if failure else None
    return RoleStatus(
        role=model.role,
        api=model.settings.api,
        url=model.settings.url,
        name=model.settings.name,
        answers=not model.probe_failure,
        loaded=model.server.loaded,
        context=model.context,
        digest=model.server.digest,
        pinned=bool(model.settings.digest),
        concurrency=0 if model.settings.api == "agent" else model.slots,
        problem=problem,
        service=model.settings.service,
    )
