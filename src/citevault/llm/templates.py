"""Load the templates of a model's instructions: built in, or from the vault's prompts/ folder.

There NAME.jinja is in use, and each NAME@VERSION.jinja is a version that can be tried or adopted.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import jinja2
from jinja2 import meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from citevault.errors import InvalidSettings, NotFound
from citevault.evidence.source import digest_of
from citevault.llm.prompt import Output
from citevault.llm.reply_shape import reply_shape
from citevault.settings import Settings

BUILT_IN = "built-in"
"""The version that comes with citevault, and the folder by which a template includes one."""
IN_USE = "current"
"""Stands for whichever version is in use."""
_BUILT_IN_FOLDER = Path(__file__).with_name("prompts")
_SANDBOX = ImmutableSandboxedEnvironment(
    undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


@dataclass(frozen=True)
class Template:
    """A template with all that it depends on, so that it renders alike however files change."""

    name: str
    version: str
    file: str | None
    """The path of the vault's file. None for a built-in text."""
    text: str
    included: Mapping[str, str]
    """The texts that it includes, directly or not, by the names that it gives them."""
    variables: Mapping[str, str]
    """Those of the settings' variables that it reads."""

    @property
    def reference(self) -> str:
        return f"{self.name}@{self.version}"

    @property
    def whole_text(self) -> str:
        """Its text, followed by anything else of the vault's that decides what it says."""
        if not self.included and not any(self.variables.values()):
            return self.text
        return f"{self.text}\n{json.dumps([self.included, self.variables], sort_keys=True)}"

    @property
    def digest(self) -> str:
        return digest_of(self.whole_text)

    def render(self, reply: type[Output] | None = None, **values: int | bool | str) -> str:
        """Fill in the template. Never pass a source's or a user's text as a value.

        `reply` is what the model must send. The template shows it as `reply_shape`.
        """
        if reply:
            values["reply_shape"] = reply_shape(reply)
        failed = f"The template {self.file or self.name}"
        if taken := values.keys() & self.variables.keys():
            message = f"{failed} is given {min(taken)} by citevault."
            raise InvalidSettings(message, "Rename that variable under [prompts].")
        try:
            compiled = _compiled(self.text, tuple(self.included.items()))
            return compiled.render({**self.variables, **values}).strip()
        except jinja2.TemplateNotFound as error:
            hint = "Give the name of a file inside the prompts folder, in quotes."
            raise InvalidSettings(f"{failed} cannot include {error.name}.", hint) from error
        except RecursionError as error:
            hint = f'To build on the built-in text, include "{BUILT_IN}/{self.name}.jinja".'
            raise InvalidSettings(f"{failed} includes or calls itself.", hint) from error
        except jinja2.TemplateSyntaxError as error:
            place = f"line {error.lineno} of {error.name}" if error.name else f"line {error.lineno}"
            raise InvalidSettings(f"{failed}, {place} failed: {error.message}") from error
        except Exception as error:  # a template can raise whatever an expression can
            known = ", ".join([*values, "audience"])
            hint = f"Its variables are: {known}, and those under [prompts.variables]."
            raise InvalidSettings(f"{failed} failed: {error}.", hint) from error


def names() -> list[str]:
    return sorted(file.stem for file in _BUILT_IN_FOLDER.glob("*.jinja"))


def folder(settings: Settings) -> Path:
    return settings.vault / "prompts"


def saved_versions(settings: Settings, name: str) -> dict[str, Path]:
    """Find the files of a template's saved versions, by version."""
    files = sorted(folder(settings).glob(f"{name}@*.jinja"))
    return {file.stem.partition("@")[2]: file for file in files}


def load(settings: Settings, name: str, version: str = IN_USE) -> Template:
    """Load a version of a template. The one in use is the vault's own, or else the built-in one."""
    if name not in names():
        raise NotFound(f"There is no template {name!r}.", f"There are: {', '.join(names())}.")
    own = folder(settings) / f"{name}.jinja"
    if version == BUILT_IN or (version == IN_USE and not own.exists()):
        return from_text(settings, name, BUILT_IN, _read(_BUILT_IN_FOLDER / own.name))
    saved = saved_versions(settings, name)
    file = saved.get(version, own)
    text = _read(file) if file.exists() else ""
    found = version_in(settings, name, own) if file is own and own.exists() else version
    if not file.exists() or version not in (IN_USE, found):
        known = ", ".join([IN_USE, BUILT_IN, *saved])
        raise NotFound(f"{name} has no version {version!r}.", f"There are: {known}.")
    if not text.strip():
        raise InvalidSettings(f"The template {file} is empty.", "Write it, or delete it.")
    return from_text(settings, name, found, text, file=str(file))


def from_text(
    settings: Settings, name: str, version: str, text: str, *, file: str | None = None
) -> Template:
    """Make a template of a text, with what it includes and the variables that it reads."""
    included: dict[str, str] = {}
    read: set[str] = set()
    waiting = [text]
    while waiting:
        references, variables = _needs(waiting.pop())
        read |= variables
        for reference in references - included.keys():
            if part := _included_file(settings, reference):
                included[reference] = _read(part)
                waiting.append(included[reference])
    given = {"audience": settings.prompts.audience} | settings.prompts.variables
    return Template(
        name=name,
        version=version,
        file=file,
        text=text,
        included=included,
        variables={key: value for key, value in given.items() if key in read},
    )


def version_in(settings: Settings, name: str, file: Path) -> str:
    """Name a file's text after the saved version that has it, or else after its digest."""
    for version, saved in saved_versions(settings, name).items():
        if has_text_of(saved, file):
            return version
    return f"own-{digest_of(_leniently(file)).removeprefix('sha256:')[:8]}"


def has_text_of(saved: Path, file: Path) -> bool:
    return saved.is_file() and _leniently(saved) == _leniently(file)


def _leniently(file: Path) -> str:
    # A file that is not UTF-8 is refused when it is loaded. It must stop no other version.
    return file.read_text(encoding="utf-8-sig", errors="replace")


def _included_file(settings: Settings, reference: str) -> Path | None:
    """Find what a template includes. Neither `..` nor a link leads out of the folders."""
    places = [(folder(settings), reference), (_BUILT_IN_FOLDER, reference)]
    if reference.startswith(f"{BUILT_IN}/"):
        places = [(_BUILT_IN_FOLDER, reference.removeprefix(f"{BUILT_IN}/"))]
    for root, name in places:
        file = root / name
        if file.is_file() and file.resolve().is_relative_to(root.resolve()):
            return file
    return None


def _read(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except (OSError, ValueError) as error:
        raise InvalidSettings(f"Cannot read {file}: {error}.", "It must be UTF-8 text.") from error


@lru_cache(maxsize=64)
def _needs(text: str) -> tuple[frozenset[str], frozenset[str]]:
    """Find the names that a text includes, and the variables that it reads."""
    try:
        tree = _SANDBOX.parse(text)
        variables = meta.find_undeclared_variables(tree)
    except jinja2.TemplateSyntaxError:  # rendering reports it, and a listing need not fail
        return frozenset(), frozenset()
    return frozenset(filter(None, meta.find_referenced_templates(tree))), frozenset(variables)


@lru_cache(maxsize=32)
def _compiled(text: str, included: tuple[tuple[str, str], ...]) -> jinja2.Template:
    # Jinja drops a text's last line ending, and the one after the tag that includes it.
    parts = {name: f"{part.rstrip()}\n\n" for name, part in included}
    return _SANDBOX.overlay(loader=jinja2.DictLoader(parts)).from_string(text)
