"""Find the environment variables that the settings name."""

from typing import get_args

from citevault.settings.schema import Role, Settings


def named_variables(settings: Settings) -> list[str]:
    """List the variables that hold the models' keys and the readers' tokens and addresses."""
    tables = [*settings.readers.values(), *filter(None, map(settings.model, get_args(Role)))]
    return [
        variable
        for table in tables
        for key, variable in (vars(table) | getattr(table, "options", {})).items()
        if key.endswith("_env") and isinstance(variable, str)
    ]
