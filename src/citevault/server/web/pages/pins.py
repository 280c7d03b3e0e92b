"""The pages for pinned files: how their statements stand, and settling one."""

from collections import Counter
from urllib.parse import urlencode

from citevault.errors import Conflict, InvalidInput, NotFound
from citevault.evidence.source import Citation, digest_of
from citevault.pins.choices import Choice
from citevault.pins.listing import gone_files, of_file
from citevault.pins.views import PinnedStatement, State
from citevault.server.web.routing import ROWS, Pages, Redirect, View, Visit

pages = Pages()
_STATES: tuple[State, ...] = ("stale", "open", "pinned", "renewed", "skipped")
"""Those that need attention come first."""


@pages.get("/pins")
def listing(visit: Visit) -> View:
    # First, so that a job which is shown as ended has its pins in the list.
    job = visit.vault.jobs.latest("pin") if visit.context.principal.owner else None
    counts: dict[str, Counter[str]] = {}
    for statement in visit.vault.pins.all().statements:
        counts.setdefault(statement.file, Counter())[statement.state] += 1
    files = sorted(counts.items(), key=lambda file: (-file[1]["stale"], file[0]))
    return View(
        "pins",
        {
            "files": files,
            "gone": gone_files(visit.context),
            "states": _STATES,
            "job": job,
        },
    )


@pages.post("/pins", listing)
def pin(visit: Visit) -> Redirect:
    visit.context.principal.require_owner("pin a file")
    if not (typed := visit.typed("path").strip()):
        raise InvalidInput("No file was named.")
    visit.vault.jobs.pin(visit.vault.pins.name_of(visit.vault.path / typed))
    return Redirect("/pins")


@pages.post("/pins/forget", listing)
def forget(visit: Visit) -> Redirect:
    visit.vault.pins.forget(visit.vault.path / visit.query("file"))
    return Redirect("/pins", f"{visit.query('file')} is no longer pinned.")


@pages.get("/pins/file")
def show(visit: Visit) -> View:
    statements = of_file(visit.context, visit.query("file"))
    counts = Counter(statement.state for statement in statements)
    matching = [each for each in statements if visit.query("state") in ("", each.state)]
    matching.sort(key=lambda statement: _STATES.index(statement.state))
    return View(
        "pinned_file",
        {
            "statements": matching[visit.offset :][:ROWS],
            "matching": len(matching),
            "counts": [(state, counts[state]) for state in _STATES if counts[state]],
            "settle_url": _settle_url,
        },
    )


@pages.post("/pins/file", show)
def pin_again(visit: Visit) -> Redirect:
    visit.vault.jobs.pin(visit.query("file"), again=True)
    return Redirect("/pins")


@pages.get("/pins/settle")
def choose(visit: Visit) -> View:
    statement = _unsettled(visit)
    offered = {_key(cited): cited for cited in statement.nearest}
    return View("settle", {"statement": statement, "offered": offered})


@pages.post("/pins/settle", choose)
def settle(visit: Visit) -> Redirect:
    statement = _unsettled(visit)
    choice = Choice(line=statement.line, evidence=_evidence(visit, statement), words=statement.text)
    path = visit.vault.path / statement.file
    if visit.context.principal.owner:
        pinning = visit.vault.pins.settle(path, choice)
        notice = " ".join([f"Line {statement.line} is settled.", *pinning.warnings])
        return Redirect(f"/pins/file?{urlencode({'file': statement.file})}", notice)
    proposal = visit.vault.pins.propose(str(path), choice).proposal
    return Redirect(f"/review/{proposal}", "It reaches the lock once it is approved.")


def _unsettled(visit: Visit) -> PinnedStatement:
    """Find the statement that the address names, with the lines that are nearest to it."""
    visit.context.principal.require("propose")
    statements = of_file(visit.context, visit.query("file"))
    waiting = [each for each in statements if not each.is_settled]
    named = [each for each in waiting if _text_key(each) == visit.query("statement")]
    if named:
        # Lines above it may have come or gone since the address was made.
        wanted = min(named, key=lambda each: abs(each.line - (visit.number("line") or 0)))
        found = visit.vault.pins.unsettled(
            str(visit.vault.path / wanted.file),
            from_line=wanted.line,
            limit=sum(each.line == wanted.line for each in waiting),
        )
        return next((each for each in found.statements if each.text == wanted.text), wanted)
    raise NotFound("That statement was settled or reworded meanwhile.", "Open its file again.")


def _evidence(visit: Visit, statement: PinnedStatement) -> list[str | Citation]:
    if visit.typed("action") == "none":
        return []
    offered = {_key(cited): cited for cited in statement.nearest}
    if not offered.keys() >= set(visit.all("item")):
        raise Conflict("The lines that you chose have changed meanwhile.", "Choose again.")
    evidence: list[str | Citation] = [offered[key] for key in visit.all("item")]
    evidence += visit.lines("references")
    if not evidence:
        raise InvalidInput("No lines were chosen.", "Tick some, or name them.")
    return evidence


def _key(cited: Citation) -> str:
    return digest_of(f"{cited.reference}\0{cited.digest}")[-12:]


def _text_key(statement: PinnedStatement) -> str:
    return digest_of(statement.text)[-12:]


def _settle_url(statement: PinnedStatement) -> str:
    query = {"file": statement.file, "line": statement.line, "statement": _text_key(statement)}
    return f"/pins/settle?{urlencode(query)}"
