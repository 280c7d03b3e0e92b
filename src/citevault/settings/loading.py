"""Read citevault.toml into the schema's dataclasses, naming the key of whatever does not fit."""

import math
import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import MISSING, fields, is_dataclass, replace
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from citevault.errors import InvalidInput, InvalidSettings
from citevault.settings.schema import (
    AGENT,
    ModelRoles,
    ModelSettings,
    NameOrFolder,
    Positive,
    Reader,
    Settings,
    StoreSettings,
)

StrPath = str | os.PathLike[str]

FILE_NAME = "citevault.toml"
DATABASE_VARIABLE = "CITEVAULT_DATABASE_URL"
PIPE_PREFIX = "\\\\.\\pipe\\"
"""What the path of a named pipe begins with, on Windows."""
_EXPECTED = {
    bool: "true or false",
    int: "a whole number, zero or more",
    Positive: "a whole number above zero",
    float: "a number, zero or more",
    tuple[Path, ...]: "a list of paths",
    tuple[str, ...]: "a list of texts in quotes",
    Path: "a path in quotes",
    str: "text in quotes",
    NameOrFolder: "text in quotes",
}


def load(vault: Path, config: Path | None = None) -> Settings:
    """Read a vault's settings from its file and the environment."""
    return with_environment(as_written(vault, config))


def with_environment(settings: Settings) -> Settings:
    """Return the settings with the database that the environment names, if it names one."""
    named = os.environ.get(DATABASE_VARIABLE)
    return with_database(settings, named) if named else settings


def with_database(settings: Settings, address: str) -> Settings:
    """Return the settings with another database."""
    return replace(settings, store=replace(settings.store, **_database_fields(address, None)))


def as_written(vault: Path, config: Path | None = None) -> Settings:
    """Read the settings file alone, ignoring the environment."""
    file = config or vault / FILE_NAME
    try:
        tables = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InvalidSettings(f"Cannot read {file}: {error}.", "It must be UTF-8 TOML.") from error
    settings: Settings = _read_table(Settings, tables, "", file, {"vault": vault, "file": file})
    return settings


def absolute(path: StrPath, base: Path | None = None) -> Path:
    """Make a typed path absolute, with `~` expanded and links resolved."""
    if str(path).startswith(PIPE_PREFIX):  # resolving it would connect to it
        return Path(path)
    return Path(os.path.realpath(Path(base or "", os.path.expanduser(path))))  # noqa: PTH111


def _database_fields(typed: str, base: Path | None) -> dict[str, Any]:
    """Turn a path or an address into the `database` and `url` of `StoreSettings`."""
    address = typed.strip()
    if postgres := re.match(r"postgres(?:ql)?(?:\+\w+)?(://.*)", address, re.DOTALL):
        return {"database": None, "url": f"postgresql{postgres[1]}"}
    path = address.removeprefix("sqlite:///")
    if re.search(r"^[\w+]{2,}:|password=", path):
        hint = "Give a path, sqlite:///PATH or postgresql://USER@HOST/NAME."
        raise InvalidInput("The database is neither SQLite nor PostgreSQL.", hint)
    return {"database": absolute(path, base), "url": None}


def _read_table(
    shape: Any, table: dict[str, Any], prefix: str, file: Path, preset: dict[str, Any]
) -> Any:
    """Build the dataclass `shape` from a TOML table. The file may not set the `preset` fields."""
    values = dict(preset)
    if shape is StoreSettings:
        values["url"] = None  # it is derived from `database`
    if shape is ModelRoles:
        table = _with_default_role(table)
    known = {field.name: field for field in fields(shape) if field.name not in values}
    for key, value in table.items():
        if key not in known:
            raise InvalidSettings(
                f"Unknown key '{prefix}{key}' in {file}.", f"Known here: {', '.join(known)}."
            )
        if shape is StoreSettings and key == "database" and isinstance(value, str):
            values |= _database_fields(value, file.parent)
        else:
            values[key] = _read_value(known[key].type, value, prefix + key, file)
    for key, field in known.items():
        is_required = field.default is MISSING and field.default_factory is MISSING
        if shape is ModelSettings and key in ("url", "name"):
            is_required = values.get("api") != AGENT
        if is_required and key not in values:
            raise InvalidSettings(f"'{prefix}{key}' is missing from {file}.", "Add it.")
    with _explained(prefix.removesuffix("."), file):
        return shape(**values)


@contextmanager
def _explained(table: str, file: Path) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InvalidSettings(f"In [{table}] of {file}: {error}.", "Correct it.") from error


def _with_default_role(roles: dict[str, Any]) -> dict[str, Any]:
    """Give each model role the default's keys.

    The default comes first, so that a mistake in it is reported under its own name.
    """
    if not all(isinstance(table, dict) for table in roles.values()) or "default" not in roles:
        return roles
    return {role: _inherit(roles["default"], roles[role]) for role in ("default", *roles)}


def _inherit(default: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Add the default's keys to a role's, unless they are meant for another service.

    One service must never be sent another's API key.
    """
    if own.get("api") == AGENT:
        is_elsewhere = default.get("api") != AGENT
    elif default.get("api") == AGENT:
        is_elsewhere = bool(own.keys() & {"api", "service", "url"})
    elif "service" in own:
        is_elsewhere = own["service"] != default.get("service")
    else:
        is_elsewhere = "service" in default and "api" in own and own["api"] != default.get("api")
    return own if is_elsewhere else default | own


def _read_value(kind: Any, value: Any, key: str, file: Path) -> Any:
    """Convert a TOML value to the type `kind`, or say what that type expects."""
    if type(None) in get_args(kind):  # `X | None`, and TOML has no null
        kind = get_args(kind)[0]
    origin = get_origin(kind)
    parts = get_args(kind)
    match value:
        case _ if kind is Any:
            return value
        case dict() if kind is Reader:
            from citevault.settings.readers import settings_class

            with _explained(key, file):
                shape = settings_class(key.partition(".")[2], value)
            return _read_table(shape, value, f"{key}.", file, {})
        case dict() if is_dataclass(kind):
            return _read_table(kind, value, f"{key}.", file, {})
        case dict() if origin is dict:
            return {
                name: _read_value(parts[1], item, f"{key}.{name}", file)
                for name, item in value.items()
            }
        case list() if origin is tuple:
            return tuple(_read_value(parts[0], item, key, file) for item in value)
        case str() if kind is Path:
            return absolute(value, file.parent)
        case str() if kind is NameOrFolder:
            return str(absolute(value, file.parent)) if value.startswith(("~", ".", "/")) else value
        case str() if kind is str or (origin is Literal and value in parts):
            return value
        case bool():  # before int, since Python counts a boolean as one
            if kind is bool:
                return value
        case int() if (kind is int and value >= 0) or (kind is Positive and value > 0):
            return value
        case int() | float() if kind is float and 0 <= value < math.inf:
            return value
    expected = " or ".join(f'"{part}"' for part in parts) if origin is Literal else "a table"
    raise InvalidSettings(
        f"'{key}' in {file} is {value!r}.", f"It must be {_EXPECTED.get(kind, expected)}."
    )
