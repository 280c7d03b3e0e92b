"""Favour the places that have to do with a name that the question gives."""

import re
from collections.abc import Collection, Sequence

from citevault.evidence.code.places import Place, without_remarks
from citevault.evidence.code.trees import grammar_of
from citevault.index.code.stretches import Stretch

# A place gains this if its code has a name that the question gives, and again if it tests it.
HAS_NAME = 0.5
# A function gains this if the one that was asked about calls it, within this many calls.
HELPER = 0.7
HELPER_DEPTH = 2
CONDITION = re.compile(r"\b(?:if|elif|while|switch|match|case)\b")


def gains_by_name(
    places: list[Place], names: Collection[str], lead: Sequence[Stretch]
) -> dict[Place, float]:
    """Find the places that gain, and how much. `lead` has the best lines for the names."""
    function = _function_named(places, names, lead)
    # What a function does is decided by what it calls, and not by its callers.
    return _helpers(function, places) if function else _naming(places, names)


def _naming(places: list[Place], names: Collection[str]) -> dict[Place, float]:
    """Give each place that has one of the names in its code what it gains by that.

    A name is also known by the private field that keeps it.
    """
    known = {*names, *(f"_{name}" for name in names)}
    gains = {}
    for place in places:
        if not known or known.isdisjoint(place.identifiers) or not grammar_of(place.file):
            continue
        code = without_remarks(place.text).split("\n")
        if lines := [line for line in code if known.intersection(re.findall(r"\w+", line))]:
            gains[place] = HAS_NAME * (2 if any(map(CONDITION.search, lines)) else 1)
    return gains


def _function_named(
    places: list[Place], names: Collection[str], lead: Sequence[Stretch]
) -> Place | None:
    for place in places:
        is_lead = any(
            file == place.file and place.first <= last <= place.last for file, _, last in lead
        )
        if is_lead and place.kind == "function" and set(place.names).intersection(names):
            return place
    return None


def _helpers(function: Place, places: list[Place]) -> dict[Place, float]:
    """Give a function, and those of its file that it leaves its work to, what they gain by that."""
    beside = [each for each in places if each.file == function.file and each.kind == "function"]
    reached = [function]
    for _ in range(HELPER_DEPTH):
        code = without_remarks("\n".join(each.text for each in reached))
        called = set(re.findall(r"(\w+)\(", code))
        reached += [each for each in beside if called.intersection(each.names)]
    return dict.fromkeys(reached, HELPER)
