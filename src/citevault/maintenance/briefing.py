"""Brief an agent that starts work: its memories, then an outline of the vault, within a budget."""

from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import accumulate, zip_longest

from citevault.context import Context
from citevault.evidence import token_estimate
from citevault.evidence.escaping import printable
from citevault.memory import brief as memories
from citevault.store import Transaction, marks
from citevault.wiki import views as pages

# If the memories could fill the budget, the outline still gets this share of it.
OUTLINE_SHARE = 1 / 3
# Nobody skims a longer line, however large the budget.
MOST_NAMES = 50


@dataclass(frozen=True)
class _Line:
    """A line of the outline: a label, and as many of the names as there is room for."""

    label: str
    names: list[str]

    def text(self, shown: int) -> str:
        names = self.names[:shown]
        if names and shown < len(self.names):
            names.append(f"and {len(self.names) - shown:,} more")
        listed = f": {', '.join(names)}" if names else ""
        return " ".join(printable(f"- {self.label}{listed}").split()) + "\n"


def brief(context: Context, project: str | None, budget: int) -> memories.Brief:
    """Give the memories first call on the budget, and the outline what they leave."""
    memories.validate_budget(budget)
    with context.db.read() as tx:
        head, lines = _contents(tx, context.principal.visibilities)
    reserved = token_estimate.estimate(_outline(head, lines, int(budget * OUTLINE_SHARE)))
    briefing = memories.brief(context, project, max(budget - reserved, memories.LEAST_BUDGET))
    text = briefing.text + _outline(head, lines, budget - briefing.tokens)
    return replace(briefing, text=text, tokens=token_estimate.estimate(text))


def _contents(tx: Transaction, visibilities: tuple[str, ...]) -> tuple[str, list[_Line]]:
    """Describe what the reader may see: a line of totals, and the others, most telling first."""
    visible = f"s.visibility IN ({marks(visibilities)})"
    files = f"s.kind = 'file' AND s.state = 'current' AND {visible}"
    names = [
        name for (name,) in tx.rows(f"SELECT name FROM sources s WHERE {files}", *visibilities)
    ]
    tags = tx.rows(
        f"SELECT tag FROM tags JOIN sources s ON s.id = source_id WHERE {files}"
        " GROUP BY tag ORDER BY count(*) DESC, tag",
        *visibilities,
    )
    projects = tx.rows(
        "SELECT min(project), count(*) FROM memories s WHERE state = 'committed'"
        f" AND project_key != '' AND {visible} GROUP BY project_key ORDER BY max(number) DESC",
        *visibilities,
    )
    titles = [
        page.title if page.state == "current" else f"{page.title} ({page.state})"
        for page in pages.listing(tx, "all")
    ]
    lines = [
        _Line(
            "Projects, each with memories of its own",
            [f"{name} ({count:,})" for name, count in projects],
        ),
        _Line("Wiki pages", titles),
        _Line("Tags", [tag for (tag,) in tags]),
    ]
    head = f"In the vault: {_counted(len(names), 'file')}, {_counted(len(titles), 'wiki page')}.\n"
    return head, [*(line for line in lines if line.names), *_folders(names)]


def _folders(sources: list[str]) -> list[_Line]:
    """Make a line for each folder: the outer ones first, and of those the larger."""
    own_files = defaultdict(list)
    totals: Counter[str] = Counter()
    for source in sorted(sources):
        *folders, name = source.split("/")
        own_files["/".join(folders)].append(name)
        totals.update("/".join(folders[:depth]) for depth in range(1, len(folders) + 1))
    ranked = sorted(totals, key=lambda folder: (folder.count("/"), -totals[folder], folder))
    lines = [
        _Line(f"{folder}/ ({_counted(totals[folder], 'file')})", own_files[folder])
        for folder in ranked
    ]
    if own_files[""]:
        lines.insert(0, _Line(f"In no folder ({len(own_files['']):,})", own_files[""]))
    return lines


def _outline(head: str, lines: list[_Line], budget: int) -> str:
    """Fill half of the budget with lines, and the rest with their names, taken in turns."""
    tail = "({:,} more lines were left out. A larger budget shows them.)\n"
    room = budget - token_estimate.estimate(head)
    if room < 0:
        return ""
    costs = [token_estimate.estimate(line.text(0)) for line in lines]
    count = len(lines)
    if sum(costs) > room // 2:
        room -= token_estimate.estimate(tail.format(count))
        if room < 0:
            return head
        count = bisect_right(list(accumulate(costs)), room // 2)
    shown = _share_out(lines[:count], room - sum(costs[:count]))
    text = head + "".join(line.text(names) for line, names in zip(lines, shown, strict=False))
    return text + tail.format(len(lines) - count) if count < len(lines) else text


def _share_out(lines: list[_Line], room: int) -> list[int]:
    """Count how many of each line's names fit, if the lines take turns."""
    shown = [0] * len(lines)
    for turn in zip_longest(*(line.names[:MOST_NAMES] for line in lines)):
        for at, line in enumerate(lines):
            if turn[at] is None:
                continue
            before, after = line.text(shown[at]), line.text(shown[at] + 1)
            cost = token_estimate.estimate(after) - token_estimate.estimate(before)
            if cost <= room:
                shown[at] += 1
                room -= cost
    return shown


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
