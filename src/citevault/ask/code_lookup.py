"""The stage that looks up, in code that was added, a name that the question asks about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from citevault.ask.select_quotes import Selected, SubjectMatch
from citevault.errors import CitevaultError
from citevault.evidence.code.trees import grammar_of
from citevault.evidence.excerpts import excerpt_of
from citevault.evidence.source import Source
from citevault.evidence.statements import Statement, statements_of
from citevault.index.code.question import CodeQuestion, read_question
from citevault.index.filters import Filter
from citevault.index.search import MOST_HITS
from citevault.readers.permissions import Registry
from citevault.sources import freshness
from citevault.store import versions

# A longer quote is of generated or minified code.
QUOTE_CHARS = 4000


@dataclass(frozen=True)
class CodeMatch(SubjectMatch):
    """What the documents say about a subject, with the code that the parser found for it."""

    located: Sequence[Statement] = ()
    """These are all quoted, each just as it is."""


def look_up_code(registry: Registry, selected: Selected) -> Selected:
    """Add a name's assignment, uses or body to what the search found for each subject."""
    matches = []
    earlier = ""
    for match in selected.matches:
        question = read_question(match.subject.text)
        if question.asks_for_uses and not question.other_terms and not question.names:
            question = read_question(f"{earlier} {match.subject.text}")  # "…, and what uses it?"
        matches.append(with_code(registry, match, question))
        earlier = match.subject.text
    return replace(selected, matches=matches)


def with_code(registry: Registry, match: SubjectMatch, question: CodeQuestion) -> SubjectMatch:
    """Add the code that the question names to one subject's match, if there is any."""
    sources = _sources(registry, question) if question.is_lookup else {}
    if not sources:
        return match
    from citevault.index.code.locate import Locator

    locator = Locator(question, {name: source.text for name, source in sources.items()})
    found = locator.locate(registry.context.encoders, only_lookups=True)
    excerpts = [excerpt_of(sources[file], first, last) for file, first, last in found.stretches]
    located = [
        statement
        for excerpt in excerpts
        for statement in statements_of(excerpt)
        if len(statement.text) <= QUOTE_CHARS
    ]
    relevant = match.relevant
    if not located or not (found.is_exact or match.answers):
        return match
    warnings = list(match.warnings)
    if found.is_exact:
        # Other code only has the same words, as a stub or an import has.
        prose = [each for each in relevant.statements if not grammar_of(each.evidence.source)]
        statements = [*located, *([] if relevant.doubt else prose)]
        relevant = relevant._replace(statements=statements, doubt=None)
        if statements == located:
            warnings = []  # they were about how other quotes were chosen
    else:
        apart = [each for each in relevant.statements if not _is_of_name(each, located, question)]
        best_stays_first = apart[:1] == relevant.statements[:1] and not relevant.doubt
        leading = apart[:1] if best_stays_first else []
        statements = list(dict.fromkeys([*leading, *located, *apart]))
        relevant = relevant._replace(statements=statements)
    return CodeMatch(
        subject=match.subject,
        relevant=relevant._replace(passages=[*excerpts, *relevant.passages]),
        warnings=[*warnings, *found.notes],
        located=located,
    )


def _is_of_name(statement: Statement, located: list[Statement], question: CodeQuestion) -> bool:
    """Whether a statement is a piece of the definition that was located, or a stub of it."""
    cited = statement.citation
    for each in (each.citation for each in located if each.evidence.source == cited.source):
        if each.start_line <= cited.end_line and cited.start_line <= each.end_line:
            return True
        if any(name in statement.text for name in question.names):
            return True
    return False


def _sources(registry: Registry, question: CodeQuestion) -> dict[str, Source]:
    """Load the current source files that the caller may see, and that have the question's words."""
    context = registry.context
    try:
        registry.revalidate_caller()
    except CitevaultError:  # the search has said so already
        return {}
    within = Filter(context.principal.visibilities, path=registry.documents.path, kind="file")
    query = " ".join(question.names) or question.text
    found = freshness.current(
        context.db,
        context.settings,
        lambda: registry.documents.index.search(query, within, "keyword", MOST_HITS),
    )
    current = (match.evidence for match in found.matches if match.state == "current")
    files = {each.source: each for each in current if grammar_of(each.source)}
    sources = {}
    with context.db.read() as tx:
        for name, evidence in files.items():
            row = versions.source_of(tx, name, evidence.digest)
            if text := row and versions.text_of(tx, row["id"], evidence.digest):
                sources[name] = Source(name, text, path=evidence.path)
    return sources
