"""Find the names of other pages in a body, and link the first mention of each."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping

from citevault.evidence.context import SEPARATOR
from citevault.evidence.links import links_in
from citevault.evidence.syntax.markdown import CODE_SPAN
from citevault.wiki.text import names
from citevault.wiki.text.content import FENCE, Content

_NOT_PROSE = re.compile(rf"{CODE_SPAN}|\[\[[^\[\]]*\]\]|\[[^\[\]]*\](?:\([^()]*\))?|\b\w+://\S+")


def mentioned(content: Content, known: Iterable[str]) -> list[str]:
    """Return those of the `known` names that the generated sentences have, except its own."""
    by_key = {names.key(name): name for name in known}
    own = {names.key(name) for name in (content.title, *content.aliases)}
    found = _occurrences(content, by_key.keys() | own)
    return list(dict.fromkeys(by_key[key] for _, _, key in found if key not in own))


def linked(content: Content, targets: Mapping[str, str]) -> str:
    """Return the body with links. `targets` says what some of its mentions link to."""
    if not targets:
        return content.body
    by_key = {names.key(name): target for name, target in targets.items()}
    exact_names = set(map(names.fold, targets))
    already_linked = {link.target for link in links_in(content.body)}
    known_keys = {names.key(name) for name in (content.title, *content.aliases, *content.mentions)}
    pieces, at = [], 0
    for start, end, key in _occurrences(content, known_keys):
        target, label = by_key.get(key), content.body[start:end]
        if (
            target
            and target not in already_linked
            and _means_the_page(content.body, start, end, exact_names)
        ):
            already_linked.add(target)
            link = f"[[{target}]]" if target == label else f"[[{target}|{label}]]"
            pieces += [content.body[at:start], link]
            at = end
    return "".join([*pieces, content.body[at:]])


def _means_the_page(text: str, start: int, end: int, exact_names: Container[str]) -> bool:
    """Whether a mention is meant as a name, unlike "to view" or "Board" in "Board Games"."""
    label = text[start:end]
    if label[0].isupper() and re.match(r" [A-Z]", text[end : end + 2]):
        return False
    before = text[max(start - 2, 0) : start]
    capital_inside = label[0].isupper() and re.fullmatch(r"[a-z,] ", before)
    return " " in label or names.fold(label) in exact_names or bool(capital_inside)


def _occurrences(content: Content, keys: Container[str]) -> Iterator[tuple[int, int, str]]:
    """Find names in the generated sentences. A person's are left as they wrote them."""
    for sentence in content.sentences:
        raw = content.body[sentence.start : sentence.end]
        if not content.by_hand(sentence) and not raw.startswith(FENCE):
            prose = _NOT_PROSE.sub(lambda match: "\0" * len(match[0]), raw)
            own_words = raw.rfind(SEPARATOR)  # a name in a quote's context is no mention
            for start, end, key in names.occurrences(prose, keys):
                if start > own_words:
                    yield sentence.start + start, sentence.start + end, key
