import functools
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import live
import pytest
from databases import VARIABLE, Cluster
from hypothesis import settings
from model_server import ModelServer
from serving import EXAMPLES, Served

from citevault import Vault
from citevault.access import agent
from citevault.maintenance.vault_folder import settings_for

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=150, database=None
)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and so would the programs that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def _one_entailment_model():
    """Load the large model once, and have it read no text twice. Each takes seconds."""
    from citevault.encoders import runtime

    class Remembering(runtime.Entailer):
        def __init__(self, prepared):
            super().__init__(prepared)
            self._run = functools.cache(self._run)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(runtime, "Entailer", functools.cache(Remembering))
        yield


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="keep the vaults in PostgreSQL")


def pytest_runtest_setup(item):
    if item.config.getoption("postgres") and item.get_closest_marker("sqlite_only"):
        pytest.skip("It is about SQLite's file.")


@pytest.fixture(scope="session")
def cluster():
    with Cluster() as cluster:
        yield cluster


@pytest.fixture(scope="session")
def own_database(request):
    """While it lasts, vaults are opened on a new database: with SQLite, each on its own."""

    @contextmanager
    def use():
        cluster = request.config.getoption("postgres") and request.getfixturevalue("cluster")
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv(VARIABLE, url := cluster.prepared() if cluster else "")
            yield lambda: cluster and cluster.drop(url)

    return use


@pytest.fixture(autouse=True)
def _database(own_database):
    with own_database() as drop:
        yield
        drop()


@pytest.fixture(autouse=True)
def _away_from_the_users_vault(_database, tmp_path, monkeypatch):
    # `_database` comes before `monkeypatch`, so it is undone after it. Otherwise, undoing a
    # test's own change of database would leave the name of a dropped one for later tests.
    monkeypatch.setenv("CITEVAULT_VAULT", str(tmp_path / "vault"))
    monkeypatch.delenv("CITEVAULT_CONFIG", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def vault(tmp_path):
    with Vault.open(tmp_path / "vault", create=True) as vault:
        yield vault


@pytest.fixture
def configured(tmp_path):
    """Open the test's vault with these settings."""
    opened = []

    def open_with(toml):
        Vault.open(tmp_path / "vault", create=True).close()
        (tmp_path / "vault" / "citevault.toml").write_text(toml, encoding="utf-8")
        opened.append(Vault.open(tmp_path / "vault"))
        return opened[-1]

    yield open_with
    for vault in opened:
        vault.close()


@pytest.fixture
def as_agent(vault):
    """Open the test's vault as `citevault mcp --as NAME` does."""
    with ExitStack() as opened:
        yield lambda name, **rights: opened.enter_context(
            Vault(settings_for(vault.path, None, create=False), agent(name, **rights))
        )


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


@pytest.fixture
def with_model(configured, server):
    """A vault of the example folder, whose models are all the scripted server."""

    def open_with(toml="", api="openai"):
        vault = configured(server.settings(api) + toml)
        vault.add(EXAMPLES, embed=False)
        return vault

    return open_with


@pytest.fixture
def offline(configured):
    """A vault that has no small models and cannot get them."""
    return configured('[encoders]\ndownload = false\nfolder = "no-models"')


@pytest.fixture(scope="session")
def observatory(tmp_path_factory, own_database):
    """The example folder with its vectors. Tests must leave it as it is."""
    with own_database():
        vault = Vault.open(tmp_path_factory.mktemp("observatory"), create=True)
    with vault:
        assert vault.add(EXAMPLES).warnings == []
        yield vault


@pytest.fixture(scope="module")
def served(request, tmp_path_factory, own_database):
    """One server for a module, with its SETTINGS, over a copy of the example folder."""
    home = tmp_path_factory.mktemp("served")
    shutil.copytree(EXAMPLES, home / "observatory")
    (home / "vault").mkdir()
    settings = getattr(request.module, "SETTINGS", "")
    (home / "vault" / "citevault.toml").write_text(settings, encoding="utf-8")
    with own_database():
        vault = Vault.open(home / "vault")
    with vault:
        vault.add(home / "observatory")
        with Served(vault) as served:
            served.folder = home / "observatory"
            yield served
            assert "crashed" not in served.log


@pytest.fixture
def write(tmp_path):
    """Write files into a folder, `notes` unless named, and return it."""

    def write_files(files, folder="notes"):
        for name, content in files.items():
            file = tmp_path / folder / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / folder

    return write_files


@pytest.fixture
def reading(configured):
    """A vault with these readers, and no small models to load."""
    return lambda toml: configured(live.NO_SMALL_MODELS + toml)


@pytest.fixture
def bench(reading, write, monkeypatch):
    """A vault whose reader `bench` is a registered plug-in with these operations."""
    entry_points = "[citevault.readers]\nbench = live:bench"
    files = {"METADATA": "Name: bench\nVersion: 1\n", "entry_points.txt": entry_points}
    monkeypatch.syspath_prepend(write(files, "site/bench-1.dist-info").parent)

    def open_with(*operations, toml=""):
        monkeypatch.setattr(live, "OPERATIONS", operations, raising=False)
        toml += '[readers.bench]\ntype = "bench"\n'
        reasons = [withheld.reason for withheld in reading(toml).operations.list().withheld]
        return reading(toml + re.search(r'contract = "\S+"', " ".join(reasons))[0])

    return open_with


@pytest.fixture
def cli(vault):
    """Run the real program on the test's vault."""

    def run(*arguments, stdin=None, **env):
        done = subprocess.run(
            [sys.executable, "-m", "citevault", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, **env},
        )
        assert "Traceback" not in done.stderr, done.stderr
        done.json = json.loads(done.stdout) if "--json" in arguments else None
        return done

    return run


@pytest.fixture
def plug_in(write):
    """Install an extractor for `.odd` files, given the body of its function, for a subprocess."""

    def install(body):
        entry_points = "[citevault.extractors]\nodd = oddity:read"
        files = {
            "oddity.py": f"import os\nfrom citevault import Extraction\ndef read(document): {body}",
            "oddity-1.dist-info/METADATA": "Name: oddity\nVersion: 1\n",
            "oddity-1.dist-info/entry_points.txt": entry_points,
        }
        return {"PYTHONPATH": str(write(files, "site"))}

    return install
