"""The one error family: a stable code, a message naming the cause, a hint at the remedy."""


class CitevaultError(Exception):
    code = "error"

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()


class InvalidInput(CitevaultError):
    code = "invalid_input"


class Malformed(CitevaultError):
    code = "malformed"


class InvalidSettings(CitevaultError):
    code = "invalid_settings"


class InvalidCitation(CitevaultError):
    code = "invalid_citation"


class NotFound(CitevaultError):
    code = "not_found"


class Purged(CitevaultError):
    code = "purged"


class Unauthenticated(CitevaultError):
    code = "unauthenticated"


class Forbidden(CitevaultError):
    code = "forbidden"


class Conflict(CitevaultError):
    """What was asked for rests on something that has since changed."""

    code = "conflict"


class TooLarge(CitevaultError):
    code = "too_large"


class TooMany(CitevaultError):
    code = "too_many"


class StoreError(CitevaultError):
    code = "store_error"


class ModelUnavailable(CitevaultError):
    code = "model_unavailable"


class UnreadableFile(CitevaultError):
    """A file that should have text is corrupt, encrypted or in another encoding."""

    code = "unreadable_file"


class NotADocument(CitevaultError):
    """A file with nothing to index. It is skipped, which is no failure."""

    code = "not_a_document"


def error_fields(error: CitevaultError) -> dict[str, str]:
    """Return an error as it appears in JSON."""
    return {"code": error.code, "message": error.message, "hint": error.hint}


def unexpected(error: Exception) -> CitevaultError:
    """Report a bug of ours without its text, which could hold what the caller may not see."""
    return CitevaultError(
        f"Unexpected {type(error).__name__}.", "The server's log says where. Please report it."
    )


def validate_limit(limit: int, most: int) -> None:
    """Refuse a list's limit unless it is from 1 to `most`."""
    if not 1 <= limit <= most:
        raise InvalidInput(f"The limit is {limit}.", f"It must be from 1 to {most:,}.")


def validate_text(text: str, what: str, longest: int) -> None:
    """Refuse text that is empty, too long or not valid Unicode. `what` names it in the error."""
    if not text.strip():
        raise InvalidInput(f"The {what} is empty.", "Give it some words.")
    if len(text) > longest:
        raise InvalidInput(
            f"The {what} has {len(text):,} characters; the limit is {longest:,}.", "Shorten it."
        )
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise InvalidInput(f"The {what} is not valid Unicode.", "Send it as UTF-8.")
