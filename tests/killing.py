"""Run a statement in real processes, each of which is killed at a step that the test chooses."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager

from databases import VARIABLE

# It forks for each run, which saves importing again. A step is a commit, or a change to the disk.
_PROGRAM = """
import json, os, signal, sqlite3, sys
import citevault.maintenance.backup
from citevault import Vault

def run(last):
    steps = iter(range(last, -1, -1))
    def step():
        if not next(steps):
            os.kill(os.getpid(), signal.SIGKILL)
    def connect(*arguments, real=sqlite3.connect, **options):
        connection = real(*arguments, **options)
        connection.set_trace_callback(lambda sql: sql in ("COMMIT", "VACUUM") and step())
        return connection
    def on_event(event, arguments):
        if event in ("os.rename", "os.remove", "os.link"):
            step()
    sqlite3.connect = connect
    sys.addaudithook(on_event)
    exec(sys.argv[1])

for line in sys.stdin:
    last, environment = json.loads(line)
    if not (child := os.fork()):
        os.environ.update(environment)
        run(last)
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""


@contextmanager
def killing(statement):
    """Gives a function that runs it up to a step, and says whether it got as far as that."""
    command = [sys.executable, "-c", _PROGRAM, statement]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as runs:

        def is_killed_at(step):
            print(json.dumps([step, {VARIABLE: os.environ[VARIABLE]}]), file=runs.stdin, flush=True)
            status = int(runs.stdout.readline())
            assert status in (0, -signal.SIGKILL)
            return status != 0

        yield is_killed_at
