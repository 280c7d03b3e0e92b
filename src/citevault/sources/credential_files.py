"""Tell a file of credentials, which is skipped whole, from a document that holds or discusses one.

`skips` knows the names that leave no doubt. This goes by the text, with the name as a hint.
"""

import re

from citevault.evidence.secrets import REMOVED, Masked, mask, private_keys
from citevault.sources import formats

_KEY_FILE = re.compile(rf"\ufeff?\s*(?:{private_keys.BEGIN}|PuTTY-User-Key-File)")
_KEY_FIELD = re.compile(r'"private_key": *"-----BEGIN')
_PUBLIC_BLOCK = re.compile(r"-----BEGIN [A-Z ]{1,40}-----[\sA-Za-z\d+/=]*+-----END [A-Z ]+-----")
# The last word of a name says what the file is: api-keys.txt, but not password-policy.txt.
_TELLING_NAME = re.compile(
    r"(?i)(?:.*[ ._-])?(?:(?:api|access)[ _-]?(?:key|token)s?|credentials?|creds|secrets?|logins"
    r"|passw(?:or)?ds?|(?:recovery|backup)[ _-]codes|(?P<vague>tokens?|keys?|auth))(?:\.\w+)?"
)
_SENTENCE = re.compile(r"(?m)(?:\b[^\W\d_]{1,30},? ){4}[^\W\d_]{1,30}|[a-z] [a-z]{2,30}[.?!]$")
_STRUCTURE = re.compile(r"[\W_]*|(?:#|//|;).*|\[.*\]|[\"\w.-]+: ?[{\[]?")
_SETTING = re.compile(r"(?:export |- |\{)?[\"']?[\w./:@-]{1,100}?[\"']? *[:=].*|\[removed.*\]")
_VARIABLE = re.compile(r"(?:export )?[A-Z][A-Z\d_]*=.*")
_PREAMBLE_WORDS = 60


def is_one(name: str, text: str, masked: Masked) -> bool:
    """Whether a file with this name and text is there to hold credentials."""
    if _KEY_FILE.match(text):
        return True
    if formats.is_document(name):
        return False
    telling = _TELLING_NAME.fullmatch(name.rpartition("/")[2])
    if telling and not formats.is_code(name) and not _SENTENCE.search(masked.text):
        # In a bare list of passwords, nothing but the file's name says what they are.
        is_list = not telling["vague"] and name.lower().endswith(".txt")
        if masked.found or is_list:
            return True
    if not masked.found:
        return False
    if any(found.kind == private_keys.KIND for found in masked.found):
        is_service_account = text.lstrip("\ufeff \r\n").startswith("{") and _KEY_FIELD.search(text)
        if is_service_account or (not formats.is_code(name) and _is_key_with_preamble(masked)):
            return True
    lines = [line.strip() for line in masked.text.lstrip("\ufeff").splitlines()]
    if name.lower().endswith((".csv", ".tsv")):
        return _is_table_of_credentials([line for line in lines if line])
    return _are_secret_settings([line for line in lines if not _STRUCTURE.fullmatch(line)])


def is_text_of_one(name: str, text: str) -> bool:
    """The same, for a caller that has no use for the masked text."""
    return is_one(name, text, mask(text))


def _is_key_with_preamble(masked: Masked) -> bool:
    """Whether only a few words come before the key, and nothing but certificates after it."""
    text = _PUBLIC_BLOCK.sub("", masked.text)
    preamble, _, rest = text.partition(REMOVED)
    is_last = not rest.replace(REMOVED, "").strip() or rest.count("Bag Attributes") > 0
    return is_last and len(preamble.split()) <= _PREAMBLE_WORDS


def _is_table_of_credentials(lines: list[str]) -> bool:
    """As a password manager exports it: most rows have one."""
    rows = lines[1:]
    return 2 * sum(REMOVED in row for row in rows) > len(rows) > 0


def _are_secret_settings(lines: list[str]) -> bool:
    """Whether they are variables for an environment, or settings of which most are secret."""
    if not lines or not all(_SETTING.fullmatch(line) for line in lines):
        return False
    if any(_SENTENCE.search(line) for line in lines):
        return False
    is_environment = all(_VARIABLE.fullmatch(line) for line in lines)
    return is_environment or 2 * sum(REMOVED in line for line in lines) > len(lines)
