"""Readers from other packages. One is used only under the contract that its settings name."""

import json
from dataclasses import asdict

from citevault.evidence.source import digest_of
from citevault.readers.operation import Operation, contract
from citevault.settings.readers import ENTRY_POINTS, PlugIn


def operations(reader: PlugIn) -> tuple[list[Operation], str | None]:
    """With the reason, if they may not be invoked."""
    from importlib.metadata import entry_points

    try:
        [point] = entry_points(group=ENTRY_POINTS, name=reader.type)
        given = [*point.load()(dict(reader.options))]
        declared = sorted(json.dumps(asdict(contract(each)), sort_keys=True) for each in given)
    except Exception as error:  # its text might repeat an option
        return [], f"Its plug-in failed to load: {type(error).__name__}."
    if len({each.name for each in given}) < len(given):
        return given, "Two of its operations have one name."
    digest = digest_of("\n".join(declared))
    if reader.contract == digest:
        return given, None
    state = "has changed since it was registered" if reader.contract else "is not registered"
    return given, f'Its contract {state}. Review it, and then set contract = "{digest}".'
