"""A word that narrows a question is applied, or else it is named."""

import live
import pytest
from hypothesis import given
from hypothesis import strategies as st

from citevault import Vault
from citevault.readers.operation import validated_arguments
from citevault.readers.routing.binding import bind, completed

READERS = """
[readers]
app = { type = "git", path = "../app" }
code = { type = "project", path = "../app" }
host = { type = "host" }
containers = { type = "docker", socket = "../docker.sock" }
media = { type = "plex", url = "http://127.0.0.1:8103" }
"""


@pytest.fixture(scope="module")
def operations(tmp_path_factory):
    """By their names without the reader's. None of them is run."""
    home = tmp_path_factory.mktemp("filters")
    (home / "citevault.toml").write_text(READERS + live.EXAMPLE_READERS, encoding="utf-8")
    with Vault.open(home) as vault:
        yield {each.name.partition(".")[2]: each for each in vault.operations._registry.live()}


@pytest.mark.parametrize(
    ("name", "question", "arguments", "unapplied"),
    [
        ("list", "What's on my plate?", {}, []),
        ("list", "Which tasks haven't I finished yet?", {"state": "open"}, []),
        ("list", "Tasks that are open but not late", {"state": "open", "overdue": False}, []),
        ("list", "done or overdue tasks", {}, ["done", "overdue"]),
        ("list", "Which tasks are in progress?", {}, ["in progress"]),
        ("list", "Any urgent tasks for Bob?", {}, ["urgent", "for Bob"]),
        ("list", "tasks with deadlines", {}, ["with deadlines"]),
        ("list", "Show my tasks and skip the done ones", {"state": "open"}, []),
        ("queue", "Which downloads are bigger than 2 GB?", {}, ["bigger than 2 GB"]),
        ("outbox", "Which alerts didn't go out today?", {"state": "pending | failed"}, ["today"]),
        ("docker_containers", "Are web and db up?", {"name": "web | db"}, []),
        ("docker_containers", "Are any containers unhealthy?", {"healthy": False}, []),
        ("docker_containers", "Show the containers except web", {}, ["except web"]),
        ("plex_titles", "Do we have Watership Down?", {"title": "Watership Down"}, []),
        ("plex_titles", "Show me films by Kubrick", {"type": "movie"}, ["by Kubrick"]),
        ("plex_titles", "Which albums are on Plex?", {}, ["albums"]),
        ("memory", "How much RAM is the box using?", {}, []),
        ("memory", "How much RAM is firefox using?", {}, ["firefox"]),
        ("git_history", "commits in 2021", {"since": "2021-01-01", "until": "2021-12-31"}, []),
        ("git_history", "commits before March 3, 2021", {"until": "2021-03-02"}, []),
        ("git_history", "commits since 2021-02-30", {}, ["since 2021-02-30"]),
        ("git_history", "commits not by keyholder", {}, ["not by keyholder"]),
        ("git_history", "Who has worked on app.py?", {"path": "app.py"}, []),
        ("git_text_history", "When was TIMEOUT introduced?", {"text": "TIMEOUT"}, []),
        ("git_history", "Show my commits", {}, ["my"]),
        ("git_text_history", "When did MAX_SIZE first show up?", {"text": "MAX_SIZE"}, []),
        ("git_worktree", "Have I got any uncommitted work lying around?", {}, []),
        ("git_worktree", "What have I staged for the next commit?", {"staged": True}, []),
        ("git_worktree", "Which files isn't git tracking?", {"change": "untracked"}, []),
        ("bindings", "What devices are in the kitchen?", {"room": "kitchen"}, []),
        ("bindings", "Which devices are not in the kitchen?", {"room": "dome | warm room"}, []),
        ("bindings", "Which devices are in the database?", {}, ["in the database"]),
        ("bindings", "Which devices were paired in the morning?", {}, ["in the morning"]),
    ],
)
def test_a_narrowing_word_is_bound_or_named(operations, name, question, arguments, unapplied):
    binding = bind(operations[name], question)

    assert (binding.arguments, binding.unapplied) == (arguments, unapplied)


@pytest.mark.parametrize(
    ("question", "proposed", "unapplied"),
    [
        ("Which tasks are wrapped?", {"state": "done"}, []),
        ("Which roof tasks are wrapped?", {"state": "done"}, ["roof", "wrapped"]),
        ("Which roof tasks are urgent?", {"title": "roof"}, ["urgent"]),
        ("Show the tasks without roof", {"title": "roof"}, ["without roof"]),
        ("Which tasks are from yesterday?", {"state": "open"}, ["from yesterday"]),
    ],
)
def test_a_models_argument_settles_only_its_own_words(operations, question, proposed, unapplied):
    assert completed(operations["list"], question, proposed).unapplied == unapplied


WORDS = "not un or and last 0 999999999 days since may 31 a.py:0 by Alien library down ' \" | İ ſix"


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=12).map(" ".join))
def test_any_text_binds_to_valid_arguments(operations, text):
    for operation in operations.values():
        binding = bind(operation, text)
        if not binding.lacking:
            assert (
                validated_arguments(operation, binding.arguments).items()
                <= binding.arguments.items()
            )
