"""Declare the project reader's three operations. actions.py carries them out."""

from collections.abc import Callable
from functools import partial
from typing import Any

from citevault.context import Context
from citevault.index.search import QUERY_CHARS
from citevault.readers.builtin.define import LINE, OFFSET, operation
from citevault.readers.builtin.project import actions
from citevault.readers.builtin.project.tree import Tree
from citevault.readers.operation import Excerpt, Observed, Operation, Request
from citevault.settings.parameters import Parameter
from citevault.settings.readers import Project

_TREE = "project code codebase source tree repo repository"
_BELOW = Parameter("path", "A folder or file below the root.", maximum=1000)


def operations(context: Context, name: str, reader: Project) -> list[Operation]:
    def read(action: Callable[[Tree, Request], Observed | Excerpt], request: Request) -> Any:
        return action(Tree(context, name, reader, request), request)

    return [
        operation(
            name="project_list",
            description="List the files and folders of the project.",
            words=f"{_TREE} directory directories layout structure contents ls modules under top"
            " level laid organised",
            parameters={"path": _BELOW, "offset": OFFSET},
            nothing="The project has no files.",
            read=partial(read, actions.listing),
        ),
        operation(
            name="project_search",
            description="Search the project's files for the lines that mention a text.",
            words=f"{_TREE} grep find where codeword function class variable constant string word"
            " references occurrences appears defined used imports calls comments",
            parameters={
                "text": Parameter("text", "What to find.", required=True, maximum=QUERY_CHARS),
                "exact": Parameter("boolean", "If false, any of its words.", default=True),
                "path": _BELOW,
            },
            seconds=60,
            max_bytes=100_000_000,
            read=partial(read, actions.search),
        ),
        operation(
            name="project_read",
            description="Read lines of one file of the project.",
            words=f"{_TREE} filename open print show cat contents",
            parameters={
                "path": Parameter("path", "The file, below the root.", required=True, maximum=1000),
                "start_line": LINE(default=1),
                "end_line": LINE(),
            },
            read=partial(read, actions.excerpt),
        ),
    ]
