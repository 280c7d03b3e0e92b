"""The vault's language models by role, and what each one's server says of it."""

import copy
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import get_args

from citevault.llm import templates
from citevault.llm.client import Client
from citevault.llm.model import Model
from citevault.llm.ollama import Ollama
from citevault.llm.openai import OpenAI
from citevault.settings import Role, Settings
from citevault.store import Database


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
    problem: str | None
    """Why a call would fail."""


@dataclass(frozen=True)
class ModelList:
    models: list[RoleStatus]


class Models:
    def __init__(self, db: Database, settings: Settings, principal: str) -> None:
        self._db = db
        self._settings = settings
        self._principal = principal
        self._clients: dict[Role, Client] = {}
        self._lock = threading.Lock()

    def acting(self, db: Database, principal: str) -> "Models":
        """With the same clients, on another's behalf."""
        view = copy.copy(self)
        view._db, view._principal = db, principal
        return view

    def close(self) -> None:
        while self._clients:
            self._clients.popitem()[1].transport.close()

    def template(self, name: str) -> templates.Template:
        return templates.load(self._settings.vault, name)

    def bind(self, role: Role) -> Model:
        """The role's model as its server has it now."""
        model = self._settings.require_model(role)
        with self._lock:
            if role not in self._clients:
                self._clients[role] = Ollama(model) if model.api == "ollama" else OpenAI(model)
        return Model(self._db, self._settings, self._principal, role, self._clients[role])

    def survey(self) -> ModelList:
        roles = [role for role in get_args(Role) if self._settings.model(role)]
        with ThreadPoolExecutor() as pool:  # so that absent servers are waited for once
            return ModelList([_status(model) for model in pool.map(self.bind, roles)])


def _status(model: Model) -> RoleStatus:
    settings, server = model.settings, model.server
    problem = model.probe_failure or model.pin_failure(server)
    missing = f"The server does not list {settings.name}." if server.listed is False else None
    return RoleStatus(
        *(model.role, settings.api, settings.url, settings.name, not model.probe_failure),
        *(server.loaded, model.context, server.digest, bool(settings.digest), model.slots),
        missing or (str(problem) if problem else None),
    )
