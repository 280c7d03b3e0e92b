"""A few notes that compile to three linked pages, and short ways to handle those."""

import re
import subprocess

from citevault import ProposedClaim, Quote

NOTES = {
    "tea.md": """# Green tea

Green tea is made from leaves that are not oxidised.

## Brewing

Green tea steeps for two minutes in water from the kettle.

A second infusion of the same leaves tastes sweeter than the first.

## Storage

The leaves keep their aroma for six months in a closed tin.
""",
    "kettle.md": """# Kettle

The kettle is a steel vessel that holds two litres of water.

The kettle is descaled with citric acid on the first Monday of each month.

Its filter must be rinsed under the tap after every descaling.
""",
    "bread.md": """# Sourdough

Sourdough is a bread that is raised by wild yeast.

The dough rests for twelve hours in a cool larder before baking.

A finished loaf goes well with a pot of green tea.
""",
}
STEEPS = "Green tea steeps for two minutes in water from the kettle."
HOLDS = "The kettle is a steel vessel that holds two litres of water."


def claim(text, source="notes/tea.md", quote=None, **more):
    return ProposedClaim(text, [Quote(source, quote or text)], **more)


def swap(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new), encoding="utf-8")


def states(vault):
    return {page.title: page.state for page in vault.wiki.pages().pages}


def said(view):
    return [claim.text for claim in view.claims]


def titles(things):
    return sorted(thing.title for thing in things)


def publish(vault, title, *claims, **more):
    approval = vault.review.approve(vault.wiki.propose(title, claims, **more).id)
    assert approval.refused == []
    return vault.path / approval.published[0].path


def as_of_the_first_release(wiki):
    for file in wiki.glob("*.md"):
        file.write_text(re.sub(r"(?m)^(checksums|origin|concept): .*\n", "", file.read_text()))


def git(vault, *arguments):
    command = ["git", "-C", vault.path, "-c", "user.name=a", "-c", "user.email=a@b", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout
