"""Recognise our front matter by its form, in a file without checksums, as 0.1.0 wrote them."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from citevault.evidence.links import links_in
from citevault.wiki.text import footnotes, front_matter, names
from citevault.wiki.text.content import Content
from citevault.wiki.text.front_matter import Entry

NAMES = ("author", "approver", "model")
"""The keys whose values have no form that a person's would not have."""

_DIGEST = "(sha256:)?[0-9a-f]{12,64}"
_FORMS = {
    "id": "[0-9a-f]{10}",
    "hash": "sha256:[0-9a-f]{64}",
    "revision": "[0-9]+",
    "maturity": "established|refining|seed|disputed",
    "confidence": r"[01](\.[0-9]+)?",
    "guard": "protected|frozen",
    "origin": "compile|proposal|answer|case|stub",
    "author": "owner|outside",
    "approver": r"owner|policy|.* \(automatic\)",
    "model_digest": _DIGEST,
    "template_version": r"page@.+ \+ page_\w+@.+",
    "template_digest": _DIGEST,
    "audit": "(structure|support|adversarial) (passed|failed|not run)",
    "time": r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\+00:00",
}


def generated(text: str, base: Content, provenance: Mapping[str, Any]) -> list[Entry]:
    """Return the entries that we wrote. In doubt an entry is the person's, so that it is kept."""
    theirs = front_matter.entries(base.own_keys)
    entries = [entry for entry in front_matter.of_file(text) if entry not in theirs]
    if "draft" in provenance:
        return [entry for entry in entries if entry.value == provenance["draft"]][:1]
    formed = [entry for entry in entries if _has_its_form(entry)]
    # A person may have taken over one of these, and will not have written three by chance.
    if len({entry.key for entry in formed} & {"id", "hash", "revision", "time"}) < 3:
        return []
    notes = [note[1] for note in map(footnotes.read, text.split("\n")) if note]
    sources = {cited.source for cited in (*notes, *base.notes.values())}
    return [
        entry for entry in entries if entry in formed or _is_known(entry, base, provenance, sources)
    ]


def _has_its_form(entry: Entry) -> bool:
    form = _FORMS.get(entry.key or "")
    if not form or not entry.value:
        return False
    items = entry.value if isinstance(entry.value, list) else [entry.value]
    return all(re.fullmatch(form, item) for item in items)


def _is_known(
    entry: Entry, base: Content, provenance: Mapping[str, Any], sources: Collection[str]
) -> bool:
    if entry.key in NAMES:
        return entry.value is not None and entry.value == provenance.get(entry.key)
    if not isinstance(entry.value, list) or not entry.value:
        return False
    if entry.key == "related":
        linked = {names.fold(link.name) for link in links_in(" ".join(entry.value))}
        return len(linked) == len(entry.value) and linked <= {*map(names.fold, base.related)}
    return entry.key == "sources" and all(name in sources for name in entry.value)
