"""Give the verdict where the evidence is code, which the entailment model cannot read.

That model accepts a claim about code as readily as its reverse. So only an exact quote or a literal
value is confirmed here. The rest is `unchecked`, with the lines that a reviewer should read.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from citevault.checker import code_literals, denials
from citevault.checker.code_reading import Reading, Remark, language_of
from citevault.evidence.source import Citation, Claim, covers
from citevault.evidence.statements import Statement
from citevault.evidence.terms import content_terms, term_set
from citevault.regexes import lazy_regex

MOST_CITED = 3
# Beside prose, code must have this share of a claim's terms to be what the claim is about.
ON_TOPIC = 0.3
# A list of objects in JSON, or a YAML file that is a list. Configuration is a tree of keys.
_RECORDS = lazy_regex(r"\[\s*\{|\A- ")
# A row of a live read, such as "container: web; state: running".
_ROW = lazy_regex(r"\w[\w ]*: .*; \w[\w ]*: ")
# An indented line, a diff's line, an assignment, a call, or the end of a block or a statement.
_LINE_OF_CODE = lazy_regex(r"^(?:\s|@@|[+-]\S|[+-]\s\s)|\s=\s|^\w+=\S*$|\w\(|[{};]$")
UNREAD = "The evidence is code, in which only exact quotes and literal values can be confirmed."


def is_code(statement: Statement) -> bool:
    """Whether it is source code or configuration. Logs, records and front matter are not."""
    passage = statement.evidence.passage
    if statement.evidence.kind == "read":
        # No file name tells what a live read holds, so its lines must.
        lines = statement.citation.quote.splitlines()
        return any(_LINE_OF_CODE.search(line) and not _ROW.match(line) for line in lines)
    if statement.kind == "code":
        return passage.syntax != "code" or language_of(statement) != "log"
    if passage.syntax != "data":
        return False
    text = "\n".join([*(lead.text for lead in statement.governors), statement.text])
    return language_of(statement) in ("yaml", "yml", "json") and not _RECORDS.search(text)


def verdict(claim: str, statements: Sequence[Statement], by_prose: Claim) -> Claim | None:
    """Judge a claim by the code among these statements.

    `by_prose` is the verdict by all the others. None means that it stands.
    """
    code = [statement for statement in statements if is_code(statement)]
    terms = set(content_terms(claim))
    related = [statement for statement in code if terms & term_set(statement.text)]
    if not related:
        return None
    matched = _match(claim, [statement for statement in code if not _is_disowned(statement)])
    prose = [statement for statement in statements if not is_code(statement)]
    if by_prose.holds and not _leans_on_code(terms, by_prose, related, prose):
        return _against_prose(matched, by_prose, code)
    if matched:
        return matched
    if prose and not by_prose.holds:
        in_code = _best_coverage(terms, related)
        if in_code < ON_TOPIC or in_code < _best_coverage(terms, prose):
            return None
        if by_prose.support == "contradicted" and in_code == _best_coverage(terms, prose):
            return None
    # A few statements are what a writer chose to quote, and a reviewer needs them all.
    cited = _deciding_lines(claim, related)
    if len(statements) <= MOST_CITED:
        cited = list(dict.fromkeys([*cited, *(statement.citation for statement in statements)]))
    return Claim(claim, cited, "unchecked", reason=UNREAD)


def _leans_on_code(
    terms: set[str], by_prose: Claim, code: Sequence[Statement], prose: Sequence[Statement]
) -> bool:
    """Whether a verdict cites a whole passage in which only the code has some of these terms."""

    def cited_terms(statements: Sequence[Statement]) -> set[str]:
        texts = [
            statement.text
            for statement in statements
            if any(covers(citation, statement.citation) for citation in by_prose.citations)
        ]
        return terms & term_set(" ".join(texts))

    in_code = cited_terms(code)
    return bool(in_code) and not in_code <= cited_terms(prose)


def _is_disowned(statement: Statement) -> bool:
    """Whether a document shows the code as a change, or as what not to write."""
    if statement.evidence.passage.syntax in ("code", "data"):
        return False
    return language_of(statement) in ("diff", "patch") or denials.may_deny(
        " ".join(statement.context)
    )


def _match(claim: str, code: Sequence[Statement]) -> Claim | None:
    """Decide by a literal value, or else by an exact quote of code or of a comment."""
    readings = [Reading(statement) for statement in code]
    values = [value for reading in readings for value in reading.values()]
    if compared := code_literals.compare(claim, values):
        return compared
    wanted = _as_code(claim)
    for statement in code:
        if wanted in map(_as_code, [statement.text, f"{statement.opening} {statement.text}"]):
            return Claim(claim, [statement.citation], "quoted", judged_by="match")
    for reading in readings:
        for remark in reading.remarks():
            if _repeats(claim, remark):
                return Claim(claim, [remark.citation], "quoted", judged_by="match")
    return None


def _as_code(text: str) -> list[str]:
    """The pieces of a quote. Unlike in prose, case and punctuation matter."""
    return text.replace("`", "").rstrip(". \n").split()


def _repeats(claim: str, remark: Remark) -> bool:
    """Whether the claim is the remark, perhaps after the name of what it describes."""
    said, written = _words(claim), _words(remark.text)
    # What has an equals sign or a bracket is likely code that was commented out.
    if re.search(r"[={};]", remark.text) or not written:
        return False
    if remark.is_top_level and said == written:
        return True
    if not remark.owner:
        return False
    verb, *rest = written
    forms = ([remark.owner, form, *rest] for form in (verb, f"{verb}s", f"{verb}es"))
    return [claim.split(maxsplit=1)[0].strip("`()"), *said[1:]] in forms


def _words(text: str) -> list[str]:
    return text.replace("`", "").casefold().rstrip(".").split()


def _against_prose(
    matched: Claim | None, by_prose: Claim, code: Sequence[Statement]
) -> Claim | None:
    """Say so if a source file denies what a document says. An example in a document cannot."""
    if not matched or matched.holds:
        return None
    files = {s.evidence.source for s in code if s.evidence.passage.syntax in ("code", "data")}
    if matched.citations[0].source not in files:
        return None
    document = by_prose.citations[0].source
    return replace(
        matched,
        citations=[*matched.citations, *by_prose.citations],
        reason=f"Sources disagree. {matched.reason} The claim agrees with {document}.",
    )


def _best_coverage(terms: set[str], statements: Sequence[Statement]) -> float:
    """The largest share of the terms that one statement has."""
    return max(len(terms & _terms_of(statement)) for statement in statements) / len(terms)


def _terms_of(statement: Statement) -> set[str]:
    """Its own terms, and those of the definitions or the lead-in that it comes under."""
    return term_set(" ".join([*(lead.text for lead in statement.governors), statement.text]))


def _deciding_lines(claim: str, code: Sequence[Statement]) -> list[Citation]:
    """Cite the code with most of the claim's names and rarer terms, then that with other names."""
    terms = set(content_terms(claim))
    missing = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`]+`|\w*_\w+", claim))))
    shared = {statement: terms & _terms_of(statement) for statement in code}
    uses = Counter(term for found in shared.values() for term in found)

    def names_in(statement: Statement) -> set[str]:
        return missing.intersection(re.findall(r"\w+", statement.text))

    def rank(statement: Statement) -> tuple[int, float]:
        rarities = [math.log(1 + len(code) / uses[term]) for term in sorted(shared[statement])]
        return len(names_in(statement)), sum(rarities)

    cited: list[Citation] = []
    while len(cited) < MOST_CITED:
        best = max(code, key=rank)
        if cited and not names_in(best):
            break
        cited.append(best.citation)
        missing -= names_in(best)
    return cited
