"""Files and folders that are never sources."""

import re
from pathlib import Path

from citevault.regexes import lazy_regex
from citevault.settings import FILE_NAME, Settings

SECRET = "It looks like a key or credentials file."
_STAGE = "prod|production|stage|staging|dev|development|test|testing|local|live|ci|qa|uat"
_SECRETS = "credentials|creds|secrets?|passwords"
_SETTINGS = "json|ya?ml|toml|ini|cfg|conf|properties|csv|tsv"
_SECRET_NAME = lazy_regex(
    "(?:"
    rf"\.env([._-].*)?|\.envrc|env([._-]({_STAGE}))+|.*\.env(\.({_STAGE}))*"
    r"|.*\.(pem|key|p8|p12|pfx|jks|keystore|keytab|kdbx|ppk|tfstate|tfvars|tfvars\.json)"
    r"|id_(rsa|dsa|ecdsa|ed25519)(_[\w-]+)?|kubeconfig|credentials|\.(s3cfg|boto|my\.cnf)"
    r"|[._](netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|vault-token|dockercfg)"
    rf"|(.*\.|({_STAGE})[_-])?({_SECRETS})([._-]({_STAGE}))*( ?\(\d+\))?\.({_SETTINGS})"
    r")(\.(bak|backup|old|orig|save))?",
    re.IGNORECASE,
)
_TEMPORARY = lazy_regex(r"~\$.*|#.*#|.*~|.*\.(tmp|temp|swp|swo|part|crdownload)(\.\d[\w.]*)?", re.I)
_INSTALLED = {"node_modules", "__pycache__", "site-packages"}
SOURCES_FILE = "citevault-sources.jsonl"
LOCK_FILE = "citevault.lock"
VAULT_OUTPUT = (
    FILE_NAME,
    SOURCES_FILE,
    LOCK_FILE,
    "wiki/self",
    "wiki/world",
    "wiki/synthesis",
    "memory/inbox",
    "memory/committed",
    "prompts",
    "packs",
)


def has_lock(folder: Path) -> bool:
    """Whether a vault has pins. Callers ask before they load the code for pins."""
    return (folder / LOCK_FILE).is_file()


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


def vault_paths(settings: Settings) -> dict[str, str]:
    """The vault's own files, with the reason to give."""
    paths = [str(settings.vault / name) for name in VAULT_OUTPUT]
    paths += [f"{settings.database}{suffix}" for suffix in ("", "-wal", "-shm", ".lock", ".from")]
    paths += [f"{settings.database}{suffix}" for suffix in (".live", ".files.lock", ".watch.lock")]
    return dict.fromkeys(paths, "It belongs to the vault itself.")
