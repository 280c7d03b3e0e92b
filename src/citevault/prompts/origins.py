"""A tuned text names the sources that its writer was shown, so that a purge can follow them.

The names are digests in a Jinja comment, which no model is sent and which stays in any copy.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from citevault.evidence.quotations import Quotations
from citevault.llm import templates
from citevault.settings import Settings

_OPENING = "{# Tuned on these versions of sources. A purge of one looks for this comment."
_COMMENT = re.compile(re.escape(_OPENING) + r"(.*?)#\}\n?", re.DOTALL)
_PROPOSAL = re.compile(r"(\w+)@tuned-\d+")


def without_comment(text: str) -> str:
    return _COMMENT.sub("", text)


def named_in(text: str) -> set[str]:
    return {digest for listed in _COMMENT.findall(text) for digest in listed.split()}


def with_comment(text: str, digests: Iterable[str]) -> str:
    listed = sorted(filter(None, digests))
    if not listed:
        return text
    return text + "\n".join([_OPENING, *listed, "#}\n"])


def erase(settings: Settings, quotations: Quotations, digests: Collection[str]) -> list[str]:
    """Delete the proposals that rest on what is purged. Returns the templates that are left.

    One that a person wrote or adopted is theirs, and is only named.
    """
    left = []
    texts = {}
    for file in sorted(templates.folder(settings).rglob("*.jinja")):
        try:
            texts[file] = file.read_text(encoding="utf-8-sig", errors="replace")
        except OSError:
            left.append(f"The template {file}, which could not be read.")
    for file, text in texts.items():
        was_tuned_on_it = not named_in(text).isdisjoint(digests)
        if was_tuned_on_it and _is_unused_proposal(file, texts) and _deleted(file):
            continue
        if was_tuned_on_it:
            left.append(f"The template {file}, which was tuned on it.")
        elif quotations.are_in(text):
            left.append(f"The template {file}, which quotes it.")
    return left


def _is_unused_proposal(file: Path, texts: Mapping[Path, str]) -> bool:
    proposal = _PROPOSAL.fullmatch(file.stem)
    if not proposal:
        return False
    is_adopted = texts.get(file.with_name(f"{proposal[1]}.jinja")) == texts[file]
    is_included = any(file.name in text for text in texts.values())
    return not is_adopted and not is_included


def _deleted(file: Path) -> bool:
    try:
        file.unlink()
    except OSError:
        return False
    return True
