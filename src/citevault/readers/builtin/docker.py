"""The `docker` reader. It requests two exact paths, since logs and exports are GETs too."""

import re
from collections.abc import Mapping
from functools import partial

from citevault.readers.builtin.define import operation
from citevault.readers.builtin.http_get import Fetcher, objects
from citevault.readers.operation import OR, Observed, Operation, ReadFailed, Request
from citevault.settings.parameters import Parameter
from citevault.settings.readers import Docker

_STATES = ("running", "exited", "paused", "restarting", "created", "removing", "dead")


def operations(reader: Docker) -> list[Operation]:
    return [
        operation(
            name="docker_containers",
            description="Docker's containers, and whether each is up, running and healthy,"
            " or has exited.",
            examples=(
                "Are the containers up?",
                "Which containers have stopped?",
                "What is running in Docker?",
                "Is the database container healthy?",
            ),
            words="compose stack services healthy unhealthy crashed crashing restarting"
            " stopped down ps",
            parameters={
                "name": Parameter("text", "A part of a container's name."),
                "state": Parameter("choice", choices=_STATES),
                "healthy": Parameter("boolean", "Whether it runs and fails no health check."),
            },
            several=("name", "state"),
            phrases={
                "up, alive, online, active, live": {"state": "running"},
                "down, stopped, offline": {"state": OR.join(_STATES[1:])},
                "crashed, crash, died": {"state": OR.join(["exited", "dead", "restarting"])},
                "broken, failing, wrong, problem, trouble": {"healthy": False},
                "service, stack, compose, image, health, fine, ok, okay, alright": {},
            },
            subject="container",
            nothing="Docker has no containers.",
            max_bytes=8_000_000,  # their labels are long
            read=partial(_containers, reader),
        )
    ]


def _containers(reader: Docker, request: Request) -> Observed:
    docker = Fetcher(request, "http://docker", socket=reader.socket)
    version = docker.get("/_ping")[1].get("Api-Version", "")
    if not re.fullmatch(r"\d{1,3}\.\d{1,3}", version):
        raise ReadFailed("malformed", "What answers at the socket gives no Api-Version.")
    listed = objects(docker.json(f"/v{version}/containers/json", {"all": "true"}), "containers")
    # Only these fields are kept, since Command and Labels can hold secrets.
    rows = [
        {"container": str((found.get("Names") or [found.get("Id")])[0]).removeprefix("/")}
        | {name.lower(): found.get(name) for name in ("State", "Status", "Image")}
        for found in listed
    ]
    rows = [row for row in rows if _is_wanted(row, request)]
    # Running containers come last, so that they are the ones cut from a long list.
    return Observed(sorted(rows, key=lambda row: (row["state"] == "running", row["container"])))


def _is_wanted(row: Mapping[str, object], request: Request) -> bool:
    name = str(row["container"]).casefold()
    if not any(part.casefold() in name for part in request.values("name") or [""]):
        return False
    if "state" in request.arguments and row["state"] not in request.values("state"):
        return False
    if "healthy" not in request.arguments:
        return True
    is_healthy = row["state"] == "running" and "(unhealthy)" not in str(row["status"])
    return is_healthy == bool(request.arguments["healthy"])
