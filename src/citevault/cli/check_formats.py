"""Write `check`'s findings for programs: as GitHub's annotations, or as SARIF."""

import json
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from citevault.cli.terminal import styled
from citevault.evidence.findings import Finding
from citevault.sources.ignore_rules import work_tree

RULES = {
    "stale": "The evidence for a statement has changed",
    "neighbour": "Something beside a statement's evidence has changed",
    "unpinned": "A statement has no pin",
    "absent": "A statement's source is not on this machine",
    "unreadable": "A pinned file cannot be read",
}


def as_github(findings: Sequence[Finding], folder: Path, *, strict: bool) -> Iterator[str]:
    for finding in findings:
        properties = {"title": f"citevault: {RULES.get(finding.code, finding.code)}"}
        if finding.file:
            place = {"file": _in_repository(folder, finding.file), "line": str(finding.line or 1)}
            properties = place | properties
        listed = ",".join(f"{key}={_property(value)}" for key, value in properties.items())
        yield f"::{_level(finding, strict)} {listed}::{_escaped(_message(finding))}"


def as_sarif(findings: Sequence[Finding], folder: Path, *, strict: bool) -> str:
    rules = [{"id": code, "shortDescription": {"text": text}} for code, text in RULES.items()]
    run = {
        "tool": {"driver": {"name": "citevault", "version": version("citevault"), "rules": rules}},
        "results": [_result(finding, folder, strict) for finding in findings],
    }
    return json.dumps({"version": "2.1.0", "runs": [run]}, indent=2)


def _result(finding: Finding, folder: Path, strict: bool) -> dict[str, Any]:
    # In a SARIF message, square brackets make a link.
    text = _message(finding).replace("[", "\\[").replace("]", "\\]")
    result: dict[str, Any] = {
        "ruleId": finding.code,
        "level": _level(finding, strict),
        "message": {"text": text},
    }
    if finding.file:
        result["locations"] = [_location(folder, finding.file, finding.line or 1)]
    new = finding.new
    if new and new.path and Path(new.path).is_relative_to(folder):
        file = Path(new.path).relative_to(folder).as_posix()
        result["relatedLocations"] = [_location(folder, file, new.start_line)]
    return result


def _location(folder: Path, file: str, line: int) -> dict[str, Any]:
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": quote(_in_repository(folder, file))},
            "region": {"startLine": line},
        }
    }


def _in_repository(folder: Path, file: str) -> str:
    """Return a file's path in its git repository.

    Code hosts count paths from the top of the repository, of which the vault may be a part.
    """
    return (folder / file).relative_to(work_tree(folder) or folder).as_posix()


def _level(finding: Finding, strict: bool) -> str:
    return "error" if finding.blocks or strict else "warning"


def _message(finding: Finding) -> str:
    lines = [f"“{finding.claim}”"] if finding.claim else []
    lines.append(finding.message)
    lines += [f"{label}: {words}" for label, words in sides_to_show(finding)]
    return "\n".join(lines)


def sides_to_show(finding: Finding) -> list[tuple[str, str]]:
    """The old and the new evidence of a stale statement, unless its message has them."""
    if finding.change != "words":
        return []
    sides = [("was", finding.old), ("now", finding.new)]
    worded = [(label, " ".join(cited.quote.split())) for label, cited in sides if cited]
    return [(label, words) for label, words in worded if words not in finding.message]


def _escaped(text: str) -> str:
    """Escape text for a GitHub annotation.

    A line break would let a source's text begin a workflow command of its own.
    """
    return styled(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(text: str) -> str:
    return _escaped(text).replace(":", "%3A").replace(",", "%2C")
