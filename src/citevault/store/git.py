"""Commit each publication to git, in a vault that was made with `init --git`."""

import subprocess
from pathlib import Path

from citevault.errors import InvalidInput
from citevault.store import index_page

SWITCH = "citevault.commit"
SECONDS = 120
COMMITTED = (
    "wiki/self",
    "wiki/world",
    "wiki/synthesis",
    "packs/current",
    "memory/committed",
    "prompts",
    "citevault-sources.jsonl",
)
# People edit these by hand, so a credential may have been typed into them.
_EDITED_BY_HAND = ("wiki/", "memory/", "prompts/")
_IDENTITY = ("-c", "user.name=citevault", "-c", "user.email=citevault@localhost")


def enable(vault: Path) -> None:
    """Make the vault a git repository, and turn its automatic commits on."""
    try:
        _git(vault, "init", "--quiet")
        _git(vault, "config", SWITCH, "true")
    except (OSError, subprocess.SubprocessError) as error:
        message = f"The vault was made, but git failed: {_cause(error)}"
        raise InvalidInput(message, "Is git installed?") from error


def is_in_repository(vault: Path) -> bool:
    return any((folder / ".git").exists() for folder in (vault, *vault.parents))


def commit(vault: Path, message: str) -> list[str]:
    """Commit the vault's own files, except any that holds a credential. Returns warnings.

    Whatever else is staged stays staged.
    """
    if not is_in_repository(vault):
        return []
    from citevault.evidence.secrets import without_credentials
    from citevault.evidence.secrets.typed import masked_path

    message = without_credentials(message)
    try:
        if _git(vault, "config", "--type=bool", SWITCH, check=False).strip() != "true":
            return []
        # git refuses a path that has no files.
        paths = [path for path in COMMITTED if (vault / path).exists()]
        if index_page.is_generated(vault / index_page.PATH):
            paths.append(index_page.PATH)
        left_out = [path for path in _changed(vault, paths) if _holds_credential(vault, path)]
        excluded = [f":(exclude,literal){path}" for path in left_out]
        if paths:
            _git(vault, "add", "--all", "--", *paths, *excluded)
        staged = ("diff", "--cached", "--name-only", "--")
        paths = [path for path in paths if _git(vault, *staged, path, *excluded)]
        if paths:
            has_identity = _git(vault, "config", "user.email", check=False)
            identity = () if has_identity else _IDENTITY
            _git(vault, *identity, "commit", "-m", message, "--", *paths, *excluded)
    except (OSError, subprocess.SubprocessError) as error:
        return [f"The change is published, but its git commit failed: {_cause(error)}"]
    return [
        f"{masked_path(path)} holds a credential, so it was left out of the commit."
        for path in left_out
    ]


def _changed(vault: Path, paths: list[str]) -> list[str]:
    """The files under these paths that are new, edited or staged."""
    unstaged = ("ls-files", "--modified", "--others", "--exclude-standard")
    staged = ("diff", "--cached", "--name-only", "--relative")
    listed = "".join(_git(vault, *command, "-z", "--", *paths) for command in (unstaged, staged))
    return sorted(set(listed.split("\0")) - {""})


def _holds_credential(vault: Path, path: str) -> bool:
    import webencodings

    from citevault.evidence.secrets import credential_in
    from citevault.evidence.secrets.typed import has_credential

    file = vault / path
    if not path.startswith(_EDITED_BY_HAND) or file.is_symlink() or not file.is_file():
        return False
    if has_credential(path):
        return True
    text, _ = webencodings.decode(file.read_bytes(), "utf-8", "replace")
    is_binary = "\0" in text
    return not is_binary and bool(credential_in(text))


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
