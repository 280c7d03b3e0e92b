"""Give each statement of a file its pin: the one that it has, a renewed one or a new one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from citevault.checker.draft import Sentence, read_draft
from citevault.context import Context
from citevault.errors import Conflict, InvalidInput
from citevault.evidence.source import Citation, Claim, JudgedBy
from citevault.pins import check
from citevault.pins.checkout import Checkout
from citevault.pins.find_evidence import Finder, Verdict
from citevault.pins.follow import Follower, Outcome
from citevault.pins.lock import Lines, Lock, Pin
from citevault.pins.record import Recorder
from citevault.pins.statements import Stated
from citevault.pins.vault_sources import VaultSources
from citevault.pins.views import PinnedStatement
from citevault.store import versions


@dataclass(frozen=True)
class Decided:
    pin: Pin
    shown: PinnedStatement


class Pinner:
    """Decides the pins of statements. It lasts for one command."""

    def __init__(self, context: Context, checkout: Checkout, lock: Lock, files: list[str]) -> None:
        """`files` are about to be pinned."""
        self._context = context
        self.sources = VaultSources(context.db.read)
        self._follower = Follower(checkout, self.sources, pinned_files={*lock.files, *files})
        self._recorder = Recorder(checkout, self.sources, self._follower)

    def decide(
        self, finder: Finder, stated: Sequence[Stated], wanted: Callable[[Stated], bool]
    ) -> Iterator[Decided]:
        """Decide the `wanted` ones among all of a file's statements."""
        sentences: dict[int, Sentence] | None = None
        for position, each in enumerate(stated):
            if not wanted(each):
                continue
            if kept := self._kept(each):
                yield kept
                continue
            if sentences is None:  # a file in which nothing changed needs no model
                sentences = self._claims_among(stated)
            if position in sentences or (each.pin and each.pin.state == "pinned"):
                alone = Sentence(text=each.text, line=each.line, headings=[*each.under], before=[])
                yield self._judged(finder, each, sentences.get(position, alone))
            else:
                yield self.on_word_of(each, [], judged_by=None)

    def on_word_of(
        self,
        stated: Stated,
        evidence: Sequence[Citation],
        *,
        judged_by: JudgedBy | None,
        judge: str | None = None,
    ) -> Decided:
        """Pin a statement to this evidence. With none, it is recorded as needing none."""
        recorded = tuple(dict.fromkeys(map(self._recorder.lines_of, evidence)))
        pin = Pin(
            file=stated.file,
            statement=stated.text,
            under=stated.under,
            state="pinned" if evidence else "skipped",
            judged_by=judged_by,
            judge=judge,
            evidence=recorded,
        )
        return Decided(pin, self.shown(stated, pin))

    def shown(self, stated: Stated, pin: Pin | None) -> PinnedStatement:
        """Describe a statement as its pin stands now, without judging anything."""
        shown = PinnedStatement(file=stated.file, line=stated.line, text=stated.text, state="open")
        if not pin or pin.state == "open":
            return replace(shown, reason=check.WITHOUT_EVIDENCE if pin else check.NOT_PINNED)
        outcomes = self._outcomes(pin)
        shown = replace(shown, state=pin.state, judged_by=pin.judged_by)
        stale = [outcome for outcome in outcomes if outcome.is_stale]
        if not stale and not pin.was_purged:
            return replace(
                shown,
                citations=[self.sources.as_in_vault(each.new or each.old) for each in outcomes],
            )
        return replace(
            shown,
            state="stale",
            citations=[self.sources.as_in_vault(each.old) for each in outcomes],
            reason=" ".join(map(_what_it_says_now, stale)) or check.PURGED,
            nearest=[self.sources.as_in_vault(each.new) for each in stale if each.new],
        )

    def retain(self, decided: Sequence[Decided]) -> list[str]:
        """Keep the cited versions from being pruned, so that they still open. Returns warnings."""
        claims = [
            Claim(each.shown.text, each.shown.citations, "supported")
            for each in decided
            if each.shown.is_settled
        ]
        return versions.record_citations(self._context.db, "pin", claims)

    def _kept(self, stated: Stated) -> Decided | None:
        """The statement's own pin, if it needs no new verdict."""
        pin = stated.pin
        if not pin or pin.state == "open" or pin.was_purged:
            return None
        # Under other headings the same words may claim something else.
        if pin.under != stated.under and pin.judged_by in ("match", "entailment"):
            return None
        outcomes = self._outcomes(pin)
        if any(outcome.is_stale for outcome in outcomes):
            return None
        evidence = tuple(map(self._brought_up_to_date, pin.evidence, outcomes))
        pin = replace(pin, file=stated.file, under=stated.under, evidence=evidence)
        return Decided(pin, self.shown(stated, pin))

    def _brought_up_to_date(self, lines: Lines, outcome: Outcome) -> Lines:
        """Record lines as they stand now.

        Lines that only moved within their file are left as they are, and the lock with them.
        """
        new = outcome.new
        if not new or (outcome.change == "none" and new.source == lines.name):
            return lines
        if new.digest == lines.digest and lines.path:
            return replace(lines, path=new.source)
        return self._recorder.lines_of(new)

    def _judged(self, finder: Finder, stated: Stated, sentence: Sentence) -> Decided:
        old = stated.pin
        outcomes = self._outcomes(old) if old else []
        if old and any(outcome.is_stale for outcome in outcomes):
            return self._renewed(finder, stated, sentence, replace(old, file=stated.file))
        verdict = self._verdict(finder, sentence, stated.earlier)
        if verdict.evidence:
            try:
                return self.on_word_of(stated, verdict.evidence, judged_by=verdict.judged_by)
            except (Conflict, InvalidInput) as error:
                verdict = Verdict(reason=error.message)
        pin = Pin(file=stated.file, statement=stated.text, under=stated.under, state="open")
        if old and old.state == "pinned":  # what `check` watches is never dropped unasked
            pin = replace(old, file=stated.file, under=stated.under)
        shown = self.shown(stated, pin)
        if shown.state == "open":
            shown = replace(shown, reason=verdict.reason)
        return Decided(pin, replace(shown, nearest=[] if shown.is_settled else verdict.nearest))

    def _verdict(self, finder: Finder, sentence: Sentence, earlier: Pin | None) -> Verdict:
        """Judge a statement, first by the evidence of its `earlier` pin.

        An edited statement most likely rests on what it rested on before.
        """
        outcomes = self._outcomes(earlier) if earlier else []
        places = [self.sources.as_in_vault(outcome.new) for outcome in outcomes if outcome.new]
        if len(places) == 1 and (by_place := finder.judge_by(sentence, places[0])).evidence:
            return by_place
        verdict = finder.judge(sentence)
        others = [cited for cited in verdict.nearest if cited not in places]
        return replace(verdict, nearest=[*places, *others])

    def _renewed(self, finder: Finder, stated: Stated, sentence: Sentence, old: Pin) -> Decided:
        """Renew a pin only if what replaced each changed piece of evidence bears the statement out.

        An old changelog that still has the old figure must not hide that the code has a new one.
        """
        evidence: list[Lines] = []
        judged_by = old.judged_by
        for lines, outcome in zip(old.evidence, self._outcomes(old), strict=True):
            if not outcome.is_stale:
                evidence.append(self._brought_up_to_date(lines, outcome))
                continue
            verdict = self._by_new_evidence(finder, sentence, outcome)
            if not verdict.evidence:
                shown = self.shown(stated, old)
                return Decided(old, replace(shown, nearest=shown.nearest or verdict.nearest))
            evidence += map(self._recorder.lines_of, verdict.evidence)
            judged_by = verdict.judged_by
        pin = replace(old, judged_by=judged_by, judge=None, evidence=tuple(dict.fromkeys(evidence)))
        shown = self.shown(stated, pin)
        return Decided(pin, replace(shown, state="renewed") if shown.is_settled else shown)

    def _by_new_evidence(self, finder: Finder, sentence: Sentence, outcome: Outcome) -> Verdict:
        now = self.sources.as_in_vault(outcome.new or outcome.old)
        if outcome.new and (outcome.is_edit or outcome.change == "context"):
            return finder.judge_by(sentence, now)
        return finder.judge(
            sentence, in_source=now.source if self.sources.current(now.source) else None
        )

    def _outcomes(self, pin: Pin) -> list[Outcome]:
        return [self._follower.follow(lines, pin.statement) for lines in pin.evidence]

    def _claims_among(self, stated: Sequence[Stated]) -> dict[int, Sentence]:
        """By position, the statements that state something, each with the words around it."""
        draft = read_draft(self._context.encoders, [each.statement for each in stated])
        by_line: dict[int, list[Sentence]] = {}
        for sentence in draft.claims:
            by_line.setdefault(sentence.line, []).append(sentence)
        return {
            position: sentence
            for position, each in enumerate(stated)
            for line in range(each.line, each.last_line + 1)
            for sentence in by_line.get(line, [])
            if each.text.endswith(sentence.text)  # a greeting may have been cut from its start
        }


def _what_it_says_now(outcome: Outcome) -> str:
    now = " ".join(outcome.new.quote.split()) if outcome.new and outcome.change == "words" else ""
    return outcome.message if now in outcome.message else f"{outcome.message} It says: {now}"
