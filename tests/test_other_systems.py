"""What differs on Windows, imitated where the system meets Python."""

import os
import pty
import threading
import time
import tty
from pathlib import Path
from types import SimpleNamespace

import pytest

from citevault.sources import links, read_file

UNIX_FLAGS = ("O_NOFOLLOW", "O_NONBLOCK")
JUNCTION, CLOUD_FILE = 0xA0000003, 0x9000001A


def altered(status, **fields):
    own = {name: getattr(status, name) for name in dir(status) if name.startswith("st_")}
    return SimpleNamespace(**own | fields)


def test_files_are_read_without_the_flags_that_windows_lacks(reading, write, monkeypatch):
    notes = write({"a.md": "The pump is red.\n"})
    vault = reading(f'[readers.code]\ntype = "project"\npath = "{notes}"\n')
    kept = {name: value for name, value in vars(os).items() if name not in UNIX_FLAGS}
    monkeypatch.setattr(links, "os", SimpleNamespace(**kept))  # libraries have their own ways
    assert [file.status for file in vault.add(notes, embed=False).files] == ["added"]
    assert "pump is red" in str(vault.operations.run("code.project_read", {"path": "a.md"}))


def test_a_junction_is_not_followed_but_a_cloud_folder_is_read(offline, write, monkeypatch):
    notes = write({"junction/a.md": "Tea.", "cloud/b.md": "Cake."})
    tags, lstat = {"junction": JUNCTION, "cloud": CLOUD_FILE}, os.lstat

    def tagged(path, **options):
        return altered(lstat(path, **options), st_reparse_tag=tags.get(Path(path).name, 0))

    monkeypatch.setattr(os, "lstat", tagged)
    added = [file.source for file in offline.add(notes, embed=False).files if not file.reason]
    assert added == ["notes/cloud/b.md"]


def test_an_unchanged_file_is_not_read_again_if_fstat_has_another_change_time(
    offline, write, monkeypatch
):
    notes, fstat = write({"a.md": "Tea."}), os.fstat
    monkeypatch.setattr(read_file, "FRESH_SECONDS", 0)
    monkeypatch.setattr(os, "fstat", lambda file: altered(fstat(file), st_ctime_ns=1))
    time.sleep(0.05)
    offline.add(notes, embed=False)
    monkeypatch.setattr(read_file, "open_unfollowed", lambda path: pytest.fail("It was read."))
    assert [file.status for file in offline.sync(embed=False).files] == ["unchanged"]


def test_docker_is_read_through_a_named_pipe(reading, tmp_path):
    """A terminal stands in for the pipe: it too is a file that is written and read."""
    daemon, pipe = pty.openpty()
    tty.setraw(pipe)
    name = r"\\.\pipe\docker_engine"
    (tmp_path / name).symlink_to(os.ttyname(pipe))
    containers = b'[{"Names": ["/web"], "Image": "nginx", "State": "running", "Status": "Up"}]'

    def serve():
        for body in (b"OK", containers):
            request = b""
            while not request.endswith(b"\r\n\r\n"):
                request += os.read(daemon, 4096)
            head = b"HTTP/1.1 200 OK\r\nApi-Version: 1.45\r\nTransfer-Encoding: chunked\r\n\r\n"
            os.write(daemon, head + b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body))

    threading.Thread(target=serve, daemon=True).start()
    vault = reading(f"[readers.box]\ntype = 'docker'\nsocket = '{name}'\n")
    assert "nginx" in str(vault.operations.run("box.docker_containers"))
