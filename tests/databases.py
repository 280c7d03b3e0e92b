"""A real PostgreSQL with pgvector on a free loopback port, and looks into either database."""

import itertools
import os
import secrets
import shutil
import socket
import subprocess
import tempfile

import psycopg
import pytest

from citevault import Vault
from citevault.store import tables
from citevault.vault import context_of

VARIABLE = "CITEVAULT_DATABASE_URL"


def program(name):
    if found := shutil.which(name):
        return found
    missing = pytest.fail if os.environ.get("CI") else pytest.skip
    return missing(f"{name} is not on the PATH. `.ci/run` shows how it is installed.")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Cluster:
    def __init__(self, *options):
        """With no options, it never waits for the disk."""
        self._port, self._numbers = free_port(), itertools.count()
        self._options = " ".join(options or ["-F"])
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        self._has_template = False

    def __enter__(self):
        self._home = tempfile.mkdtemp()
        if self._user:
            shutil.chown(self._home, self._user)
        # Its locale orders text otherwise than by bytes, as most servers' does.
        locale = ("--locale-provider=icu", "--icu-locale=en", "--locale=C")
        self._run("initdb", "-U", "tester", "-E", "UTF8", "-N", *locale)
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self._home)

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k {self._home} {self._options}"
        self._run("pg_ctl", "start", "-l", "log", "-o", options)

    def stop(self):
        """As in a crash."""
        self._run("pg_ctl", "stop", "-m", "immediate")

    def url(self, name="postgres", user="tester"):
        return f"postgresql://{user}@127.0.0.1:{self._port}/{name}"

    @property
    def socket(self):
        return f"host={self._home}&port={self._port}"

    def execute(self, statement, url=None):
        with psycopg.connect(url or self.url(), autocommit=True) as connection:
            connection.execute(statement)

    def empty(self, how=""):
        self.execute(f"CREATE DATABASE {(name := f'vault{next(self._numbers)}')} {how}")
        return self.url(name)

    def prepared(self):
        """An empty one that has the tables already, which saves a second."""
        if not self._has_template:
            self.execute("CREATE DATABASE prepared")
            with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory() as folder:
                patch.setenv(VARIABLE, self.url("prepared"))
                Vault.open(folder, create=True).close()
            self.execute("DELETE FROM keeper", self.url("prepared"))
            self._has_template = True
        return self.empty("TEMPLATE prepared STRATEGY file_copy")

    def drop(self, url):
        self.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def _run(self, name, *arguments):
        command = [program(name), "-D", "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._home, check=True, capture_output=True)


def another_database():
    """For a test's second vault. With SQLite, each folder has its own anyway."""
    if url := os.environ.get(VARIABLE):
        name = f"other{secrets.token_hex(8)}"
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE prepared")
        os.environ[VARIABLE] = f"{url.rpartition('/')[0]}/{name}"  # until the test ends


def environment_of(vault):
    """For another process, or to open it again."""
    return {VARIABLE: context_of(vault).settings.store.url or ""}


def sql(vault, statement, *values):
    with context_of(vault).db.acting(None).write() as tx:
        if statement.startswith("SELECT"):
            return [tuple(row) for row in tx.rows(statement, *values)]
        return tx.run(statement, *values)


def dump(vault):
    with context_of(vault).db.acting(None).read() as tx:
        return {
            table: sorted(map(repr, tx.stream(f"SELECT {', '.join(columns)} FROM {table}")))
            for table, columns in tables.columns().items()
        }


def stored(vault):
    """The bytes of all the vault's files; and of PostgreSQL, whose files are its own, the rows."""
    kept = [file.read_bytes() for file in vault.path.rglob("*") if file.is_file()]
    if context_of(vault).settings.store.url:
        kept.append(repr(dump(vault)).encode())
    return b"".join(kept)
