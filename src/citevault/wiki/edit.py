"""What a person does to a published page: roll back, rename, merge, archive, guard, resolve."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import get_args

from citevault.context import Context
from citevault.errors import Conflict, InvalidInput, NotFound
from citevault.evidence import links
from citevault.evidence.escaping import escape
from citevault.evidence.syntax.markdown import scan
from citevault.store import Transaction, edits, git
from citevault.wiki import disputes, files, graph, make_draft, pages
from citevault.wiki.pages import Change, Guard, Page
from citevault.wiki.publish import Batch, Edit
from citevault.wiki.text import front_matter, markdown_links, merging, names, outline
from citevault.wiki.text.content import Content


@dataclass(frozen=True)
class Changed:
    """A page after a change."""

    id: str
    title: str
    path: str
    revision: int
    warnings: list[str]


class Editor:
    """Makes those changes within one transaction. `change` runs it."""

    def __init__(self, context: Context, tx: Transaction) -> None:
        self._context = context
        self._tx = tx
        self.batch = Batch(tx, context.principal.name)

    def rollback(self, typed: str, number: int | None) -> Page:
        """Restore a revision.

        By default that is the last one that said something else, or an archived page's last.
        """
        page = self._page(typed, archived=True)
        if number is None:
            history = pages.history(self._tx, page)
            others = [r.number for r in history if not page.live or r.content.hash != page.hash]
            if not others:
                raise NotFound(f"{page.title} has never said anything else.")
            number = others[-1]
        old = pages.revision(self._tx, page, number)
        content = _with_later_edits(_retitled(old.content, page.title), self._content(page))
        # Links by its other names must still lead to it.
        known_as = [old.content.title, *self._content(page).aliases]
        content = replace(content, aliases=_aliases(content, known_as))
        if not page.live:
            self._require_free(page, page.title)
        edit = Edit(
            change="rollback",
            content=content,
            provenance=old.provenance,
            note=f"To revision {number}.",
        )
        return self.batch.save(self.batch.revived(page), edit)

    def rename(self, typed: str, title: str) -> Page:
        page = self._page(typed)
        title = names.validate(title)
        self._require_free(page, title)
        content = _retitled(self._content(page), title)
        content = replace(content, aliases=_aliases(content, [page.title]))
        moved = replace(page, path=self.batch.free_path(page.namespace, title, page.path))
        self._relink(page, moved)
        body = markdown_links.redirected(content.body, page.path, page.path, moved.path)
        content = replace(content, body=body)
        return self._save(moved, "rename", content, f"From {page.title}.")

    def merge(self, typed: str, into: str) -> Page:
        """Make the first page a section of the second. A redraft keeps that section."""
        page, target = self._page(typed), self._page(into)
        if page.id == target.id:
            raise InvalidInput("A page cannot be merged into itself.", "Name two pages.")
        self._relink(page, target)
        main, extra = self._content(target), self._content(page)
        notes = outline.Notes(main.notes, main.own_labels | extra.own_labels)
        extra = notes.adopt(extra, extra.own_labels & {*main.notes, *main.own_labels})
        own_keys, clashing = front_matter.union(main.own_keys, extra.own_keys)
        section = outline.demoted(extra)
        if clashing:  # a key can have one value only, so the other stays with its text
            longest_run = max(map(len, re.findall("`+", clashing)), default=0)
            fence = "`" * max(3, longest_run + 1)
            section += f"\n{fence}yaml\n{clashing}{fence}\n"
        content = replace(
            main,
            body=f"{main.body}\n{section}",
            own_keys=own_keys,
            checksums=[*main.checksums, *extra.checksums],
            notes=extra.notes | main.notes,
            verdicts=extra.verdicts | main.verdicts,
            aliases=_aliases(main, [page.title, *extra.aliases]),
        )
        self._save(replace(page, live=False), "merge", None, f"Into {target.title}.")
        return self._save(target, "merge", content.trimmed(), f"With {page.title}.")

    def archive(self, typed: str) -> Page:
        return self._save(replace(self._page(typed), live=False), "archive", None, None)

    def guard(self, typed: str, guard: Guard) -> Page:
        if guard not in get_args(Guard):
            raise InvalidInput(f"There is no guard {guard!r}.", "Use open, protected or frozen.")
        return self._save(replace(self._page(typed), guard=guard), "guard", None, f"Now {guard}.")

    def resolve(self, dispute: str, stands: str, reason: str) -> Page:
        by = self._context.principal.name
        finding = disputes.resolve(self._tx, dispute, stands=stands, by=by, reason=reason)
        if not finding:
            hint = "`citevault audit` lists them."
            raise NotFound(f"There is no open contradiction {dispute!r}.", hint)
        self.batch.rerender({side.page_id for side in finding.sides if side.page_id})
        return self._page(finding.sides[0].page_id or "")

    def _page(self, typed: str, *, archived: bool = False) -> Page:
        page = pages.find(self._tx, typed)
        if not page.live and not archived:
            raise NotFound(f"{page.title} is archived.", "`citevault page rollback` restores it.")
        if page.live and edits.has_changed(self._tx, self._context.settings.vault, page.path):
            hint = "Check that it is UTF-8 text, and try again."
            raise Conflict(f"{page.path} has an edit that could not be taken in.", hint)
        return page

    def _content(self, page: Page) -> Content:
        [stored] = pages.where(self._tx, "id = ?", page.id)
        return pages.revision(self._tx, stored).content

    def _save(self, page: Page, change: Change, content: Content | None, note: str | None) -> Page:
        [stored] = pages.where(self._tx, "id = ?", page.id)
        latest = pages.revision(self._tx, stored)
        return self.batch.save(
            page,
            Edit(
                change=change,
                content=content or latest.content,
                provenance=latest.provenance,
                note=note,
            ),
        )

    def _require_free(self, page: Page, title: str) -> None:
        other = pages.titled(self._tx, page.namespace, title)
        if other and other.live and other.id != page.id:
            hint = "Choose another title, or use `citevault page merge`."
            raise Conflict(f"{other.path} has the title {title!r}.", hint)

    def _relink(self, old: Page, new: Page) -> None:
        """Point the links that people wrote at the new page. Generated ones are made afresh."""
        linking = {page.id for page in graph.backlinks(self._tx, old.id)}
        # Every page is read, since earlier releases did not record Markdown links.
        for page in pages.live(self._tx):
            if page.id == old.id:
                continue
            content = self._content(page)
            body = markdown_links.redirected(content.body, page.path, old.path, new.path)
            if page.id in linking:
                targets_by_name = graph.targets(self._tx, page.id)
                body = links.rewrite(body, _redirect(targets_by_name, old, new, page.namespace))
            if body != content.body:
                self._save(page, "relink", replace(content, body=body), f"To {new.path}.")
            elif page.id in linking:
                self.batch.rerender({page.id})


def change(context: Context, message: str, action: Callable[[Editor], Page]) -> Changed:
    """Run one change in a transaction, write the files, and commit them under `message`."""
    warnings = files.refresh(context)
    with context.db.write() as tx:
        editor = Editor(context, tx)
        page = action(editor)
        editor.batch.close()
    warnings += files.flush(context)
    warnings += git.commit(context.settings.vault, f"{message} {page.title}")
    return Changed(
        id=page.id, title=page.title, path=page.path, revision=page.revision, warnings=warnings
    )


def _redirect(
    targets_by_name: dict[str, Page], old: Page, new: Page, namespace: str
) -> Callable[[links.Link], str]:
    def redirected(link: links.Link) -> str:
        target = targets_by_name.get(names.fold(link.target))
        if target and target.id == old.id:
            return link.pointing_to(graph.target_of(new, namespace))
        return link.written

    return redirected


def _with_later_edits(old: Content, current: Content) -> Content:
    """Return the old content with what a person has written since.

    If the two differ by hand edits alone, those edits are what the rollback undoes.
    """
    if merging.pieces_of(old.generated) == merging.pieces_of(current.generated):
        return old
    known = {*merging.pieces_of(old.body), *merging.pieces_of(current.generated)}
    if not known.issuperset(merging.pieces_of(current.body)):
        merged, _ = make_draft.with_edits(old, [current])
        return merged
    return replace(old, own_keys=front_matter.combined(current.own_keys, old.own_keys))


def _retitled(content: Content, title: str) -> Content:
    """Change the title and the first heading. A later heading with the same words stays."""

    def retitled(text: str) -> str:
        first = next((block for block in scan(text) if block.kind == "heading"), None)
        if not first:
            return text
        heading = Content(title, text[first.start : first.end], "")
        renamed = heading.with_headings({content.title: escape(title)}).body
        return text[: first.start] + renamed + text[first.end :]

    body, generated = retitled(content.body), retitled(content.generated)
    return replace(content, title=title, body=body, generated=generated)


def _aliases(content: Content, more: list[str]) -> list[str]:
    """Return the content's aliases and these, once each and without its title."""
    by_name = {names.fold(alias): alias for alias in (*content.aliases, *more)}
    return [alias for name, alias in by_name.items() if name != names.fold(content.title)]
