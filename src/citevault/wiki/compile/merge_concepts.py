"""Merge the names that the sources put forward into concepts, the most salient first."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from citevault.wiki.compile.boilerplate import is_concept
from citevault.wiki.compile.concepts_by_rule import bare
from citevault.wiki.compile.mentions import DATED
from citevault.wiki.compile.scan_sources import ScannedSource
from citevault.wiki.compile.senses import is_index
from citevault.wiki.text import names

# A title or heading that this many sources have is part of a template.
TEMPLATE = 5
# A source this long holds more than a page, so its sections are concepts too.
LONG_SOURCE = 12_000
MOST_HOMES = 3
MOST_ALIASES = 5
MOST_RELATED = 8


@dataclass(frozen=True)
class Concept:
    namespace: str
    title: str
    aliases: Sequence[str] = ()
    related: Sequence[str] = ()
    homes: Sequence[int] = ()
    """The sources that have it as their subject."""
    salience: float = 0
    vouched: bool = False
    """A model or a person named it, so one statement about it is enough for a page."""

    @property
    def keys(self) -> set[str]:
        return {names.key(name) for name in (self.title, *self.aliases)}


@dataclass
class _Tally:
    """How the sources use one name."""

    spellings: Counter[str] = field(default_factory=Counter)
    homes: list[ScannedSource] = field(default_factory=list)
    sections: list[ScannedSource] = field(default_factory=list)
    links: dict[int, int] = field(default_factory=dict)
    """The linking sources' ids, by the hash of the line."""
    uses: set[int] = field(default_factory=set)
    defined: int = 0
    by_model: int = 0
    aliases: Counter[str] = field(default_factory=Counter)
    related: Counter[str] = field(default_factory=Counter)


class _Tallies:
    """The tallies of all names in one namespace."""

    def __init__(self, sources: Sequence[ScannedSource]) -> None:
        self.by_key: dict[str, _Tally] = defaultdict(_Tally)
        self.inbound: Counter[int] = Counter()
        self._long_forms = _long_forms(sources)
        self._targets = _targets(sources)
        for source in sources:
            self._count(source)
        for source in sources:
            self._count_links(source)

    def _of(self, name: str, weight: int = 1) -> _Tally:
        """Count a spelling of a name, and return its tally. A short form counts as its long one."""
        long_form = self._long_forms.get(names.key(name))
        tally = self.by_key[names.key(long_form or name)]
        tally.spellings[long_form or name] += weight
        if long_form:
            tally.aliases[name.removesuffix("s")] += 1
        return tally

    def _count(self, source: ScannedSource) -> None:
        by_rule = source.by_rule
        if is_concept(by_rule.title):
            tally = self._of(by_rule.title, weight=1000)
            tally.homes.append(source)
            tally.aliases.update(dict.fromkeys(by_rule.aliases, 100))
        for heading in by_rule.headings:
            self._of(heading).sections.append(source)
        for name in by_rule.defined:
            self._of(name).defined += 1
        for name, block in by_rule.phrases:
            self._of(name).uses.add(block)
        for name, found in {concept["name"]: concept for concept in source.by_model}.items():
            tally = self._of(name)
            tally.by_model += 1
            tally.aliases.update(found["aliases"])
            tally.related.update(found["related"])

    def _count_links(self, source: ScannedSource) -> None:
        for label, target, line in source.by_rule.links:
            home = self._targets.get(target) or self._targets.get(names.fold(target))
            if home and home is not source:
                self.inbound[home.id] += 1
            if home and is_concept(home.by_rule.title):
                tally = self._of(home.by_rule.title, weight=0)
                if home is not source:
                    tally.links[line] = source.id
            elif not home and target and "/" not in target and is_concept(target):
                self._of(target).links[line] = source.id  # a note that is yet to be written
            elif is_concept(label):
                self._of(label).uses.add(line)


def rank(sources: Sequence[ScannedSource]) -> list[Concept]:
    """Return the concepts of these sources, the most salient first."""
    found = []
    for namespace in sorted({source.namespace for source in sources}):
        tallies = _Tallies([source for source in sources if source.namespace == namespace])
        concepts = [_concept(namespace, tally, tallies) for tally in tallies.by_key.values()]
        found += _distinct([concept for concept in concepts if concept.salience > 0])
    return sorted(found, key=_order)


def _order(concept: Concept) -> tuple[float, str]:
    return -concept.salience, concept.title


def _concept(namespace: str, tally: _Tally, tallies: _Tallies) -> Concept:
    title = bare(min(tally.spellings, key=lambda name: (-tally.spellings[name], name)))
    homes = sorted(tally.homes, key=lambda home: -tallies.inbound[home.id])
    # Another source's title is that source's concept, whatever this one claims.
    aliases = {
        names.key(alias): alias
        for alias, _ in reversed(tally.aliases.most_common(MOST_ALIASES))
        if (other := tallies.by_key.get(names.key(alias))) is None or not other.homes
    }
    return Concept(
        namespace=namespace,
        title=title,
        aliases=sorted(a for key, a in aliases.items() if key != names.key(title)),
        related=[name for name, _ in tally.related.most_common(MOST_RELATED)],
        homes=[home.id for home in homes[:MOST_HOMES]],
        salience=_salience(title, tally) if is_concept(title) else 0,
        vouched=bool(tally.by_model),
    )


def _salience(title: str, tally: _Tally) -> float:
    """Score how much a name deserves a page. It is zero if one source uses it in passing."""
    linking = len(set(tally.links.values()))
    uses = len(tally.uses)
    has_home = 0 < len(tally.homes) < TEMPLATE
    has_section = 0 < len(tally.sections) < TEMPLATE
    has_chapter = has_section and any(
        source.by_rule.size > LONG_SOURCE for source in tally.sections
    )
    spoken_of = linking + uses >= (2 if has_section or tally.defined else 3)
    if not (has_home or has_chapter or tally.by_model or spoken_of):
        return 0
    spread = math.log1p(linking) + 0.6 * math.log1p(uses) + math.log1p(tally.by_model)
    size = max((source.by_rule.size for source in tally.homes), default=0)
    explained = 0.0
    if has_home:
        explained = 2 + 0.5 * min(size / 4000, 1)
    elif has_section:
        explained = 0.3
    explained += 0.5 * min(tally.defined, 2)
    if tally.defined and not has_home:  # a term of art, and more so if it has a short form
        explained += 0.25 * math.log1p(uses) * (1 if tally.aliases else 0.5)
    # A year marks a record, such as a report or minutes, rather than a subject.
    return (0.1 + spread + explained) * (0.4 if DATED.search(title) else 1)


def _distinct(concepts: list[Concept]) -> list[Concept]:
    """Drop the concepts that are another name of a more salient one."""
    kept, taken = [], set[str]()
    for concept in sorted(concepts, key=_order):
        if names.key(concept.title) not in taken:
            kept.append(concept)
            taken |= concept.keys
    return kept


def _long_forms(sources: Sequence[ScannedSource]) -> dict[str, str]:
    """Map each short form to its long one, where most of the sources agree on that."""
    given: dict[str, Counter[str]] = defaultdict(Counter)
    for source in sources:
        for long_form, short in source.by_rule.short_forms:
            given[names.key(short)][long_form] += 1
    agreed = {}
    for short, forms in given.items():
        [(commonest, _)] = forms.most_common(1)
        votes = sum(n for form, n in forms.items() if names.key(form) == names.key(commonest))
        if 2 * votes > forms.total():
            agreed[short] = commonest
    return agreed


def _targets(sources: Sequence[ScannedSource]) -> dict[str, ScannedSource]:
    """Map what a link may call a source (its name, its note's or its folder's) to that source."""
    targets = {}
    for source in sources:
        path = PurePosixPath(source.name)
        targets[source.name] = targets[names.fold(path.stem)] = source
        if is_index(path):
            targets[str(path.parent)] = source
    return targets
