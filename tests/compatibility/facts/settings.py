"""The tables and keys of citevault.toml."""

from dataclasses import fields

from settings_reference import is_required, tables, takes

from citevault.settings.schema import ModelRoles


def facts():
    yield from (f"[models.{role.name}]" for role in fields(ModelRoles))
    for table in tables():
        yield (name := f"[{table.name}]" + (f" of {table.reader}" if table.reader else ""))
        for key in table.keys:
            yield from (f"{name} {key.name}: {what.strip('`')}" for what in takes(key.type))
            if is_required(key):
                yield f"{name} requires {key.name}"
