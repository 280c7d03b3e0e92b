"""The tables under [readers] in citevault.toml. A `__post_init__` refuses with a ValueError."""

import dataclasses
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from citevault.regexes import lazy_regex
from citevault.settings.addresses import validate_url
from citevault.settings.parameters import MOST_ROWS, MOST_SECONDS, Parameter, flaw_of, takes
from citevault.settings.schema import Positive, Reader

ENTRY_POINTS = "citevault.readers"
NAME = lazy_regex(r"[^\W_][\w-]{0,39}")
CALLER = "caller"
"""The placeholder that stands for the principal, which no argument can set."""
IN_PATH = lazy_regex(r"\{(\w+)\}")
_DEFAULT_ROWS = Positive(20)


@dataclass(frozen=True, kw_only=True)
class Git(Reader):
    path: Path
    """The repository."""


@dataclass(frozen=True, kw_only=True)
class Project(Reader):
    path: Path
    """The project's folder."""
    encoding: str | None = None
    """The encoding of text files that are not UTF-8."""


@dataclass(frozen=True, kw_only=True)
class Docker(Reader):
    socket: Path
    """The path of Docker's socket or, on Windows, of its named pipe."""

    def __post_init__(self) -> None:
        if {"unix:", "tcp:"} & set(self.socket.parts):
            raise ValueError("socket is a file's path, such as /run/docker.sock, and no address")


@dataclass(frozen=True, kw_only=True)
class Service(Reader):
    url: str
    """The service's address, with no password or query."""
    token_env: str | None = None
    """The environment variable that holds its token."""

    def __post_init__(self) -> None:
        validate_url(self.url, "url", "token_env")


@dataclass(frozen=True, kw_only=True)
class Where:
    """What a parameter asks of a row. citevault checks it, so the source need not."""

    field: str | None = None
    """For a choice, the field that must equal it. For a text, the field that must contain it."""
    before_today: str | None = None
    """For a boolean, the field whose date must have passed for it to be true."""
    equals: dict[str, str] = dataclasses.field(default_factory=dict)
    """For a boolean, the values that fields must have for it to be true."""


@dataclass(frozen=True, kw_only=True)
class Declared:
    """An operation that the operator wrote."""

    description: str
    """What it reads, in the words that the service or database uses."""
    fields: tuple[str, ...]
    """The only fields that are kept. `a.b` is the field `b` inside `a`."""
    parameters: dict[str, Parameter] = field(default_factory=dict)
    """What a caller may give, by name."""
    policy: Literal["operator", "owner"] = "operator"
    """With `"owner"`, anyone who may read gets their own rows, and no others are kept or counted.
    """
    owner_field: str | None = None
    """With `policy = "owner"`, the field that must hold the caller's name."""
    observed_at: str | None = None
    """The field that says when the row was observed."""
    subject: str | None = None
    """The one of `fields` that names what a row is about."""
    words: str = ""
    """Other words that people use for it. They help to choose it, and apply no filter."""
    examples: tuple[str, ...] = ()
    """Questions that it answers, which help to choose it."""
    phrases: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The arguments that phrases stand for, as in `"finished, closed" = { state = "done" }`."""
    where: dict[str, Where] = field(default_factory=dict)
    """The parameters that citevault applies to the rows itself, by name."""
    caveat: str = ""
    """What the rows do not prove."""
    limit: Positive = _DEFAULT_ROWS
    """The most rows, up to 200."""
    seconds: float = 10
    """How long a read may take, up to 60."""

    def __post_init__(self) -> None:
        if (self.policy == "owner") != bool(self.owner_field):
            raise ValueError('owner_field and policy = "owner" go together')
        if not self.fields or not self.description.strip():
            raise ValueError("description and fields may not be empty")
        if self.subject not in (None, *self.fields):
            raise ValueError("subject must be one of fields")
        if self.limit > MOST_ROWS or not 0 < self.seconds <= MOST_SECONDS:
            raise ValueError(f"limit is at most {MOST_ROWS}, and seconds 0 to {MOST_SECONDS}")
        for name, parameter in self.parameters.items():
            if name == CALLER or not name.isidentifier():
                raise ValueError(f"no parameter can be named {name!r}")
            if flaw := flaw_of(parameter):
                raise ValueError(f"the parameter {name} {flaw}")
        self._validate_filters()

    def _validate_filters(self) -> None:
        for phrase, arguments in self.phrases.items():
            for name, value in arguments.items():
                if name not in self.parameters or not takes(self.parameters[name], value):
                    raise ValueError(
                        f"the phrase {phrase!r} gives {name} a value that no parameter takes"
                    )
        for name, where in self.where.items():
            if name not in self.parameters:
                raise ValueError(f"where.{name} is not among its parameters")
            has_condition = bool(where.before_today or where.equals)
            if self.parameters[name].kind == "boolean":
                is_valid = has_condition and not where.field
            else:
                is_valid = bool(where.field) and not has_condition
            if not is_valid:
                raise ValueError(
                    f"where.{name} takes before_today or equals for a boolean, and field otherwise"
                )
            # A condition on any other field would tell what that field holds.
            if {where.field, where.before_today, *where.equals} - {None, *self.fields}:
                raise ValueError(f"where.{name} may only use its fields")

    @property
    def placeholders(self) -> set[str]:
        """The names whose values are sent to the source."""
        raise NotImplementedError

    def validate_placeholders(self) -> None:
        """Refuse unless every placeholder is a parameter, and every parameter is used."""
        used = self.placeholders
        if unknown := used - self.parameters.keys() - {CALLER}:
            raise ValueError(f"{min(unknown)} is not among its parameters")
        if unused := self.parameters.keys() - used - self.where.keys():
            raise ValueError(f"the parameter {min(unused)} is not used")
        if CALLER in used and self.policy != "owner":
            raise ValueError(f'{CALLER} needs policy = "owner"')


@dataclass(frozen=True, kw_only=True)
class Get(Declared):
    path: str
    """What to GET. `{name}` and `{caller}` stand for values."""
    query: dict[str, str] = field(default_factory=dict)
    """The query's keys, whose values may have the same placeholders."""
    rows: str | None = None
    """The reply's field that holds the rows. Without this, the whole reply is the list."""
    total: str | None = None
    """The reply's field that holds the total number of rows."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not re.fullmatch(r"/[^?#\s]*", self.path):
            raise ValueError("path must begin with / and have no query; use the key query")
        self.validate_placeholders()
        for name in set(IN_PATH.findall(self.path)) - {CALLER}:
            if not self.parameters[name].required and self.parameters[name].default is None:
                raise ValueError(f"{name} is in the path, so it must be required")

    @property
    def placeholders(self) -> set[str]:
        return set(IN_PATH.findall(" ".join([self.path, *self.query.values()])))


@dataclass(frozen=True, kw_only=True)
class Query(Declared):
    query: str
    """One query, with `:name` and `:caller` as bound values. An absent one is null."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.validate_placeholders()

    @property
    def placeholders(self) -> set[str]:
        return set(re.findall(r"(?<![:\w\\]):(\w+)(?![:\w])", self.query))


@dataclass(frozen=True, kw_only=True)
class HttpJson(Service):
    operations: dict[str, Get]
    """[Its operations](readers.md#your-own-operations), by name."""
    token_header: str | None = None
    """The header that the token goes in. Without this it is sent as a bearer token."""
    owners: dict[str, str] = field(default_factory=dict)
    """Maps a principal's name in the vault to its name in this source, where they differ."""


@dataclass(frozen=True, kw_only=True)
class Sql(Reader):
    operations: dict[str, Query]
    """[Its operations](readers.md#your-own-operations), by name."""
    path: Path | None = None
    """A SQLite file. Give this or `url_env`."""
    url_env: str | None = None
    """The environment variable that holds a PostgreSQL address."""
    owners: dict[str, str] = field(default_factory=dict)
    """Maps a principal's name in the vault to its name in this source, where they differ."""

    def __post_init__(self) -> None:
        if bool(self.path) == bool(self.url_env):
            raise ValueError("give either path, for SQLite, or url_env, for PostgreSQL")


@dataclass(frozen=True, kw_only=True)
class PlugIn(Reader):
    contract: str | None = None
    """The digest that `citevault operations` shows, which [registers](readers.md#plug-ins) it."""
    options: dict[str, Any] = field(default_factory=dict)
    """What the plug-in's function is given."""


BUILT_IN: dict[str, type[Reader]] = {
    "git": Git,
    "project": Project,
    "host": Reader,
    "docker": Docker,
    "plex": Service,
    "http-json": HttpJson,
    "sql": Sql,
}


def settings_class(name: str, table: dict[str, Any]) -> type[Reader]:
    """Return the dataclass for the table [readers.NAME], by its `type`."""
    if not NAME.fullmatch(name) or name == "vault":
        raise ValueError("a reader's name is one word of up to 40 characters, and not vault")
    kind = str(table.get("type"))
    if kind in BUILT_IN:
        return BUILT_IN[kind]
    from importlib.metadata import entry_points

    if table.get("enabled") is False or entry_points(group=ENTRY_POINTS, name=kind):
        return PlugIn
    raise ValueError(f"type must be one of {', '.join(BUILT_IN)}, or an installed plug-in's name")
