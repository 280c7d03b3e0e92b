"""Read a page or a draft from its file alone, as in a clone. Its footnotes are left unbound."""

import re
from collections import Counter
from dataclasses import replace
from itertools import product
from pathlib import PurePosixPath
from typing import Any, get_args

from citevault.evidence import links
from citevault.evidence.context import SEPARATOR
from citevault.evidence.source import BY_HAND, TOMBSTONE, ClaimKind, JudgedBy, Support
from citevault.wiki.text import checksums, front_matter, merging, names, pagefile, unlisted
from citevault.wiki.text.content import LABEL, PURGED, Content, Sentence, Verdict
from citevault.wiki.text.pagefile import Front

_CALCULATION = re.compile(r" \(Calculation: (.+)\)$")
_COPIED = (
    "author",
    "approver",
    "model",
    "model_digest",
    "template_version",
    "template_digest",
    "concept",
)


def content_of(text: str, stem: str, draft: str | None = None) -> Content:
    """Read what a file says, which of that was generated, and the verdicts on it.

    `stem` is the file's name without its suffix. `draft` is the item's id, if it is a draft's file.
    """
    known = {"draft": draft} if draft else {}
    front = pagefile.front_of(text, provenance=known)
    content = pagefile.parse(text, Content(stem, "", ""), known)
    related = links.links_in(" ".join(front.listed("related")))
    content = replace(
        content,
        title=_title(content, stem),
        related=[link.name for link in related],
        checksums=[*content.checksums, *front.checksums],
    )
    content = _by_checksums(content, front) if front.checksums else _by_hash(content, front)
    unlinked = _without_generated_links(content)
    if unlinked.hash == front.get("hash"):
        content = unlinked
    tombstones = {s.key: PURGED for s in content.sentences if s.claim.text == TOMBSTONE}
    return _with_quotes(replace(content, verdicts=content.verdicts | tombstones))


def provenance_of(front: Front, content: Content) -> dict[str, Any]:
    """Rebuild a page's provenance from its front matter."""
    provenance: dict[str, Any] = {key: front.get(key) for key in _COPIED if front.get(key)}
    audited = (line.partition(" ") for line in front.listed("audit"))
    provenance["passes"] = {name: result for name, _, result in audited}
    if confidence := front.get("confidence"):
        provenance["confidence"] = float(confidence)
    # A page of unknown origin is repaired when it turns stale, which drops nothing else from it.
    origin = front.get("origin") or None
    if not origin and content.generated:
        origin = "proposal"
    written = any(verdict.support != "quoted" for verdict in content.verdicts.values())
    return provenance | {"origin": origin, "authored": written or origin != "compile"}


def _title(content: Content, stem: str) -> str:
    """Choose the first heading if the file is named for it, since a name lacks some characters."""
    for heading in content.headings[:1]:
        name = PurePosixPath(names.file_path("", heading, ())).stem
        if name in (stem, stem.rstrip("0123456789").removesuffix(" ")):
            return names.tidy(heading)[: names.TITLE_CHARS]
    return stem


def _by_checksums(content: Content, front: Front) -> Content:
    """Tell the generated text and the verdicts by the checksums that the file lists."""
    listed = set(front.checksums)
    unused = Counter(front.checksums)

    def is_generated(piece: str) -> bool:
        if LABEL.sub("", piece).lstrip("# ") == TOMBSTONE:  # it may have been put in just now
            return True
        # Counted, since a person may repeat a generated line.
        unused[checksums.of_text(piece)] -= 1
        return unused[checksums.of_text(piece)] >= 0

    content = replace(content, generated=merging.only(_unlinked(content.body), is_generated))
    verdicts = {}
    for possible in content.possible_claims():
        for sentence, support in product(possible, get_args(Support)):
            if checksums.of_verdict(sentence, support) in listed:
                verdicts[sentence.key] = _verdict(sentence, support, listed)
    content = replace(content, verdicts=verdicts)
    usual = [s for s in content.sentences if s.labels and not content.by_hand(s)]
    quoted = {sentence.key: _verdict(sentence, "quoted", listed) for sentence in usual}
    return replace(content, verdicts=quoted | verdicts)


def _verdict(sentence: Sentence, support: Support, listed: set[str]) -> Verdict:
    """Complete a verdict with what the sentence's words and the listed checksums tell."""
    judges = (by for by in get_args(JudgedBy) if checksums.of_judge(sentence, by) in listed)
    calculation = _CALCULATION.search(sentence.claim.text)
    return Verdict(
        support=support,
        kind=_kind(sentence),
        judged_by=next(judges, None),
        calculation=calculation[1] if calculation else None,
    )


def _by_hash(content: Content, front: Front) -> Content:
    """Judge a file without checksums. If it shows any edit, all of it counts as a person's.

    Its quotes get their verdict when they are found in their source.
    """
    unchecked = Verdict("unchecked", reason=BY_HAND)
    longest = [possible[0] for possible in content.possible_claims()]
    whole = replace(content, verdicts={sentence.key: unchecked for sentence in longest})
    if not _is_unedited(whole, front):
        rows = [sentence for sentence in longest if len(sentence.labels) > 1]
        return replace(content, verdicts={sentence.key: unchecked for sentence in rows})
    support: Support = "supported" if "support passed" in front.listed("audit") else "unchecked"
    written = [s for s in longest if any(cited.quote for cited in s.claim.citations)]
    verdicts = whole.verdicts | {s.key: Verdict(support, _kind(s)) for s in written}
    return replace(content, generated=_unlinked(content.body), verdicts=verdicts)


def _is_unedited(content: Content, front: Front) -> bool:
    """Whether it still has its hash, and has nothing but headings and cited claims."""
    entries = front_matter.entries(content.own_keys)
    theirs = [entry for entry in entries if entry.key not in ("related", *unlisted.NAMES)]
    written = replace(content, body=_unlinked(content.body), own_keys=front_matter.text_of(theirs))
    lines = [line for line in written.body.split("\n") if line.strip()]
    return (
        written.hash == front.get("hash")
        and all(claim.citations for claim in content.claims)
        and all(line.startswith("#") or line.endswith("]") for line in lines)
    )


def _kind(sentence: Sentence) -> ClaimKind:
    kinds = (k for k in get_args(ClaimKind) if sentence.claim.text.startswith(f"{k.title()}: "))
    return next(kinds, "observation")


def _unlinked(body: str) -> str:
    return links.rewrite(body, lambda link: link.label)


def _without_generated_links(content: Content) -> Content:
    """Turn the generated links back into mentions, from which they are made again."""
    generated = [sentence for sentence in content.sentences if not content.by_hand(sentence)]
    mentions = []

    def unlink(link: links.Link) -> str:
        if not any(sentence.start <= link.start < sentence.end for sentence in generated):
            return link.written
        mentions.extend([link.name, link.label])
        return link.label

    body = links.rewrite(content.body, unlink)
    return replace(content, body=body, mentions=list(dict.fromkeys(mentions)))


def _with_quotes(content: Content) -> Content:
    """Fill in each quote from its sentence, since a quote's footnote does not repeat the words."""
    notes = dict(content.notes)
    for sentence in content.sentences:
        is_quote = sentence.claim.support == "quoted" or not content.by_hand(sentence)
        if not is_quote or sentence.claim.text == TOMBSTONE:
            continue
        for label in sentence.labels:
            if label in notes and not notes[label].quote:
                *context, _ = sentence.claim.text.split(SEPARATOR)
                notes[label] = replace(notes[label], quote=sentence.claim.text, context=context)
    return replace(content, notes=notes)
