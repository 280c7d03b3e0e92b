"""The tables and keys of citevault.toml. A `__post_init__` refuses with a ValueError."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NewType, get_args
from urllib.parse import urlsplit

from citevault.errors import InvalidSettings

Role = Literal["fast", "heavy", "chat", "reviewer"]
NameOrFolder = NewType("NameOrFolder", str)
Positive = NewType("Positive", int)


def admit_url(typed: str, key: str, secret: str = "api_key_env") -> None:
    """The address is shown and logged, so it may hold no secret; nor is a bad one echoed."""
    url = urlsplit(typed)
    if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
        raise ValueError(f"{key} must be an address such as http://127.0.0.1:11434")
    if "@" in url.netloc or url.query or url.fragment:
        raise ValueError(f"{key} may hold no password or query; use {secret} for a key")


def endpoint_of(address: str) -> str:
    """The same for every way to spell one server's address, so that they share a queue."""
    url = urlsplit(address)
    local = url.hostname in ("localhost", "127.0.0.1", "::1", "0.0.0.0")
    port = url.port or (443 if url.scheme == "https" else 80)
    return f"{'localhost' if local else url.hostname}:{port}"


@dataclass(frozen=True)
class StoreSettings:
    database: Path | None = None
    url: str | None = field(default=None, repr=False)
    """Of PostgreSQL. In the file it is given as `database`."""
    connections: Positive = Positive(8)
    lease_seconds: Positive = Positive(15)
    keep_versions_days: int = 90
    keep_calls_days: int = 90
    keep_jobs_days: Positive = Positive(90)
    keep_reads_days: Positive = Positive(30)


@dataclass(frozen=True)
class AccessSettings:
    allowed_folders: tuple[Path, ...] = ()


@dataclass(frozen=True)
class EncoderSettings:
    multilingual: bool = False
    download: bool = True
    folder: Path | None = None
    # None is the default for the language.
    embed: NameOrFolder | None = None
    rerank: NameOrFolder | None = None
    entail: NameOrFolder | None = None
    speech: NameOrFolder | None = None


@dataclass(frozen=True)
class ModelSettings:
    api: Literal["openai", "ollama"]
    url: str
    name: str
    context: Positive | None = None
    max_output: Positive | None = None
    api_key_env: str | None = None
    digest: str | None = None
    concurrency: Positive | None = None
    input_price: float | None = None
    output_price: float | None = None
    extra: dict[str, Any] = field(default_factory=dict)
    omit: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        admit_url(self.url, "url")
        if self.context and self.max_output and self.max_output >= self.context:
            raise ValueError("max_output must be less than context")
        if taken := self.extra.keys() & {"model", "messages", "stream", "tools"}:
            raise ValueError(f"extra may not set {min(taken)}")

    @property
    def endpoint(self) -> str:
        return endpoint_of(self.url)


@dataclass(frozen=True)
class ModelRoles:
    fast: ModelSettings | None = None
    heavy: ModelSettings | None = None
    chat: ModelSettings | None = None
    reviewer: ModelSettings | None = None
    default: ModelSettings | None = None


@dataclass(frozen=True)
class QueueSettings:
    chat_seconds: float = 120
    compile_seconds: float = 900
    audit_seconds: float = 900

    def __post_init__(self) -> None:
        if not all(0 < seconds <= 86_400 for seconds in vars(self).values()):
            raise ValueError("each time must be above zero and at most a day")


@dataclass(frozen=True)
class CheckerSettings:
    reviewer: bool = False


@dataclass(frozen=True)
class WikiSettings:
    auto_approve: Literal["never", "on_request", "always"] = "never"
    auto_approve_supported: bool = False
    threshold: float = 0.6
    stubs: bool = False

    def __post_init__(self) -> None:
        if self.threshold > 1:
            raise ValueError("threshold must be from 0 to 1")


@dataclass(frozen=True)
class MemorySettings:
    auto_approve_principals: tuple[str, ...] = ()
    auto_approve_projects: tuple[str, ...] = ()


MOST_CASES_AT_ONCE = 8


@dataclass(frozen=True)
class CaseSettings:
    at_once: Positive = Positive(1)

    def __post_init__(self) -> None:
        if self.at_once > MOST_CASES_AT_ONCE:
            raise ValueError(f"at_once must be at most {MOST_CASES_AT_ONCE}")


@dataclass(frozen=True)
class ServerSettings:
    hosts: tuple[str, ...] = ()
    requests_per_minute: Positive = Positive(6000)
    upload_megabytes: Positive = Positive(100)

    def __post_init__(self) -> None:
        if any("/" in host or host.count(":") == 1 for host in self.hosts):
            raise ValueError("hosts takes bare names, such as vault.example.org")
        if self.upload_megabytes > 500:
            raise ValueError("upload_megabytes must be at most 500")


@dataclass(frozen=True)
class WatchSettings:
    enabled: bool = True
    compile: bool = False
    quiet_seconds: float = 30


@dataclass(frozen=True)
class ProxySettings:
    url: str
    chat_url: str | None = None
    compile_url: str | None = None
    audit_url: str | None = None
    models: tuple[str, ...] | None = None
    concurrency: Positive | None = None

    def __post_init__(self) -> None:
        for key, url in vars(self).items():
            if key.endswith("url") and url is not None:
                admit_url(url, key)

    def url_for(self, priority: str) -> str:
        return (getattr(self, f"{priority}_url") or self.url).rstrip("/")


@dataclass(frozen=True, kw_only=True)
class Reader:
    """What each type in `readers.py` has."""

    type: str
    enabled: bool = True
    description: str = ""


@dataclass(frozen=True)
class Settings:
    vault: Path
    file: Path | None = None
    """What they were read from."""
    store: StoreSettings = StoreSettings()
    access: AccessSettings = AccessSettings()
    encoders: EncoderSettings = EncoderSettings()
    models: ModelRoles = ModelRoles()
    queue: QueueSettings = QueueSettings()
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
        chosen: ModelSettings | None = getattr(self.models, role)
        return chosen or self.models.default

    def slots(self, endpoint: str) -> int:
        """How many calls it gets at a time: the least that any of its users has set."""
        models = filter(None, map(self.model, get_args(Role)))
        limits = [model.concurrency for model in models if model.endpoint == endpoint]
        if proxy := self.proxy:
            urls = map(proxy.url_for, ("chat", "compile", "audit"))
            limits += [proxy.concurrency for url in urls if endpoint_of(url) == endpoint]
        return min(filter(None, limits), default=1)

    def takes_several(self, role: Role) -> bool:
        """Whether a second worker could call that role's model at the same time."""
        return bool((model := self.model(role)) and self.slots(model.endpoint) > 1)

    def require_model(self, role: Role) -> ModelSettings:
        if model := self.model(role):
            return model
        raise InvalidSettings(
            f"No model is set for the {role} role.",
            f"Add [models.default] or [models.{role}] to citevault.toml.",
        )
