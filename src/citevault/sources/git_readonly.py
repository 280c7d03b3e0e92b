"""Run git so that it only reads: a repository's own settings can start no program."""

import os
import subprocess
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile

from citevault.errors import TooLarge, UnreadableFile

_SETTINGS = {
    "core.hooksPath": os.devnull,
    "core.fsmonitor": "false",
    "core.quotePath": "false",
    "log.showSignature": "false",  # it runs gpg.program
    "log.follow": "false",
    "color.ui": "false",
    "i18n.logOutputEncoding": "UTF-8",
    "diff.autoRefreshIndex": "false",
}
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",  # or `status` writes the index
    "GIT_ALLOW_PROTOCOL": "",  # a partial clone would fetch what it lacks
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
_FILTER = {"clean": "", "smudge": "", "process": "", "required": "false"}


@dataclass(frozen=True)
class Repository:
    path: Path
    seconds: float
    max_bytes: int

    def run(self, *arguments: str) -> bytes:
        """Run a git command, and return its output."""
        return self._run(arguments, self._blanked_filters)

    @cached_property
    def _blanked_filters(self) -> dict[str, str]:
        """Comparing a file with the index runs its filter, so each filter is blanked by name."""
        keys = os.fsdecode(self._run(["config", "--list", "--name-only", "-z"], {})).split("\0")
        filters = {key.rpartition(".")[0] for key in keys if key.startswith("filter.")}
        return {f"{name}.{key}": value for name in filters for key, value in _FILTER.items()}

    def _run(self, arguments: Sequence[str], settings: Mapping[str, str]) -> bytes:
        with TemporaryFile() as errors:
            try:
                process = subprocess.Popen(
                    ["git", "--no-pager", "-C", self.path, *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=errors,
                    env=_environment({**_SETTINGS, **settings}),
                )
            except OSError as error:
                message = f"git cannot be run: {error.strerror}."
                raise UnreadableFile(message, "Is it installed?") from error
            timer = threading.Timer(self.seconds, process.kill)
            timer.daemon = True
            timer.start()
            with process:
                output = process.stdout.read(self.max_bytes + 1) if process.stdout else b""
            timer.cancel()
            if len(output) > self.max_bytes:
                raise TooLarge(f"git's output is over {self.max_bytes:,} bytes.")
            if process.returncode:
                errors.seek(0)
                said = errors.readline(500).decode(errors="replace").strip().rstrip(".")
                raise UnreadableFile(f"git failed: {said or 'it was stopped'}.")
        return output


def _environment(settings: Mapping[str, str]) -> dict[str, str]:
    """Settings go by variable, since `-c` cannot name a filter with an equals sign in it."""
    given = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    for number, (key, value) in enumerate(settings.items()):
        given |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return given | _ENVIRONMENT | {"GIT_CONFIG_COUNT": str(len(settings))}
