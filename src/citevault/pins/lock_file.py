"""Read and write `citevault.lock`.

It is TOML with a table for each statement, in a fixed order and with no dates or counts. So a
change touches only its own table, and git merges the changes of two branches.
"""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, get_args

from citevault.errors import InvalidInput, StoreError, TooLarge
from citevault.evidence.lines import parse_range
from citevault.evidence.quote_checksums import QuoteChecksums
from citevault.evidence.source import JudgedBy
from citevault.pins.lock import Lines, Lock, Pin, State
from citevault.sources.skips import LOCK_FILE, has_lock
from citevault.store import whole_files

FORMAT = 1
MOST_BYTES = 20_000_000
_HEAD = "# What each pinned statement rests on. `citevault pin` writes this file: commit it.\n"
_MERGE_MARKER = re.compile(r"^(?:<{7} |={7}\s*$|>{7} )", re.MULTILINE)
_STRING_OR_COMMENT = re.compile(
    r'"{3}(?:[^"\\]++|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'{3}(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?"
    r"|#[^\n]*+",
    re.DOTALL,
)
_DEEP_KEY = re.compile(r"(?:\.[\w \t-]*+){10}")
_MEND = "Restore it from git, or delete it. Then run `citevault pin` on your files."

Table = dict[str, Any]


def may_have(folder: Path, files: Iterable[str]) -> bool:
    """Whether any of these files may be pinned. This is much quicker than parsing the lock."""
    try:
        data = (folder / LOCK_FILE).read_bytes()
    except OSError:
        return True  # `read` says why
    return any(f"file = {_value(file)}".encode() in data for file in files)


def read(folder: Path) -> Lock:
    """Read the lock. It is empty if there is no file."""
    file = folder / LOCK_FILE
    if not has_lock(folder):
        return Lock()
    if file.stat().st_size > MOST_BYTES:
        raise TooLarge(f"{LOCK_FILE} is over {MOST_BYTES:,} bytes.", _MEND)
    try:
        return parse(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise StoreError(f"{file} cannot be read: {error.strerror}.") from error
    except UnicodeError as error:
        raise InvalidInput(f"{LOCK_FILE} is damaged: it is not UTF-8.", _MEND) from error


def parse(text: str) -> Lock:
    _refuse_merge_markers(text)
    _refuse_deep_keys(text)
    try:
        return _lock_of(tomllib.loads(text))
    except KeyError as error:
        raise InvalidInput(f"{LOCK_FILE} is damaged: {error} is missing.", _MEND) from error
    except (ValueError, TypeError, RecursionError) as error:
        raise InvalidInput(f"{LOCK_FILE} is damaged: {error}.", _MEND) from error


@contextmanager
def changing(folder: Path) -> Iterator[Lock]:
    """Yield the lock as it is now, and keep other writers away until the block ends."""
    from filelock import FileLock

    try:
        (folder / ".citevault").mkdir(mode=0o700, exist_ok=True)
        with FileLock(folder / ".citevault" / "pins.lock"):
            # What a killed writer left has quotes too, which a purge must not miss.
            whole_files.unfinished_copy(folder / LOCK_FILE).unlink(missing_ok=True)
            yield read(folder)
    except OSError as error:
        raise StoreError(f"{folder / LOCK_FILE} cannot be written: {error.strerror}.") from error


def write(folder: Path, lock: Lock) -> None:
    """Replace the file, inside `changing`. It is left alone if it says the same already."""
    text = text_of(lock)
    if text == text_of(read(folder)):
        return
    data = text.encode()
    if len(data) > MOST_BYTES:  # it could never be read again
        raise TooLarge(
            f"{LOCK_FILE} would have {len(data):,} bytes; the limit is {MOST_BYTES:,}.",
            "Pin fewer lines, or take files out with `citevault pin --forget`.",
        )
    whole_files.replace(folder / LOCK_FILE, data)


def text_of(lock: Lock) -> str:
    whole = [(file, "", _written("file", {"path": file})) for file in lock.whole_files]
    pins = [(pin.file, pin.statement, _written_pin(pin)) for pin in lock.pins]
    tables = [text for _, _, text in sorted([*whole, *pins])]
    return "\n".join([f"{_HEAD}format = {FORMAT}\n", *tables])


def _lines_as_table(lines: Lines) -> Table:
    return {
        "path": lines.path,
        "source": lines.source,
        "lines": str(lines.first) if lines.first == lines.last else f"{lines.first}-{lines.last}",
        "locator": lines.locator,
        "context": list(lines.context),
        "quote": lines.quote,
        "digest": lines.digest,
        "file_hash": lines.file_hash,
        "checksums": " ".join(map(str, lines.checksums)),
        "also_in": list(lines.also_in),
    }


def _written_pin(pin: Pin) -> str:
    own = {
        "file": pin.file,
        "statement": pin.statement,
        "under": list(pin.under),
        "state": pin.state,
        "judged_by": pin.judged_by,
        "judge": pin.judge,
        "was_purged": pin.was_purged,
    }
    evidence = [_written("pin.evidence", _lines_as_table(lines)) for lines in pin.evidence]
    return "".join([_written("pin", own), *evidence])


def _written(name: str, table: Table) -> str:
    rows = [f"{key} = {_value(value)}\n" for key, value in table.items() if value]
    return "".join([f"[[{name}]]\n", *rows])


def _value(value: object) -> str:
    """Write a value as TOML.

    JSON's strings and lists are TOML's too, except that TOML has DEL escaped.
    """
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _refuse_merge_markers(text: str) -> None:
    if marker := _MERGE_MARKER.search(text):
        line = text.count("\n", 0, marker.start()) + 1
        raise InvalidInput(
            f"{LOCK_FILE} has the markers of a merge conflict, from line {line}.",
            "Take either side, as with `git checkout --ours`, and then run `citevault pin`.",
        )


def _refuse_deep_keys(text: str) -> None:
    """Refuse a key with very many parts.

    For a key such as a.b.c, tomllib needs time and memory by the square of its parts.
    """
    if _DEEP_KEY.search(_STRING_OR_COMMENT.sub("", text)):
        raise InvalidInput(f"{LOCK_FILE} is damaged: a key has too many parts.", _MEND)


def _lock_of(data: Table) -> Lock:
    if _field(data, "format", int) != FORMAT:
        message = f"{LOCK_FILE} has format {data['format']}, and this citevault reads {FORMAT}."
        raise InvalidInput(message, "Upgrade citevault.")
    return Lock(
        whole_files=frozenset(_path(table, "path") for table in _items(data, "file", dict)),
        pins=[_pin_of(table) for table in _items(data, "pin", dict)],
    )


def _pin_of(table: Table) -> Pin:
    pin = Pin(
        file=_path(table, "file"),
        statement=_field(table, "statement", str),
        under=_items(table, "under", str),
        state=table["state"],
        judged_by=table.get("judged_by"),
        judge=_optional(table, "judge"),
        evidence=tuple(map(_lines_of, _items(table, "evidence", dict))),
        was_purged=bool(table.get("was_purged")),
    )
    if pin.state not in get_args(State) or pin.judged_by not in (None, *get_args(JudgedBy)):
        raise ValueError(f"the state or judge of {pin.statement[:60]!r} is unknown")
    if pin.state == "pinned" and not (pin.evidence or pin.was_purged):
        raise ValueError(f"{pin.statement[:60]!r} is pinned to nothing")
    return pin


def _lines_of(table: Table) -> Lines:
    checksums = re.fullmatch(r"(\d+) (\w+) (\w+) (\w+) (\d+)", _field(table, "checksums", str))
    if not checksums or not re.fullmatch(r"\d+(?:-\d+)?", _field(table, "lines", str)):
        raise ValueError("the lines or checksums of a pin are not as they were written")
    length, words, context, neighbours, copies = checksums.groups()
    first, last = parse_range(table["lines"])
    source = _optional(table, "source")
    return Lines(
        path=None if source else _path(table, "path"),
        source=source,
        first=first,
        last=last or first,
        locator=_optional(table, "locator"),
        context=_items(table, "context", str),
        quote=_optional(table, "quote") or "",
        digest=_field(table, "digest", str),
        file_hash=_optional(table, "file_hash"),
        checksums=QuoteChecksums(
            length=int(length),
            words=words,
            context=context,
            neighbours=neighbours,
            copies=int(copies),
        ),
        also_in=_items(table, "also_in", str),
    )


def _path(table: Table, key: str) -> str:
    """Read a path, and refuse one that leaves the folder.

    A stranger's lock must not lead `check` to print a file of this machine.
    """
    path: str = _field(table, key, str)
    forms = PurePosixPath(path), PureWindowsPath(path)
    if not path or "\0" in path or any(form.anchor or ".." in form.parts for form in forms):
        raise ValueError(f"{path[:80]!r} is no path inside the vault's folder")
    return path


def _field(table: Table, key: str, kind: type) -> Any:
    if not isinstance(table[key], kind):
        raise TypeError(f"{key!r} has a value of the wrong kind")
    return table[key]


def _optional(table: Table, key: str) -> str | None:
    return _field(table, key, str) if key in table else None


def _items(table: Table, key: str, kind: type) -> tuple[Any, ...]:
    items = _field(table, key, list) if key in table else []
    if not all(isinstance(item, kind) for item in items):
        raise TypeError(f"{key!r} has a value of the wrong kind")
    return tuple(items)
