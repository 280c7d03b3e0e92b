"""Any order of edits, moves, deletions, compiles and reviews keeps the wiki's promises."""

import itertools
import tempfile
from pathlib import Path

from databases import another_database
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from kitchen import said

from citevault import Vault

FACTS = {
    "Kettle": ["The kettle holds {} litres of water.", "The kettle is descaled every {} weeks."],
    "Oven": ["The oven reaches {} degrees at most.", "The oven stands {} steps from the kettle."],
    "Larder": ["The larder has {} shelves of pine.", "The larder is cleared out every {} days."],
}
subjects, choices = st.sampled_from(list(FACTS)), st.integers(0, 5)


class Lifecycle(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.notes = Path(self.scratch.name, "notes")
        self.notes.mkdir()
        self.facts = {name: [fact.format(2) for fact in facts] for name, facts in FACTS.items()}
        self.files = {name: self.notes / f"{name}.md" for name in FACTS}
        self.written, self.by_hand, self.approved = {}, {}, set()
        self.serial = itertools.count()
        for name in FACTS:
            self.save(name)
        another_database()
        self.vault = Vault.open(Path(self.scratch.name, "vault"), create=True)
        self.vault.add(self.notes, embed=False)
        self.compile()
        self.approve(0)

    def teardown(self):
        assert self.vault.doctor().problems == []
        self.vault.close()
        self.scratch.cleanup()

    def save(self, name, padding=0):
        self.written[name] = f"# {name}\n\n" + "\n" * padding + "\n\n".join(self.facts[name])
        self.files[name].write_text(self.written[name])

    def pages(self):
        return [self.vault.wiki.page(page.id) for page in self.vault.wiki.pages().pages]

    @rule(name=subjects, at=st.integers(0, 1), number=st.integers(2, 4), padding=choices)
    def edit(self, name, at, number, padding):
        if name in self.files:
            self.facts[name][at] = FACTS[name][at].format(number)
            self.save(name, padding)

    @rule(name=subjects)
    def move(self, name):
        if name in self.files:
            self.files[name] = self.files[name].rename(self.notes / f"{next(self.serial)}.md")

    @precondition(lambda self: len(self.files) > 1)
    @rule(name=subjects)
    def delete(self, name):
        if name in self.files:
            self.files.pop(name).unlink()
            del self.facts[name]

    @rule()
    def compile(self):
        assert self.vault.wiki.compile().failed == []

    @rule(choice=choices, at_the_end=st.booleans())
    def edit_by_hand(self, choice, at_the_end):
        pages = self.pages()
        page, mine = pages[choice % len(pages)], f"My remark has the mark x{next(self.serial)}."
        file, title = self.vault.path / page.path, f"# {page.title}\n"
        text = file.read_text()
        file.write_text(
            f"{text}\n{mine}\n" if at_the_end else text.replace(title, f"{title}\n{mine}\n")
        )
        self.by_hand[mine] = page.id

    @rule(choice=choices)
    def approve(self, choice):
        if items := self.vault.review.items().items:
            view = self.vault.review.show(items[choice % len(items)].id)
            for page in self.vault.review.approve(view.id).published:
                self.approved |= {*said(view)}
                assert self.vault.wiki.page(page.id).state == "current"

    @rule(choice=choices)
    def reject(self, choice):
        if items := self.vault.review.items().items:
            self.vault.review.reject(items[choice % len(items)].id, "Not now.")

    @invariant()
    def promises_hold(self):
        found = {(finding.page, finding.claim) for finding in self.vault.check().findings}
        true = {fact for facts in self.facts.values() for fact in facts}
        pages = self.pages()
        claims = [(page, c) for page in pages for c in page.claims if c.text not in self.by_hand]
        for _, claim in claims:
            assert claim.text in self.approved, "Only what a person admitted is published."
            [cited] = claim.citations
            lines = (cited.start_line, cited.end_line)
            assert (
                cited.quote in self.vault.read(cited.source, digest=cited.digest, lines=lines).text
            )
        assert found == {(page.title, c.text) for page, c in claims if c.text not in true}
        for mine, page_id in self.by_hand.items():
            [page] = [page for page in pages if page.id == page_id]
            assert (self.vault.path / page.path).read_text().count(mine) == 1
        assert all(file.read_text() == self.written[name] for name, file in self.files.items())


TestLifecycle = Lifecycle.TestCase
TestLifecycle.settings = settings(max_examples=25, stateful_step_count=30)
