"""Build a registry from the readers that the settings name."""

import json
from dataclasses import asdict, replace

from citevault import search
from citevault.context import Context
from citevault.evidence.source import digest_of
from citevault.index.search import Index
from citevault.readers.builtin import (
    docker,
    host,
    http_json,
    plex,
    sql,
    vault_records,
    vault_search,
)
from citevault.readers.documents import Documents
from citevault.readers.operation import OWN, Operation, contract
from citevault.readers.permissions import Registry
from citevault.settings import readers
from citevault.settings.schema import Reader


def build_registry(context: Context, index: Index, working_on: str | None) -> Registry:
    """Build the vault's registry. `working_on` leaves out the memories of other projects."""
    documents = Documents(
        context=context, index=index, project=working_on, refresh=lambda: search.refresh(context)
    )
    own = vault_search.operations(documents)
    # `vault.operations` lists the registry that it is part of, so it looks that up when it runs.
    own += vault_records.operations(context, lambda: registry.usable())
    operations = [_of_reader(OWN, operation, words="citevault") for operation in own]
    problems = {}
    for name, reader in context.settings.readers.items():
        loaded, problem = _load(context, name, reader)
        operations += [_of_reader(name, each, about=reader.description) for each in loaded]
        if problem:
            problems[name] = problem
    registry = Registry(
        context=context, documents=documents, operations=operations, problems=problems
    )
    return registry


def within(context: Context, index: Index, working_on: str | None, path: str) -> Registry:
    """Build a registry of one added source or folder. Nothing is read live."""
    documents = Documents(
        context=context,
        index=index,
        project=working_on,
        refresh=lambda: search.refresh(context),
        path=path,
    )
    operations = [_of_reader(OWN, each) for each in vault_search.operations(documents)]
    return Registry(context, documents, operations)


def of_path(context: Context, index: Index, gaps: list[str]) -> Registry:
    """Build a registry of one path's text, for `--from`. `gaps` says what could not be indexed."""
    documents = Documents(context=context, index=index, project=None, refresh=lambda: gaps)
    operations = [_of_reader(OWN, each) for each in vault_search.operations(documents)]
    return Registry(context, documents, operations)


def _of_reader(reader: str, operation: Operation, *, words: str = "", about: str = "") -> Operation:
    """Prefix an operation's name with its reader's, and add the reader's words and description."""
    description = operation.description
    if description:  # an operation with none stays so, and is withheld for it
        description = f"{description} {about}".strip()
    return replace(
        operation,
        name=f"{reader}.{operation.name}",
        description=description,
        words=f"{operation.words} {words}",
    )


def _load(context: Context, name: str, reader: Reader) -> tuple[list[Operation], str | None]:
    """Return a reader's operations, and the reason if they may not be run."""
    if not reader.enabled:
        return [], "It is disabled."
    match reader:
        case readers.Git():
            from citevault.readers.builtin.git import operations as git

            return git.operations(context, reader), None
        case readers.Project():
            from citevault.readers.builtin.project.operations import operations

            return operations(context, name, reader), None
        case readers.Docker():
            return docker.operations(reader), None
        case readers.HttpJson():
            return http_json.operations(reader), None
        case readers.Service():  # Plex needs no settings beyond those of any service
            return plex.operations(reader), None
        case readers.Sql():
            return sql.operations(reader), None
        case readers.PlugIn():
            return _load_plug_in(reader)
        case _ if reader.type == "host":
            return host.operations(), None
    raise NotImplementedError(f"No operations are registered for {type(reader).__name__}.")


def _load_plug_in(reader: readers.PlugIn) -> tuple[list[Operation], str | None]:
    """Load a reader from another package. It may run only under the contract in its settings."""
    from importlib.metadata import entry_points

    try:
        [point] = entry_points(group=readers.ENTRY_POINTS, name=reader.type)
        operations = list(point.load()(dict(reader.options)))
        declared = sorted(json.dumps(asdict(contract(each)), sort_keys=True) for each in operations)
    except Exception as error:  # its text might repeat an option
        return [], f"Its plug-in failed to load: {type(error).__name__}."
    if len({each.name for each in operations}) < len(operations):
        return operations, "Two of its operations have one name."
    digest = digest_of("\n".join(declared))
    if reader.contract == digest:
        return operations, None
    state = "has changed since it was registered" if reader.contract else "is not registered"
    return operations, f'Its contract {state}. Review it, and then set contract = "{digest}".'
