"""Find the vault's folder, or make one."""

import json
import os
from pathlib import Path

from citevault import settings
from citevault.errors import InvalidInput, NotFound, StoreError
from citevault.settings import FILE_NAME, Settings, absolute
from citevault.store import restore_mark
from citevault.store.open_database import open_database

StrPath = str | os.PathLike[str]

IGNORED = (".citevault/", "wiki/.drafts/", "memory/inbox/")
TEMPLATE = """\
# citevault's settings. Each is optional, and a relative path starts from this file's folder.

# [models.default]                   # without one, answers are quotes
# api = "ollama"                     # or "openai": vLLM, llama.cpp, LM Studio, hosted services
# url = "http://127.0.0.1:11434"     # for "openai" it mostly ends in /v1
# name = "qwen3"
# context = 8192                     # the window, in tokens
# concurrency = 1                    # calls at a time to this server, from all processes
# api_key_env = "MY_KEY"             # the environment variable that holds the key, if one is needed

# [models.reviewer]                  # fast, heavy, chat and reviewer may each override any key
# name = "gemma3"

# [readers.app]                      # a live, read-only source for `ask`: app.git_history and more
# type = "git"                       # or project, host, docker, plex, http-json, sql
# path = "~/src/app"

# [checker]
# reviewer = false                   # true lets the reviewer's model settle borderline claims

# [wiki]
# auto_approve = "never"             # "on_request" lets an agent ask for it; or "always"
# auto_approve_supported = false     # true also admits written claims, not only quotes
# threshold = 0.6                    # the audit's score that a draft needs
# stubs = false                      # true makes an empty page for each link that has none

# [memory]                           # without this, each memory waits in `citevault review`
# auto_approve_principals = ["owner"]  # commit what these propose; name agents as in `mcp --as`
# auto_approve_projects = ["scratch"]  # and what anyone proposes for these

# [cases]
# at_once = 1                        # how many standard investigations may be unresolved

# [watch]                            # while `serve` or `mcp` runs
# enabled = true                     # follow the added folders and the wiki, and fill in vectors
# compile = false                    # true also drafts pages once the sources have been quiet
# quiet_seconds = 30

# [server]
# hosts = ["vault.example.org"]      # the names that it is reached by, besides localhost
# requests_per_minute = 6000         # for each principal
# upload_megabytes = 100             # in one request

# [proxy]                            # serves /ollama, so that other programs share the queue
# url = "http://127.0.0.1:11434"     # chat_url, compile_url and audit_url send a class elsewhere
# models = ["qwen3"]                 # without this, any

# [queue]
# chat_seconds = 120                 # to wait, and again to run; also compile_ and audit_seconds

# [store]
# database = "~/citevault/state.db"  # to keep it out of a synced folder; or postgresql://…
# keep_versions_days = 90            # for old versions that nothing cites
# keep_calls_days = 90               # for the requests and responses in the log
# keep_jobs_days = 90                # for the receipts of jobs that have ended
# keep_reads_days = 30               # for what live sources gave, and inquiries' checkpoints

# [access]
# allowed_folders = ["~/projects"]   # agents may ingest below these, and below added folders

# [encoders]                         # the small local models
# multilingual = false               # true selects larger models that know many languages
# download = true                    # false never contacts Hugging Face
# folder = "~/models/citevault"      # where models are kept
# embed = "Xenova/all-MiniLM-L6-v2"  # a Hugging Face name or a folder; also rerank, entail, speech
"""


def settings_for(path: StrPath | None, config: StrPath | None, *, create: bool) -> Settings:
    named = path or os.environ.get("CITEVAULT_VAULT")
    folder = absolute(named) if named else _nearest() or _default()
    restore_mark.require_finished(folder)
    config = config or os.environ.get("CITEVAULT_CONFIG")
    if not (folder / FILE_NAME).is_file():
        if named and not create:
            raise NotFound(f"{folder} is not a vault.", f"Make it one: `citevault init {folder}`.")
        initialise(folder)
    return settings.load(folder, absolute(config) if config else None)


def initialise(folder: Path, address: str | None = None) -> None:
    """Add the vault's files to a folder. What is already there is kept."""
    file, ignore = folder / FILE_NAME, folder / ".gitignore"
    wanted = settings.with_database(Settings(folder), address) if address else None
    database = wanted and (wanted.store.url or str(wanted.database))
    store = f"\n[store]\ndatabase = {json.dumps(database, ensure_ascii=False)}\n"
    try:
        if database and file.exists():
            written = settings.as_written(folder)
            if database != (written.store.url or str(written.database)):
                raise InvalidInput(f"{folder} is a vault already.", f"Set the database in {file}.")
        folder.mkdir(parents=True, exist_ok=True)
        if wanted and wanted.store.url:  # an address that does not work is not written down
            open_database(wanted, to_fill=True).close()
        present = ignore.read_bytes() if ignore.exists() else b""
        if missing := [line.encode() for line in IGNORED if line.encode() not in present.split()]:
            with ignore.open("ab") as output:
                output.write(b"\n" * bool(present) + b"\n".join(missing) + b"\n")
        if not file.exists():
            file.touch(0o600 if wanted and wanted.store.url else 0o666)  # it may hold a password
            file.write_text(TEMPLATE + (store if database else ""), encoding="utf-8")
    except OSError as error:
        raise StoreError(
            f"A vault cannot be made in {folder}: {error.strerror}.", "Choose another folder."
        ) from error


def _nearest() -> Path | None:
    here = Path.cwd()
    return next(
        (folder for folder in (here, *here.parents) if (folder / FILE_NAME).is_file()), None
    )


def _default() -> Path:
    import platformdirs

    return absolute(platformdirs.user_data_path("citevault") / "vault")
