"""Make the operations of a reader that the settings name."""

import json
from dataclasses import asdict

from citevault.context import Context
from citevault.evidence.source import digest_of
from citevault.readers.builtin import docker, host, http_json, plex, sql
from citevault.readers.operation import Operation, contract
from citevault.settings import readers
from citevault.settings.schema import Reader


def load_reader(context: Context, name: str, reader: Reader) -> tuple[list[Operation], str | None]:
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
