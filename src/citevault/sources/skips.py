"""Files and folders that are never sources."""

import re

from citevault.settings import FILE_NAME, Settings

SECRET = "It looks like a key or credentials file."
_SECRET_NAME = re.compile(
    r"\.env(\..*)?|\.envrc|.*\.(env|pem|key|p12|pfx|jks|keystore|kdbx|ppk|tfstate|tfvars)"
    r"|id_(rsa|dsa|ecdsa|ed25519)(_[\w-]+)?|[._](netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials)"
    r"|(credentials|secrets?)\.(json|ya?ml|toml|ini)|credentials|kubeconfig",
    re.IGNORECASE,
)
_KEY_FILE = re.compile(rb"\s*-----BEGIN [A-Z ]*PRIVATE KEY|PuTTY-User-Key-File")
_KEY_FIELD = re.compile(rb'"private_key": *"-----BEGIN')
_TEMPORARY = re.compile(r"~\$.*|#.*#|.*~|.*\.(tmp|temp|swp|swo|part|crdownload)(\.\d[\w.]*)?", re.I)
_INSTALLED = {"node_modules", "__pycache__", "site-packages"}
SOURCES_FILE = "citevault-sources.jsonl"
VAULT_OUTPUT = (
    *(FILE_NAME, SOURCES_FILE, "wiki/self", "wiki/world", "wiki/synthesis"),
    *("memory/inbox", "memory/committed", "prompts", "packs"),
)


def by_name(name: str, *, is_folder: bool, named: bool) -> str | None:
    """Why to skip it. What the owner `named` is skipped only if it is secret."""
    if not is_folder and _SECRET_NAME.fullmatch(name):
        return SECRET
    if named:
        return None
    if name.startswith("."):
        return "It is hidden."
    if is_folder:
        return "It holds installed packages or caches." if name in _INSTALLED else None
    return "It is a temporary file." if _TEMPORARY.fullmatch(name) else None


def holds_private_key(head: bytes) -> bool:
    return bool(_KEY_FILE.match(head) or _KEY_FIELD.search(head))


def vault_paths(settings: Settings) -> dict[str, str]:
    """The vault's own files, with the reason to give."""
    paths = [str(settings.vault / name) for name in VAULT_OUTPUT]
    paths += [f"{settings.database}{suffix}" for suffix in ("", "-wal", "-shm", ".lock", ".from")]
    paths += [f"{settings.database}{suffix}" for suffix in (".live", ".files.lock", ".watch.lock")]
    return dict.fromkeys(paths, "It belongs to the vault itself.")
