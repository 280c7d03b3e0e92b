"""Follow and rewrite the `[Markdown](links.md)` that people write between pages."""

import posixpath
from collections.abc import Iterator
from urllib.parse import quote

from citevault.evidence.links import Target, markdown_targets
from citevault.wiki.text import names


def linked_paths(body: str, own_path: str) -> Iterator[str]:
    """Yield the path in the vault of each Markdown file that a page links to, without `.md`."""
    for target in markdown_targets(body):
        if target.path.endswith(".md") and "://" not in target.path:
            yield _resolved(target, own_path).removesuffix(".md")


def redirected(body: str, own_path: str, old_path: str, new_path: str) -> str:
    """Return a page's body with its links to `old_path` leading to `new_path`."""
    old = names.fold(old_path.removesuffix(".md"))
    for target in reversed(markdown_targets(body)):
        if names.fold(_resolved(target, own_path).removesuffix(".md")) != old:
            continue
        if target.path.lstrip("/").startswith("wiki/"):
            path = target.path.partition("wiki/")[0] + new_path
        else:
            path = posixpath.relpath(new_path, posixpath.dirname(own_path))
        if not target.path.endswith(".md"):
            path = path.removesuffix(".md")
        is_bracketed = body[target.start - 1] == "<"
        body = body[: target.start] + (path if is_bracketed else quote(path)) + body[target.end :]
    return body


def _resolved(target: Target, own_path: str) -> str:
    """A link's path from the vault's folder. Obsidian may write it from there too."""
    if target.path.lstrip("/").startswith("wiki/"):
        return posixpath.normpath(target.path.lstrip("/"))
    return posixpath.normpath(posixpath.join(posixpath.dirname(own_path), target.path))
