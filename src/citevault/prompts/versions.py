"""List, save and adopt the versions in the prompts folder. No text is ever overwritten unsaved."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path

from citevault.errors import StoreError
from citevault.llm import templates
from citevault.llm.templates import BUILT_IN, Template
from citevault.settings import Settings
from citevault.store import git, whole_files


@dataclass(frozen=True, kw_only=True)
class TemplateEntry:
    name: str
    version: str
    digest: str
    override: str | None
    """The path of the vault's file, if the text is not the built-in one."""
    text: str
    versions: list[str]
    """All that can be compared or adopted."""


@dataclass(frozen=True)
class TemplateList:
    prompts: list[TemplateEntry]


@dataclass(frozen=True, kw_only=True)
class Adoption:
    template: str
    version: str
    replaced: str
    """The version that was in use. Adopting it undoes this."""
    warnings: list[str]


def entry(settings: Settings, name: str, version: str) -> TemplateEntry:
    template = templates.load(settings, name, version)
    known = [BUILT_IN, *templates.saved_versions(settings, name), template.version]
    return TemplateEntry(
        name=name,
        version=template.version,
        digest=template.digest,
        override=template.file,
        text=template.text,
        versions=list(dict.fromkeys(known)),
    )


def save_tuned(settings: Settings, name: str, text: str) -> Template:
    taken = templates.saved_versions(settings, name)
    version = next(f"tuned-{number}" for number in count(1) if f"tuned-{number}" not in taken)
    _create(templates.folder(settings) / f"{name}@{version}.jinja", text.encode())
    return templates.load(settings, name, version)


def adopt(settings: Settings, chosen: Template) -> Adoption:
    """Put a version in use, after saving the vault's own text if no version has it."""
    in_use = templates.folder(settings) / f"{chosen.name}.jinja"
    replaced = BUILT_IN
    if in_use.exists():
        replaced = templates.version_in(settings, chosen.name, in_use)
        saved = in_use.with_name(f"{chosen.name}@{replaced}.jinja")
        if not templates.has_text_of(saved, in_use):
            _create(saved, in_use.read_bytes())
    if chosen.version == BUILT_IN:
        in_use.unlink(missing_ok=True)
    else:
        # By a rename, so that a call which is made meanwhile reads one text or the other.
        unfinished = in_use.with_suffix(".adopting")
        unfinished.unlink(missing_ok=True)
        _create(unfinished, chosen.text.encode())
        unfinished.replace(in_use)
    return Adoption(
        template=chosen.name,
        version=chosen.version,
        replaced=replaced,
        warnings=git.commit(settings.vault, f"Adopt {chosen.reference}"),
    )


def _create(file: Path, data: bytes) -> None:
    try:
        file.parent.mkdir(exist_ok=True)
        with whole_files.creating(file) as stream:
            stream.write(data)
    except OSError as error:
        raise StoreError(f"Cannot write {file}: {error.strerror}.") from error
