"""Bind the settings' readers to their code."""

from dataclasses import replace
from functools import partial

from citevault import search as vault_search
from citevault.context import Context
from citevault.index.search import Index
from citevault.readers.builtin import docker, git, host, http_json, plex, sql, vault_records
from citevault.readers.builtin import vault_search as builtin_vault_search
from citevault.readers.operation import OWN, Operation
from citevault.readers.registry import Registry
from citevault.settings import readers
from citevault.settings.schema import Reader


def of_path(context: Context, index: Index, gaps: list[str]) -> Registry:
    """Only the text of a side index, with what could not be indexed."""
    own = builtin_vault_search.operations(context, index, None, lambda: gaps)
    return Registry(context, [_named(OWN, operation, "") for operation in own])


def build_registry(context: Context, index: Index, working_on: str | None) -> Registry:
    own = builtin_vault_search.operations(
        context, index, working_on, partial(vault_search.refresh, context)
    )
    own += vault_records.operations(context, lambda: made.usable())
    operations = [_named(OWN, operation, "citevault") for operation in own]
    problems: dict[str, str] = {}
    for name, reader in context.settings.readers.items():
        bound, problem = (
            _bound(context, name, reader) if reader.enabled else ([], "It is disabled.")
        )
        operations += [_named(name, operation, "", reader.description) for operation in bound]
        problems |= {name: problem} if problem else {}
    made = Registry(context, operations, problems)
    return made


def _named(reader: str, operation: Operation, words: str, about: str = "") -> Operation:
    return replace(
        operation,
        name=f"{reader}.{operation.name}",
        description=operation.description and f"{operation.description} {about}".strip(),
        words=f"{operation.words} {words}",
    )


def _bound(context: Context, name: str, reader: Reader) -> tuple[list[Operation], str | None]:
    match reader:
        case readers.Git():
            return git.operations(reader), None
        case readers.Project():
            from citevault.readers.builtin.project import operations as project

            return project.operations(context, name, reader), None
        case readers.Docker():
            return docker.operations(reader), None
        case readers.HttpJson():
            return http_json.operations(reader), None
        case readers.Service():
            return plex.operations(reader), None
        case readers.Sql():
            return sql.operations(reader), None
        case readers.PlugIn():
            from citevault.readers import plugins

            return plugins.operations(reader)
    return host.operations(), None
