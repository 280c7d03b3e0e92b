"""The tables and keys of citevault.toml. A `__post_init__` refuses with a ValueError."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, NewType, get_args

from citevault.errors import InvalidSettings
from citevault.settings.addresses import endpoint_of, validate_url
from citevault.settings.services import SERVICES, ServiceName

Role = Literal["fast", "heavy", "chat", "reviewer"]
NameOrFolder = NewType("NameOrFolder", str)
Positive = NewType("Positive", int)
AGENT = "agent"
"""The API, the endpoint and the model's name of a role that a connected agent plays."""


@dataclass(frozen=True)
class StoreSettings:
    database: Path | None = None
    """The SQLite file (by default `.citevault/state.db`; never in a synced or network folder), or
    a [`postgresql://` address](deployment.md). `CITEVAULT_DATABASE_URL` overrides it. Changing it
    moves no data.
    """
    url: str | None = field(default=None, repr=False)
    """PostgreSQL's address. In the file it is given as `database`."""
    connections: Positive = Positive(8)
    """With PostgreSQL, how many read transactions a process may run at once."""
    lease_seconds: Positive = Positive(15)
    """With PostgreSQL, how long a silent process counts as alive."""
    keep_versions_days: int = 90
    """How long a replaced version that nothing cites is kept."""
    keep_calls_days: int = 90
    """How long a model call's request and response are kept. Older ones go at the next call."""
    keep_jobs_days: Positive = Positive(90)
    """How long the receipt of a job that has ended is kept."""
    keep_reads_days: Positive = Positive(30)
    """How long a [live read](readers.md#retained-reads), or an answer or verdict on the web
    pages, can be reopened."""


@dataclass(frozen=True)
class AccessSettings:
    allowed_folders: tuple[Path, ...] = ()
    """Where agents and tokens may ingest, besides added folders."""


@dataclass(frozen=True)
class EncoderSettings:
    """[The small models](settings.md#the-small-models). Each is a Hugging Face name with an
    optional `@revision`, or a folder that starts with `/`, `~` or `.`.
    """

    multilingual: bool = False
    """Use the multilingual models, for every language."""
    download: bool = True
    """With `false`, Hugging Face is never contacted."""
    folder: Path | None = None
    """Where prepared models are kept. By default `CITEVAULT_MODELS`, else your cache folder."""
    embed: NameOrFolder | None = None
    """Another model for the vectors of passages. Run `sync` after changing it."""
    rerank: NameOrFolder | None = None
    """Another model to rank passages against a question."""
    entail: NameOrFolder | None = None
    """Another model to judge whether evidence supports a claim."""
    speech: NameOrFolder | None = None
    """Another Whisper model to transcribe recordings."""


@dataclass(frozen=True)
class ModelSettings:
    """A [language model](models.md). ROLE is `default`; or `fast`, `heavy`, `chat` or `reviewer`,
    which inherit every key that they do not give, unless they are on another `service`.
    """

    url: str = ""
    """The server's address, with no password or query. For `"openai"` it mostly ends in `/v1`."""
    name: str = ""
    """The model's name on that server."""
    service: ServiceName | None = None
    """[The service](models.md#services) at that address. It decides `api`."""
    api: Literal["openai", "ollama", "claude", "agent"] = "openai"
    """For a server that `service` does not name. Ollama's `/v1` cuts long input silently.
    With `"agent"`, calls [wait for a connected agent](agent-as-model.md), and need no `url` or
    `name`.
    """
    principal: str | None = None
    """With `"agent"`, the one agent that gets the tasks. Unset, any that may read them does."""
    context: Positive | None = None
    """The window in tokens. The smaller of this and the server's is used; with neither, the
    service's default.
    """
    max_output: Positive | None = None
    """Tokens for the reply, with its thinking. By default a quarter of the window, at most 2,048,
    and [room to think](models.md#reasoning-models).
    """
    api_key_env: str | None = None
    """The environment variable that holds the key. A role on another machine inherits it unless it
    sets `""`.
    """
    digest: str | None = None
    """Refuse to call unless the server has these weights. Only Ollama's own API gives one."""
    concurrency: Positive | None = None
    """Calls at a time to this host and port: the lowest that any role sets, else 1."""
    input_price: float | None = None
    """The price of a million tokens sent, for the log."""
    output_price: float | None = None
    """The price of a million tokens received, for the log."""
    extra: dict[str, Any] = field(default_factory=dict)
    """Request fields to add or override."""
    omit: tuple[str, ...] = ()
    """Request fields to leave out."""

    def __post_init__(self) -> None:
        if self.service:
            object.__setattr__(self, "api", SERVICES[self.service].api)
        if self.api == AGENT:
            # An agent has no server, and its name is known only once it takes a task.
            for key, value in (("url", ""), ("name", AGENT), ("digest", None)):
                object.__setattr__(self, key, value)
        else:
            validate_url(self.url, "url")
        if self.context and self.max_output and self.max_output >= self.context:
            raise ValueError("max_output must be less than context")
        if reserved := self.extra.keys() & {"model", "system", "messages", "stream", "tools"}:
            raise ValueError(f"extra may not set {min(reserved)}")

    @property
    def endpoint(self) -> str:
        return AGENT if self.api == AGENT else endpoint_of(self.url)


@dataclass(frozen=True)
class ModelRoles:
    fast: ModelSettings | None = None
    heavy: ModelSettings | None = None
    chat: ModelSettings | None = None
    reviewer: ModelSettings | None = None
    default: ModelSettings | None = None


@dataclass(frozen=True)
class QueueSettings:
    """[The queue](models.md#the-queue) of model calls. Each time is at most a day."""

    chat_seconds: float = 120
    """How long a call of the class `chat` may wait, and then how long it may run."""
    compile_seconds: float = 900
    """The same for the class `compile`."""
    audit_seconds: float = 900
    """The same for the class `audit`."""
    agent_seconds: float = 900
    """How long a task may wait for [an agent](agent-as-model.md), and how long that then has."""

    def __post_init__(self) -> None:
        if not all(0 < seconds <= 86_400 for seconds in vars(self).values()):
            raise ValueError("each time must be above zero and at most a day")


@dataclass(frozen=True)
class PromptSettings:
    """The [variables](prompts.md#variables) of the templates."""

    audience: str = ""
    """Whom answers, pages and plans are worded for, such as `"new volunteers"`."""
    variables: dict[str, str] = field(default_factory=dict)
    """More variables, for your own templates."""


@dataclass(frozen=True)
class CheckerSettings:
    reviewer: bool | None = None
    """Unset, what a configured model writes gets a [second opinion](verify.md#a-second-opinion).
    With `true`, so does `verify`; with `false`, nothing does.
    """


@dataclass(frozen=True)
class WikiSettings:
    auto_approve: Literal["never", "on_request", "always"] = "never"
    """`"on_request"` honours an agent's `auto_approve`, and `"always"` [tries every
    draft](wiki.md#automatic-approval).
    """
    auto_approve_supported: bool = False
    """Let automatic approval accept `supported` claims, besides `quoted` ones."""
    threshold: float = 0.6
    """The [score](wiki.md#audit) that a draft needs, from 0 to 1."""
    stubs: bool = False
    """Publish an empty page for each link that has no target."""

    def __post_init__(self) -> None:
        if self.threshold > 1:
            raise ValueError("threshold must be from 0 to 1")


@dataclass(frozen=True)
class MemorySettings:
    auto_approve_principals: tuple[str, ...] = ()
    """Whose memories are [committed at once](memory.md#approval-by-policy)."""
    auto_approve_projects: tuple[str, ...] = ()
    """The projects whose memories are committed at once."""


MOST_CASES_AT_ONCE = 8


@dataclass(frozen=True)
class CaseSettings:
    at_once: Positive = Positive(1)
    """How many standard [cases](investigations.md#interruptions) may be unresolved, up to 8."""

    def __post_init__(self) -> None:
        if self.at_once > MOST_CASES_AT_ONCE:
            raise ValueError(f"at_once must be at most {MOST_CASES_AT_ONCE}")


@dataclass(frozen=True)
class ServerSettings:
    hosts: tuple[str, ...] = ()
    """The [names](server.md#other-machines) that it answers to, besides its address and
    `localhost`.
    """
    requests_per_minute: Positive = Positive(6000)
    """The limit for each principal, who may send a whole minute's requests in one burst."""
    upload_megabytes: Positive = Positive(100)
    """The largest upload in one request. At most 500."""

    def __post_init__(self) -> None:
        if any("/" in host or host.count(":") == 1 for host in self.hosts):
            raise ValueError("hosts takes bare names, such as vault.example.org")
        if self.upload_megabytes > 500:
            raise ValueError("upload_megabytes must be at most 500")


@dataclass(frozen=True)
class WatchSettings:
    """[Following folders](jobs.md#watching) while `serve` or `mcp` runs."""

    enabled: bool = True
    """Follow the added folders and the wiki, and fill in vectors."""
    compile: bool = False
    """Also draft pages once the sources have changed and then been quiet."""
    quiet_seconds: float = 30
    """How long they must have been quiet."""


@dataclass(frozen=True)
class ProxySettings:
    """[The model proxy](server.md#the-model-proxy), which is off without this table."""

    url: str
    """Ollama's address."""
    chat_url: str | None = None
    """Another Ollama for the class `chat`. Each machine has its own queue."""
    compile_url: str | None = None
    """The same for the class `compile`."""
    audit_url: str | None = None
    """The same for the class `audit`."""
    models: tuple[str, ...] | None = None
    """The models that may be called. Without this, any."""
    concurrency: Positive | None = None
    """Calls at a time to each address: the lowest that this or a role sets, else 1."""

    def __post_init__(self) -> None:
        for key, url in vars(self).items():
            if key.endswith("url") and url is not None:
                validate_url(url, key)

    def url_for(self, priority: str) -> str:
        return (getattr(self, f"{priority}_url") or self.url).rstrip("/")


@dataclass(frozen=True, kw_only=True)
class Reader:
    """A [live source](readers.md). NAME prefixes its operations."""

    type: str
    """`git`, `project`, `host`, `docker`, `plex`, `http-json`, `sql`, or a plug-in's name."""
    enabled: bool = True
    """With `false` it offers no operation."""
    description: str = ""
    """Words by which questions find it."""


@dataclass(frozen=True)
class Settings:
    vault: Path
    file: Path | None = None
    """The file that the settings were read from."""
    store: StoreSettings = StoreSettings()
    access: AccessSettings = AccessSettings()
    encoders: EncoderSettings = EncoderSettings()
    models: ModelRoles = ModelRoles()
    queue: QueueSettings = QueueSettings()
    prompts: PromptSettings = field(default_factory=PromptSettings)
    checker: CheckerSettings = CheckerSettings()
    wiki: WikiSettings = WikiSettings()
    memory: MemorySettings = MemorySettings()
    cases: CaseSettings = CaseSettings()
    server: ServerSettings = ServerSettings()
    watch: WatchSettings = WatchSettings()
    proxy: ProxySettings | None = None
    readers: dict[str, Reader] = field(default_factory=dict)

    @property
    def database(self) -> Path:
        """SQLite's file, which lock files are named after even if there is none."""
        return self.store.database or self.vault / ".citevault" / "state.db"

    def model(self, role: Role) -> ModelSettings | None:
        """Return the role's model, or else the default one."""
        chosen: ModelSettings | None = getattr(self.models, role)
        return chosen or self.models.default

    def agent_roles(self, *roles: Role) -> dict[Role, str | None]:
        """Return those of the roles that an agent plays, each with its `principal`."""
        models = {role: self.model(role) for role in roles}
        return {role: m.principal for role, m in models.items() if m and m.api == AGENT}

    def with_agents(self, principals: Mapping[Role, str | None]) -> "Settings":
        """Return settings in which these agents play these roles, except any that a server has."""
        chosen = {}
        for role, principal in principals.items():
            model = self.model(role) or ModelSettings(api="agent")
            if model.api == AGENT:
                chosen[str(role)] = replace(model, principal=principal)
        return replace(self, models=replace(self.models, **chosen))

    def slots(self, endpoint: str) -> int:
        """Return how many calls a server gets at once: the lowest `concurrency` set for it."""
        models = filter(None, map(self.model, get_args(Role)))
        limits = [model.concurrency for model in models if model.endpoint == endpoint]
        if proxy := self.proxy:
            urls = map(proxy.url_for, ("chat", "compile", "audit"))
            limits += [proxy.concurrency for url in urls if endpoint_of(url) == endpoint]
        return min(filter(None, limits), default=1)

    def takes_several(self, role: Role) -> bool:
        """Whether a second worker could call that role's model at the same time."""
        model = self.model(role)
        return model is not None and self.slots(model.endpoint) > 1

    def require_model(self, role: Role) -> ModelSettings:
        if model := self.model(role):
            return model
        raise InvalidSettings(
            f"No model is set for the {role} role.",
            f"Add [models.default] or [models.{role}] to citevault.toml.",
        )
