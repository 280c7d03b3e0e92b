"""The `docker` reader. It requests two exact paths, since logs and exports are GETs too."""

import re
from functools import partial

from citevault.readers.builtin.define import operation
from citevault.readers.builtin.http_get import Fetcher, objects
from citevault.readers.operation import Observed, Operation, ReadFailed, Request
from citevault.settings.parameters import Parameter
from citevault.settings.readers import Docker


def operations(reader: Docker) -> list[Operation]:
    return [
        operation(
            name="docker_containers",
            description="Docker's containers, and whether each is up and running, or has exited.",
            examples=(
                "Are the containers up?",
                "Which containers have stopped?",
                "What is running in Docker?",
                "Is the database container healthy?",
            ),
            words="compose stack services healthy unhealthy crashed crashing restarting"
            " stopped down ps",
            parameters={"name": Parameter("text", "A part of a container's name.")},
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
    part = request.arguments.get("name", "").casefold()
    rows = [row for row in rows if part in str(row["container"]).casefold()]
    # Running containers come last, so that they are the ones cut from a long list.
    return Observed(sorted(rows, key=lambda row: (row["state"] == "running", row["container"])))
