"""Settings as a value, read from citevault.toml.

Start in `schema.py`, which has every table and key. `loading.py` reads the file into it.
"""

from citevault.settings.loading import (
    FILE_NAME,
    StrPath,
    absolute,
    as_written,
    load,
    with_database,
    with_environment,
)
from citevault.settings.schema import EncoderSettings, ModelSettings, Role, Settings

__all__ = [
    "FILE_NAME",
    "EncoderSettings",
    "ModelSettings",
    "Role",
    "Settings",
    "StrPath",
    "absolute",
    "as_written",
    "load",
    "with_database",
    "with_environment",
]
