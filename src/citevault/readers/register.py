"""Build a registry from the readers that the settings name."""

from dataclasses import replace

from citevault import search
from citevault.context import Context
from citevault.index.search import Index
from citevault.readers.builtin import vault_records, vault_search
from citevault.readers.documents import Documents
from citevault.readers.operation import OWN, Operation
from citevault.readers.permissions import Registry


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
        from citevault.readers.configured import load_reader  # most vaults have no reader

        loaded, problem = load_reader(context, name, reader)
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
    return _of_documents(documents)


def of_path(context: Context, index: Index, gaps: list[str]) -> Registry:
    """Build a registry of one path's text, for `--from`. `gaps` says what could not be indexed."""
    documents = Documents(context=context, index=index, project=None, refresh=lambda: gaps)
    return _of_documents(documents)


def _of_documents(documents: Documents) -> Registry:
    operations = [_of_reader(OWN, each) for each in vault_search.operations(documents)]
    return Registry(context=documents.context, documents=documents, operations=operations)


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
