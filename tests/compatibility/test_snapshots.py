from dataclasses import make_dataclass
from types import SimpleNamespace
from typing import Literal

import click
import pytest
from compatibility import snapshot
from compatibility.facts import commands, python, schemas
from fastapi import FastAPI
from pydantic import TypeAdapter


@pytest.mark.parametrize("surface", snapshot.SURFACES)
def test_nothing_that_users_may_rely_on_is_gone_or_newly_required(surface):
    before = snapshot.recorded(snapshot.FOLDER / f"{surface}.txt")
    assert before
    assert snapshot.breaks(before, set(snapshot.SURFACES[surface]())) == []


Mode = Literal["fast", "best"]


def search(query: str, mode: Mode = "fast", limit: int = 10) -> None: ...
def with_an_option(query: str, mode: Mode = "fast", limit: int = 10, tag: str = "") -> None: ...
def with_a_choice(query: str, mode: Literal[Mode, "all"] = "fast", limit: int = 10) -> None: ...
def with_no_demand(query: str = "", mode: Mode = "fast", limit: int = 10) -> None: ...
def less_an_option(query: str, mode: Mode = "fast") -> None: ...
def less_a_choice(query: str, mode: Literal["fast"] = "fast", limit: int = 10) -> None: ...
def of_another_type(query: str, mode: Mode = "fast", limit: bool = False) -> None: ...
def demanding_an_old(query: str, mode: Mode, limit: int = 10) -> None: ...
def demanding_a_new(query: str, mode: Mode = "fast", limit: int = 10, *, tag: str) -> None: ...


def in_python(function):
    return python.facts(SimpleNamespace(__all__=["search"], search=function))


def as_a_tool(function):
    return schemas.tool_facts({"search": TypeAdapter(function).json_schema()})


def as_a_route(function):
    app = FastAPI()
    app.get("/search", operation_id="search")(function)
    return schemas.route_facts(app.openapi())


def as_a_command(function):
    schema = TypeAdapter(function).json_schema()
    options = []
    for name, field in schema["properties"].items():
        choices = field.get("enum") or ("const" in field and [field["const"]])
        kind = click.Choice(choices) if choices else function.__annotations__[name]
        required = name in schema.get("required", ())
        options.append(click.Option([f"--{name}"], type=kind, required=required))
    return commands.facts(click.Context(click.Command("search", params=options), None, "search"))


DOORS = [in_python, as_a_tool, as_a_route, as_a_command]


@pytest.mark.parametrize("door", DOORS)
@pytest.mark.parametrize("changed", [with_an_option, with_a_choice, with_no_demand])
def test_taking_more_is_no_break(door, changed):
    before, now = set(door(search)), set(door(changed))
    assert before != now
    assert snapshot.breaks(before, now) == []


@pytest.mark.parametrize("door", DOORS)
@pytest.mark.parametrize(
    ("changed", "named"),
    [
        (less_an_option, "limit"),
        (less_a_choice, "best"),
        (of_another_type, "limit"),
        (demanding_an_old, "mode"),
        (demanding_a_new, "tag"),
    ],
)
def test_taking_less_or_demanding_more_is_a_break(door, changed, named):
    broken = snapshot.breaks(set(door(search)), set(door(changed)))
    assert broken
    assert all(named in line for line in broken)


@pytest.mark.parametrize("door", [in_python, as_a_route])
@pytest.mark.parametrize(
    ("fields", "is_break"),
    [({"quote": str, "line": int}, False), ({}, True), ({"quote": str | None}, True)],
)
def test_a_result_may_gain_a_field_but_not_lose_or_change_one(door, fields, is_break):
    def returning(fields):
        def search() -> list[make_dataclass("Hit", fields.items())]: ...

        return set(door(search))

    assert bool(snapshot.breaks(returning({"quote": str}), returning(fields))) == is_break


def test_a_refresh_names_each_line_that_it_would_drop_and_must_be_told_to(tmp_path, capsys):
    file = tmp_path / "commands.txt"
    assert snapshot.refresh({file: {"ask"}}, breaking=False)
    assert snapshot.refresh({file: {"ask", "add", "add requires <1>"}}, breaking=False)
    assert not snapshot.refresh({file: {"add"}}, breaking=False)
    assert "ask" in snapshot.recorded(file)
    assert snapshot.refresh({file: {"add"}}, breaking=True)
    assert snapshot.recorded(file) == {"add"}
    assert capsys.readouterr().out == "commands.txt: gone: ask\n" * 2
