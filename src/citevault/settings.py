"""Settings as a value, read from citevault.toml. The dataclasses are the schema."""

import os
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, get_type_hints

from citevault.errors import InvalidSettings

FILE_NAME = "citevault.toml"


@dataclass(frozen=True)
class StoreSettings:
    database: Path | None = None
    keep_versions_days: int = 90


@dataclass(frozen=True)
class AccessSettings:
    allowed_folders: tuple[Path, ...] = ()


@dataclass(frozen=True)
class EncoderSettings:
    multilingual: bool = False
    download: bool = True
    folder: Path | None = None
    # Each is a Hugging Face name or a local folder; None is the default for the language.
    embed: str | None = None
    rerank: str | None = None
    entail: str | None = None
    speech: str | None = None


@dataclass(frozen=True)
class Settings:
    vault: Path
    store: StoreSettings = StoreSettings()
    access: AccessSettings = AccessSettings()
    encoders: EncoderSettings = EncoderSettings()

    @property
    def database(self) -> Path:
        return self.store.database or self.vault / ".citevault" / "state.db"


def load(vault: Path, config: Path | None = None) -> Settings:
    file = config or vault / FILE_NAME
    try:
        tables = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InvalidSettings(f"Cannot read {file}: {error}.", "It must be UTF-8 TOML.") from error
    settings: Settings = _table(Settings, tables, "", file, vault=vault)
    return settings


def absolute(path: str | os.PathLike[str], base: Path | None = None) -> Path:
    """A path as a user typed it, with `~` expanded and links resolved."""
    return Path(os.path.realpath(Path(base or "", os.path.expanduser(path))))  # noqa: PTH111


def _table(shape: Any, table: dict[str, Any], prefix: str, file: Path, **given: Any) -> Any:
    kinds = get_type_hints(shape)
    known = [field.name for field in fields(shape) if field.name not in given]
    for key, value in table.items():
        if key not in known:
            raise InvalidSettings(
                f"Unknown key '{prefix}{key}' in {file}.", f"Known here: {', '.join(known)}."
            )
        given[key] = _value(kinds[key], value, prefix + key, file)
    return shape(**given)


def _value(kind: Any, value: Any, key: str, file: Path) -> Any:
    match value:
        case dict() if hasattr(kind, "__dataclass_fields__"):
            return _table(kind, value, f"{key}.", file)
        case list() if kind == tuple[Path, ...]:
            return tuple(_value(Path | None, item, key, file) for item in value)
        case str() if kind == Path | None:
            return absolute(value, file.parent)
        case str() if kind == str | None:
            # Model names may be folders, which are then relative to the settings file.
            return str(absolute(value, file.parent)) if value[:1] in "~./" else value
        case int() if kind is type(value) and value >= 0:
            return value
    expected = {
        bool: "true or false",
        int: "a whole number, zero or more",
        tuple[Path, ...]: "a list of paths",
        Path | None: "a path in quotes",
        str | None: "text in quotes",
    }.get(kind, "a table")
    raise InvalidSettings(f"'{key}' in {file} is {value!r}.", f"It must be {expected}.")
