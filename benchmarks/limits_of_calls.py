"""The limits on what a program may pass to the vault, or keep in the vault's folder."""

import sys
import threading
from collections.abc import Callable
from pathlib import Path

from limits_sizes import HUGE, LONG, MANY, MB, Limits, Send, sparse, with_settings, words

from citevault import Choice, CitevaultError, ProposedClaim, Quote, SourceText, Vault
from citevault.access import agent
from citevault.agent_work.api import Tasks
from citevault.vault import acting, context_of

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import casework
from casework import asked, assessment, decision, strict
from kitchen import HOLDS
from model_server import eventually

QUOTE = Quote("notes/kettle.md", HOLDS)
CLAIM = ProposedClaim(HOLDS, [QUOTE])


def save_page(vault: Vault, size: int) -> None:
    folder = vault.path / "wiki" / "self"
    folder.mkdir(parents=True, exist_ok=True)
    file = sparse(folder / "Long.md", size)
    warnings = vault.wiki.pages().warnings
    file.unlink()
    if warnings:
        raise CitevaultError(warnings[0])


def configure(table: str, key: str) -> Send:
    return lambda vault, value: with_settings(vault, f"{table}.{key} = {value}").close()


def case_with(fields: Callable[[int], dict], request=asked) -> Send:
    return lambda vault, n: vault.cases.investigate(request(**fields(n)))


def of_profile(request, sources, source_bytes, question, criteria, criterion) -> dict:
    limits = {
        "sources": (sources, MANY, lambda n: {"sources": [SourceText("a", "a")] * n}),
        "source bytes": (source_bytes, LONG, lambda n: {"sources": [SourceText("a", words(n))]}),
        "question": (question, LONG, lambda n: {"question": words(n)}),
        "acceptance": (question, LONG, lambda n: {"acceptance": words(n)}),
        "criteria": (
            criteria,
            MANY,
            lambda n: {"criteria": dict.fromkeys(map(str, range(n)), "a")},
        ),
        "criterion": (criterion, LONG, lambda n: {"criteria": {"a": words(n)}}),
        "non-goals": (criteria, MANY, lambda n: {"non_goals": ["a"] * n}),
        "omission": (criterion, LONG, lambda n: {"omissions": [words(n)]}),
    }
    return {
        f"{request().profile or 'standard'} case's {name}": (most, far, case_with(fields, request))
        for name, (most, far, fields) in limits.items()
    }


def feedback(step: str, fields: Callable[[int], dict]) -> Send:
    def give(vault: Vault, size: int) -> object:
        case = vault.cases.show(casework.ID)
        if step == "assess":
            return vault.cases.assess(case.case, assessment(case, **fields(size)))
        if step == "decide":
            return vault.cases.decide(case.case, decision(case.assessments[-1], **fields(size)))
        entries = case.assessments[-1], case.decisions[-1]
        named = [part for entry in entries for part in (entry.id, entry.digest)]
        usual = {"hypothesis": "It closes above 40.", "request": asked()}
        return vault.cases.successor(
            case.case, casework.Successor(case.digests, *named, **usual | fields(size))
        )

    return give


def quoting(quotes: list[Quote]) -> list[ProposedClaim]:
    return [ProposedClaim(HOLDS, quotes)]


def successor_with(sources: Callable[[int], list[SourceText]]) -> Send:
    return feedback("successor", lambda n: {"request": asked(sources=sources(n))})


def answer_a_task(vault: Vault, size: int) -> None:
    with with_settings(vault, 'models.default.api = "agent"') as asking:
        case = threading.Thread(target=asking.cases.investigate, args=[asked(public=True)])
        case.start()
        tasks = Tasks(context_of(acting(vault, agent("scribe", operator=True))))
        task = eventually(tasks.take)
        try:
            tasks.submit(task.id, {"answer": words(size - len('{"answer": ""}'))})
        finally:
            misquoted = casework.candidate(claims=[casework.point(quote="calm")])
            tasks.submit(task.id, misquoted)  # which ends the case
            case.join()


def own_file(vault: Vault, name: str, statements: int) -> Path:
    file = vault.path / name
    file.write_text("".join(f"- Pot {at} is hot.\n" for at in range(statements)), encoding="utf-8")
    return file


def pin_statements(vault: Vault, count: int) -> None:
    vault.pins.pin(own_file(vault, "pots.md", count))


def settle(vault: Vault, choices: list[Choice]) -> None:
    vault.pins.settle(own_file(vault, "pot.md", 1), *choices)


def pin_to_lines(vault: Vault, count: int) -> None:
    settle(vault, [Choice(1, [f"{own_file(vault, 'pots.md', count).name}:1-{count}"])])


def check_with_lock(vault: Vault, size: int) -> None:
    lock = sparse(vault.path / "citevault.lock", size)
    try:
        vault.check()
    finally:
        lock.unlink()


LIMITS: Limits = {
    "query": (4000, LONG, lambda vault, n: vault.search(words(n))),
    "question": (4000, LONG, lambda vault, n: vault.ask(words(n))),
    "top_k": (1000, HUGE, lambda vault, n: vault.search("tea", top_k=n)),
    "text to verify": (100_000, LONG, lambda vault, n: vault.verify(words(n))),
    "claims to verify": (
        1000,
        5000,
        lambda vault, n: vault.verify(" ".join(f"Pot {i} is hot." for i in range(n))),
    ),
    "session's name": (200, LONG, lambda vault, n: vault.ask("Is tea hot?", session_id=words(n))),
    "memory": (4000, LONG, lambda vault, n: vault.memory.remember(words(n))),
    "memory's tags": (20, MANY, lambda vault, n: vault.memory.remember("Tea.", tags=["a"] * n)),
    "memory's tag": (100, LONG, lambda vault, n: vault.memory.remember("Tea.", tags=[words(n)])),
    "memory's project": (
        100,
        LONG,
        lambda vault, n: vault.memory.remember("Tea.", project=words(n)),
    ),
    "memory's citations": (
        6,
        MANY,
        lambda vault, n: vault.memory.remember("Tea.", citations=[QUOTE] * n),
    ),
    "title": (200, LONG, lambda vault, n: vault.wiki.propose(words(n), [CLAIM])),
    "topic": (200, LONG, lambda vault, n: vault.wiki.compile(topic=words(n))),
    "proposal's claims": (200, MANY, lambda vault, n: vault.wiki.propose("Pot", [CLAIM] * n)),
    "proposal's aliases": (
        20,
        MANY,
        lambda vault, n: vault.wiki.propose("Pot", [CLAIM], aliases=[words(200)] * n),
    ),
    "claim's quotes": (6, MANY, lambda vault, n: vault.wiki.propose("Pot", quoting([QUOTE] * n))),
    "quote": (
        3000,
        LONG,
        lambda vault, n: vault.wiki.propose("Pot", quoting([Quote(QUOTE.source, words(n))])),
    ),
    "page's file": (MB, HUGE, save_page),
    "edit of a draft": (
        MB,
        LONG,
        lambda vault, n: vault.review.edit(vault.review.items().items[0].id, words(n)),
    ),
    "upload_megabytes": (500, HUGE, configure("server", "upload_megabytes")),
    "cases.at_once": (8, HUGE, configure("cases", "at_once")),
    **of_profile(asked, sources=32, source_bytes=131_072, question=2048, criteria=8, criterion=512),
    **of_profile(strict, sources=8, source_bytes=4096, question=512, criteria=4, criterion=192),
    "case's file": (
        131_072,
        HUGE,
        case_with(lambda n: {"sources": [str(sparse(Path(f"{n}.py"), n))]}),
    ),
    "case's base": (256, LONG, case_with(lambda n: {"base": words(n)})),
    "case's source name": (
        200,
        LONG,
        case_with(lambda n: {"sources": [SourceText(words(n), "a")]}),
    ),
    "report": (8192, LONG, feedback("assess", lambda n: {"report": words(n)})),
    "reviewer": (128, LONG, feedback("assess", lambda n: {"reviewer": words(n)})),
    "exposures": (4, MANY, feedback("assess", lambda n: {"exposures": ["a"] * n})),
    "limitation": (192, LONG, feedback("assess", lambda n: {"limitations": [words(n)]})),
    "decision's reason": (1024, LONG, feedback("decide", lambda n: {"reason": words(n)})),
    "observation": (512, LONG, feedback("decide", lambda n: {"observation": words(n)})),
    "hypothesis": (512, LONG, feedback("successor", lambda n: {"hypothesis": words(n)})),
    "successor's sources": (32, MANY, successor_with(lambda n: [SourceText("a", "a")] * n)),
    "successor's source bytes": (
        131_072,
        LONG,
        successor_with(lambda n: [SourceText("a", words(n))]),
    ),
    # JSON takes six bytes for this character, so the sources themselves are within their limit.
    "successor's request": (
        524_288,
        6 * 131_072,
        successor_with(lambda n: [SourceText("a", "\x01" * (n // 6))]),
    ),
    "agent's output": (262_144, LONG, answer_a_task),
    "statements to pin": (1000, 20_000, pin_statements),
    "pins on one's word": (1000, MANY, lambda vault, n: settle(vault, [Choice(1, [])] * n)),
    "pin's references": (10, MANY, lambda vault, n: settle(vault, [Choice(1, ["a.md:1"] * n)])),
    "pin's lines": (200, 20_000, pin_to_lines),
    "lock": (20 * MB, HUGE, check_with_lock),
}
