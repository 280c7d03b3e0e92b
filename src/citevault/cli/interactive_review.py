"""Review in a terminal: show each item, and ask what to do with it."""

import re

import click

from citevault.cli.findings import say_claim, say_diff, say_findings
from citevault.cli.terminal import (
    print_error,
    say,
    say_quote,
    say_reference,
    say_warnings,
    say_wrapped,
)
from citevault.errors import CitevaultError
from citevault.evidence.source import Support
from citevault.regexes import lazy_regex
from citevault.review.inbox import Approval, Inbox, ItemView

_CHOICES = "(a)pprove, (e)dit, (o)verrule, (r)eject, (d)rop for good, (l)ines, (s)kip, (q)uit"
_FOOTNOTE = lazy_regex(r"\n[-+ ]\[\^\d+\]: .+, sha256:[0-9a-f]+$", re.MULTILINE)


def review_each(inbox: Inbox) -> int:
    """Ask for a decision on each pending item, until the person quits."""
    waiting = inbox.items().items
    for number, entry in enumerate(waiting, 1):
        say(f"\n── {number} of {len(waiting)} ──", dim=True)
        if not _decide(inbox, inbox.show(entry.id)):
            break
    say(f"Still to review: {len(inbox.items().items)}.", bold=True)
    return 0


def say_item(view: ItemView, *, quotes: bool = True) -> None:
    """Print an item. Without `quotes`, leave out its footnotes and its verbatim claims."""
    say(f"{view.title}  ({view.kind} {view.id} by {view.author}, {view.state})", bold=True)
    # Any edit of a source changes the digest in each footnote, which would bury the sentences.
    diff = view.diff if quotes else _FOOTNOTE.sub("", view.diff)
    say_diff(diff)
    if diff != view.diff:
        say("The footnotes are left out; (l)ines shows them.", dim=True)
    say()
    for number, claim in enumerate(view.claims, 1):
        if claim.support != "quoted" or claim.judged_by == "person":
            say_claim(claim, f"{number}. ")
        elif quotes:
            say_wrapped(f"{number}. {claim.text}")
            for citation in claim.citations:
                say_reference(citation, "    ")
                say_quote(citation, "    ")
    for patch in view.patches:
        say(f"\nWhat the case saw: {patch.source.partition('/')[2]}", bold=True)
        for label, line in patch.labelled():
            say(f"{label:>6} │{line}", dim=not line.startswith(("+", "-")))
    say_findings(view.findings, with_page=False)
    passes = ", ".join(f"{name} {result}" for name, result in view.passes.items())
    score = "" if view.score is None else f"Score {view.score:g}. "
    say(f"{score}Audit: {passes}.", bold=True)
    for obstacle in view.obstacles:
        say_wrapped(f"It cannot be approved: {obstacle}", fg="red")
    if view.reason:
        say_wrapped(f"{view.decided_by}: {view.reason}")
    if view.successor:
        say(f"Item {view.successor} took its place.")


def say_approval(approval: Approval) -> None:
    for page in approval.published:
        say(f"published {page.path}" if page.path else f"approved {page.id}")
        for old in page.supersedes:
            say(f"  superseded memory {old}")
    for refusal in approval.refused:
        say(f"refused {refusal.id}  {refusal.title}", fg="red")
        for reason in refusal.reasons:
            say_wrapped(reason, "  ")
    if not approval.published and not approval.refused:
        say("Nothing awaits review.")


def edit_in_editor(inbox: Inbox, view: ItemView) -> ItemView:
    """Open the item in the person's editor, again after each refusal. Returns the edited item."""
    text = view.text
    while True:
        edited = click.edit(text, extension=".md")
        if edited is None or edited == view.text:
            return view
        text = edited
        try:
            return inbox.edit(view.id, text)
        except CitevaultError as error:
            print_error(error, as_json=False)
            click.confirm("Open your text again, to mend it or copy it?", default=True, abort=True)


def _decide(inbox: Inbox, view: ItemView) -> bool:
    """Prompt until the item is decided or skipped. Returns False if the person quits."""
    # A quote is its own evidence, so its lines are shown only on request.
    say_item(view, quotes=False)
    while view.state == "pending":
        choice = click.prompt(_CHOICES, type=click.Choice([*"aeordlsq"]), show_choices=False)
        if choice == "s":
            return True
        if choice == "q":
            return False
        try:
            view = _act(inbox, view, choice)
        except CitevaultError as error:
            print_error(error, as_json=False)
    return True


def _act(inbox: Inbox, view: ItemView, choice: str) -> ItemView:
    """Carry out one choice, and return the item as it is afterwards."""
    if choice in ("r", "d"):
        rejected = inbox.reject(view.id, click.prompt("Why"), drop=choice == "d")
        say_warnings(rejected.warnings)
        return rejected
    if choice == "a":
        _approve(inbox, view)
        return inbox.show(view.id)
    if choice == "e":
        view = edit_in_editor(inbox, view)
    if choice == "o":
        number = click.prompt("The claim's number", type=int)
        holds = click.confirm("Do its lines bear it out?", default=True)
        support: Support = "supported" if holds else "unsupported"
        view = inbox.overrule(view.id, number, click.prompt("Why"), support=support)
        say_warnings(view.warnings)
    say_item(view, quotes=choice == "l")
    return view


def _approve(inbox: Inbox, view: ItemView) -> None:
    override = None
    if any(finding.blocks for finding in view.findings):
        question = "Your reason to override the blocking findings, or nothing to go back"
        override = click.prompt(question, default="", show_default=False)
        if not override:
            return
    keep_both = False
    if any(finding.code == "conflict" for finding in view.findings):
        keep_both = not click.confirm("Supersede what it conflicts with?", default=True)
    approval = inbox.approve(view.id, override=override, keep_both=keep_both)
    say_approval(approval)
    say_warnings(approval.warnings)
