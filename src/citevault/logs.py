"""The log of a long-running process: one JSON object a line, on standard error.

Events carry names, ids and numbers. Tokens, queries and users' text are never given to it.
"""

import json
import logging
import traceback
from datetime import UTC, datetime

from citevault.evidence.secrets import credential_in

_log = logging.getLogger("citevault")


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "event": record.getMessage(),
        }
        if credential_in(line["event"]):  # a library's message
            line["event"] = f"A message of {record.name} was withheld: it holds a credential."
        if record.exc_info and (error := record.exc_info[1]):
            # Its own text is left out, since it may repeat a request.
            frames = traceback.extract_tb(error.__traceback__)
            line["exception"] = type(error).__name__
            line["at"] = " > ".join(f"{frame.filename}:{frame.lineno}" for frame in frames[-8:])
        return json.dumps(line | getattr(record, "fields", {}))


def start(level: int = logging.INFO) -> None:
    """Send all logging and warnings to standard error, as JSON lines."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    _log.setLevel(level)


def level() -> int:
    return _log.getEffectiveLevel()


def adopt(library: str) -> None:
    """Replace the handler that a library installs, so that its warnings come through our log."""
    logger = logging.getLogger(library)
    logger.handlers = [logging.NullHandler()]
    logger.propagate = True
    logger.setLevel(logging.WARNING)


def event(name: str, level: int = logging.INFO, /, **fields: object) -> None:
    """Log an event, with those of its fields that are not None."""
    given = {key: value for key, value in fields.items() if value is not None}
    _log.log(level, "%s", name, extra={"fields": given})


def failure(name: str, error: BaseException, **fields: object) -> None:
    """Log an exception's type and where it was raised, but not its text."""
    _log.error("%s", name, exc_info=error, extra={"fields": fields})
