"""The names in `__all__`, their arguments, and the fields of whatever they return."""

import ast
import inspect
import sys
from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin, get_type_hints

import citevault

# Plug-ins and their tests make these. Other classes are made by users only if a call takes them.
MADE_BY_PLUG_INS = ("Document", "Extraction", "Observed", "Operation", "Parameter", "ReadFailed")


def facts(package=citevault):
    surface = _Surface({name: getattr(package, name) for name in package.__all__})
    for name, thing in surface.public.items():
        yield name
        if inspect.isclass(thing):
            yield from surface.members(name, thing)
        if inspect.isfunction(thing) or name in MADE_BY_PLUG_INS:
            yield from surface.call(name, thing)


class _Surface:
    """What is taken may widen, so each of its types is a line. What is given may not."""

    def __init__(self, public):
        self.public = public

    def members(self, name, kind):
        yield from (f"{name} is a {b.__name__}" for b in kind.__mro__[1:] if self._is_public(b))
        if is_dataclass(kind):
            yield from self._fields(name, kind)
        for key, member in inspect.getmembers(kind):
            if key.startswith("_") and key not in ("__enter__", "__exit__"):
                continue
            if isinstance(member, property):
                yield from self._given(f"{name}.{key}", _hints(member.fget)["return"])
            elif inspect.isfunction(member) or inspect.ismethod(member):
                yield from self.call(f"{name}.{key}", member)

    def call(self, name, function):
        yield f"{name}()"
        hints = _hints(function.__init__ if inspect.isclass(function) else function)
        arguments = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
        for position, argument in enumerate(arguments, 1):
            if argument.name.startswith("_"):
                continue
            key = "*" if argument.kind is argument.VAR_POSITIONAL else argument.name
            if argument.kind is argument.POSITIONAL_OR_KEYWORD:
                yield f"{name}({key}) is argument {position}"
            if argument.default is argument.empty and key != "*":
                yield f"{name}() requires {key}"
            yield from self._taken(f"{name}({key})", hints[argument.name])
        if not inspect.isclass(function):
            yield from self._given(f"{name}()", hints["return"])

    def _taken(self, place, hint):
        for option in _options(hint):
            yield from (f"{place}: {what}" for what in _choices(option) or [self._name(option)])
            for kind in _classes(option):
                if is_dataclass(kind) and self._is_public(kind) and "Callable" not in str(option):
                    yield from self.call(kind.__name__, kind)

    def _given(self, place, hint):
        yield f"{place}: {self._name(hint)}"
        for option in _options(hint):
            yield from (f"{place}: {choice}" for choice in _choices(option))
        # A class that is not exported may be renamed, so its fields go by the way to them.
        for kind in _classes(hint):
            if is_dataclass(kind) and not self._is_public(kind):
                yield from self._fields(place, kind)

    def _fields(self, place, kind):
        for field in fields(kind):
            if not field.name.startswith("_"):
                yield from self._given(f"{place}.{field.name}", _hints(kind)[field.name])

    def _name(self, hint):
        """Spelled here, since `repr` differs between versions of Python."""
        origin, parts = get_origin(hint), get_args(hint)
        if len(options := _options(hint)) > 1:
            return " | ".join(sorted({*map(self._name, options)}))
        if origin is Annotated:
            return self._name(parts[0])
        if origin is Literal:
            return type(parts[0]).__name__
        if origin:
            return origin.__name__ + self._name([*parts])
        if isinstance(hint, list):
            return f"[{', '.join(map(self._name, hint))}]"
        if hint in (None, NoneType, ...):
            return "..." if hint is ... else "None"
        is_ours = hint.__module__.startswith("citevault") or is_dataclass(hint)
        return "record" if is_ours and not self._is_public(hint) else hint.__name__

    def _is_public(self, kind):
        return self.public.get(kind.__name__) is kind


def _options(hint):
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _choices(hint):
    return [*map(repr, get_args(hint))] if get_origin(hint) is Literal else []


def _classes(hint):
    parts = hint if isinstance(hint, list) else get_args(hint)
    return [kind for part in parts for kind in _classes(part)] if parts else [hint]


@cache
def _hints(thing):
    return get_type_hints(thing, localns=_imported_for_types(thing.__module__))


@cache
def _imported_for_types(module):
    """The names under `if TYPE_CHECKING`."""
    names = {}
    for statement in ast.parse(inspect.getsource(sys.modules[module])).body:
        match statement:
            case ast.If(ast.Name("TYPE_CHECKING"), body):
                exec(ast.unparse(body), names)
    return names
