"""A commit for each publication, in a vault that was made with `init --git`."""

import subprocess
from pathlib import Path

from citevault.errors import InvalidInput

SWITCH = "citevault.commit"
SECONDS = 120
COMMITTED = (
    "wiki/self",
    "wiki/world",
    "wiki/synthesis",
    "packs/current",
    "memory/committed",
    "citevault-sources.jsonl",
)
_IDENTITY = ("-c", "user.name=citevault", "-c", "user.email=citevault@localhost")


def enable(vault: Path) -> None:
    try:
        _git(vault, "init", "--quiet")
        _git(vault, "config", SWITCH, "true")
    except (OSError, subprocess.SubprocessError) as error:
        message = f"The vault was made, but git failed: {_cause(error)}"
        raise InvalidInput(message, "Is git installed?") from error


def commit(vault: Path, message: str) -> list[str]:
    """Commit the vault's own files. Whatever else is staged stays so. Returns warnings."""
    if not any((folder / ".git").exists() for folder in (vault, *vault.parents)):
        return []
    try:
        if _git(vault, "config", "--type=bool", SWITCH, check=False).strip() != "true":
            return []
        # git refuses a path that has no files.
        paths = [path for path in COMMITTED if (vault / path).exists()]
        _git(vault, "add", "--all", "--", *paths)
        paths = [p for p in paths if _git(vault, "diff", "--cached", "--name-only", "--", p)]
        if paths:
            known = _git(vault, "config", "user.email", check=False)
            _git(vault, *(() if known else _IDENTITY), "commit", "-m", message, "--", *paths)
    except (OSError, subprocess.SubprocessError) as error:
        return [f"The change is published, but its git commit failed: {_cause(error)}"]
    return []


def _git(vault: Path, *arguments: str, check: bool = True) -> str:
    return subprocess.run(
        ["git", *arguments],
        cwd=vault,
        check=check,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=SECONDS,
    ).stdout


def _cause(error: Exception) -> str:
    return " ".join(str(getattr(error, "stderr", None) or error).split())
